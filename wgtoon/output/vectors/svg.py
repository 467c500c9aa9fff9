"""An SVG of one frame: editable strokes over the colours as an embedded picture."""

import base64
import re
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import Color
from wgtoon.core.arrays import Image, Integers, normalized
from wgtoon.core.images import encode_image
from wgtoon.output.vectors.chains import chained
from wgtoon.output.vectors.curves import Curve, curves_of

_MILLIMETRES_PER_INCH = 25.4
# In pixels, and square pixels. Anything less leaves no mark that the eye can see.
_THINNEST, _SMALLEST = 0.05, 0.15
_DASH, _GAP, _HIDDEN_SHARE = 6, 4, 0.6
_NOT_IN_XML = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ROUND = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}


class Drawing:
    """Layers are added from the bottom up."""

    def __init__(self, size: tuple[int, int], dpi: float | None) -> None:
        self._size = {"width": str(size[0]), "height": str(size[1])}
        paper = {
            name: f"{int(pixels) / dpi * _MILLIMETRES_PER_INCH:.3f}mm" if dpi else pixels
            for name, pixels in self._size.items()
        }
        spaces = {
            "xmlns": "http://www.w3.org/2000/svg",
            "xmlns:xlink": "http://www.w3.org/1999/xlink",
        }
        self._root = Element("svg", spaces | paper, viewBox=f"0 0 {size[0]} {size[1]}")

    def add_background(self, color: Color) -> None:
        levels = np.rint(255 * np.clip(color.srgb, 0, 1)).astype(np.uint8)
        SubElement(self._root, "rect", {"id": "background"} | self._size | _paint("fill", levels))

    def add_picture(self, image: Image, name: str = "colours") -> None:
        link = "data:image/png;base64," + base64.b64encode(encode_image(image, ".png")).decode()
        SubElement(self._root, "image", {"id": name, **self._size, "xlink:href": link})

    def add_hidden_lines(self, strokes: NDArray[Any]) -> None:
        group = SubElement(self._root, "g", {"id": "hidden-lines"} | _ROUND)
        # Dashes of different weights would read as different kinds of line.
        width = (
            _HIDDEN_SHARE * float(np.median(strokes["widths"].max(axis=1))) if len(strokes) else 0
        )
        dash, gap = (each * max(width, 0.7) for each in (_DASH, _GAP))
        for curve in curves_of(chained(strokes), even_width=True):
            if curve.length > dash:
                path = _path(curve._replace(width=width), strokes)
                path.set("stroke-dasharray", f"{dash:.2f} {gap:.2f}")
                group.append(path)

    def add_lines(self, strokes: NDArray[Any], ids: Integers, names: dict[int, str]) -> None:
        """With a group for each node. `ids` and `names` are those of `Layers`."""
        owners, paths = _owners(strokes, ids), defaultdict(list)
        for curve in curves_of(chained(strokes)):
            if curve.width > _THINNEST and curve.width * (curve.length + curve.width) > _SMALLEST:
                paths[int(owners[curve.stroke])].append(_path(curve, strokes))
        lines = SubElement(self._root, "g", {"id": "lines"} | _ROUND)
        for owner in sorted(paths):
            name = _NOT_IN_XML.sub("\ufffd", names.get(owner, "other"))
            # Editors show the ID as the group's name, and it allows few characters.
            readable = re.sub(r"\W+", "-", name, flags=re.ASCII)[:60].strip("-")
            group = SubElement(lines, "g", id=f"node{owner}-{readable}")
            SubElement(group, "title").text = name
            group.extend(paths[owner])

    def encoded(self) -> bytes:
        ElementTree.indent(self._root, " ")
        data: bytes = ElementTree.tostring(self._root, "utf-8", xml_declaration=True)
        return data


def _path(curve: Curve, strokes: NDArray[Any]) -> Element:
    first, *rest = (f"{x:.2f},{y:.2f}" for x, y in curve.controls.tolist())
    color = np.frombuffer(strokes["color"][curve.stroke].tobytes(), np.uint8)
    style = _paint("stroke", color) | {"stroke-width": f"{curve.width:.2f}"}
    return Element("path", style, d=f"M{first} C{' '.join(rest)}")


def _paint(name: str, levels: NDArray[np.uint8]) -> dict[str, str]:
    opacity = {f"{name}-opacity": f"{levels[3] / 255:.3f}"} if levels[3] < 255 else {}
    return {name: "#" + levels[:3].tobytes().hex(), **opacity}


def _owners(strokes: NDArray[Any], ids: Integers) -> Integers:
    """Each stroke's node: the one that is most often seen just inside its shell's strokes."""
    inwards = normalized(strokes["end"] - strokes["start"])[:, ::-1] * (1, -1)
    points = (strokes["start"] + strokes["end"]) / 2 + inwards
    x, y = points.clip(0, np.array(ids.shape[::-1]) - 1).astype(np.intp).T
    marks, shells = np.unique(strokes["mark"], return_inverse=True)
    pairs, votes = np.unique((shells << 32) + ids[y, x], return_counts=True)
    pairs = pairs[np.argsort(votes * (pairs % 2**32 > 0), kind="stable")]
    winners = np.zeros(len(marks), np.int64)
    winners[pairs >> 32] = pairs % 2**32
    return winners[shells]
