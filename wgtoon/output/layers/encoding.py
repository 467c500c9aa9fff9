"""Layers as the pixels of ordinary image files."""

import io
import json
from collections.abc import Mapping

import numpy as np

from wgtoon.core.arrays import Image
from wgtoon.output.layers.drawing import Drawn
from wgtoon.output.layers.mattes import id_colors
from wgtoon.scene.scene import Scene

KEYED = ("ids", "mattes")
"""These have a JSON file from colour to name."""


def suffix_of(name: str) -> str:
    return ".tiff" if name == "depth" else ".png"


def image_of(name: str, frame: Drawn) -> Image:
    """For any layer but depth."""
    if name == "normals":
        rgb, seen = np.rint(127.5 * (frame[name] + 1)), frame[name].any(axis=2)
    elif name == "ids":
        rgb, seen = id_colors(frame[name]), frame[name] > 0
    else:
        return frame[name]
    return np.dstack([rgb.astype(np.uint8), np.uint8(255) * seen])


def depth_tiff(frame: Drawn) -> bytes:
    import PIL.Image

    PIL.Image.fromarray(frame["depth"]).save(tiff := io.BytesIO(), "TIFF", software="wgtoon")
    return tiff.getvalue()


def color_key(names: Mapping[int, str]) -> bytes:
    colors = id_colors(np.array(list(names), np.uint32))
    codes = (f"#{each.tobytes().hex()}" for each in colors)
    return json.dumps(dict(zip(codes, names.values(), strict=True)), indent=1).encode()


def names_in(scene: Scene) -> dict[int, str]:
    """The name of each node that is drawn, by its ID."""
    return {each.node.index + 1: each.node.label for each in scene.layout().placed}
