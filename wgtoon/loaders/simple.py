"""OBJ, STL and PLY, parsed by trimesh."""

import dataclasses
import io
import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from wgsl.errors import InvalidValueError, WgtoonError, WgtoonWarning
from wgsl.textures import Picture
from wgtoon.loaders.references import read_reference
from wgtoon.scene.from_trimesh import join_informal, piece_from_fields
from wgtoon.scene.mesh import Piece
from wgtoon.scene.paint import UNPAINTED
from wgtoon.scene.scene import Scene

# Options such as "-s 1 1 1" may stand before the file's name in an MTL map statement.
_MAP_OPTIONS = re.compile(r"^(-\w+(\s+(on|off|[-+.\d]+)(?=\s))+\s+)+")


class _Neighbours:
    """Gives trimesh the files that a model names. trimesh hides failures, so they are noted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problems: list[str] = []

    def __getitem__(self, library: str) -> str:
        return _text(self._read(library))

    def get(self, image: str) -> bytes:
        name = _MAP_OPTIONS.sub("", image)
        data = self._read(name)
        try:
            Picture.decode(data, name)
        except WgtoonError as error:
            self.problems.append(str(error))
            raise
        return data

    def _read(self, name: str) -> bytes:
        try:
            return read_reference(self.folder, name.strip().strip('"'))
        except WgtoonError as error:
            self.problems.append(str(error))
            raise


def load_simple(data: bytes, path: Path, crease_angle: float | None) -> Scene:
    neighbours = _Neighbours(path.parent)
    kind = path.suffix[1:].upper()
    pictures: dict[int, Picture] = {}
    objects: dict[str, list[Piece]] = defaultdict(list)
    try:
        parsed = _parse(data, kind, neighbours)
        bodies = parsed.get("geometry", {path.stem: parsed})
        for name, fields in bodies.items():
            if fields.get("faces") is not None and len(fields["faces"]):
                piece = piece_from_fields(fields, pictures)
                objects[name.removesuffix(f"_{piece.paint.name}")].append(piece)
    except WgtoonError:
        raise
    except Exception as error:  # trimesh's parsers fail in whatever way the damage leads them to.
        raise InvalidValueError(f"It is not a valid {kind} file ({error}).") from None
    if not bodies:
        raise InvalidValueError(f"It is not a valid {kind} file: it is cut short or has no mesh.")

    notices = [f"{problem} It is drawn without." for problem in dict.fromkeys(neighbours.problems)]
    for notice in notices + ([] if objects else ["It holds only points, which are not drawn."]):
        warnings.warn(f"{path}: {notice}", WgtoonWarning, stacklevel=3)

    colorless = not any(_has_colors(piece) for pieces in objects.values() for piece in pieces)
    scene = Scene()
    for name, pieces in objects.items():
        if colorless:
            pieces = [
                piece._replace(paint=dataclasses.replace(piece.paint, color=UNPAINTED))
                for piece in pieces
            ]
        scene.add(join_informal(name, pieces, crease_angle))
    return scene


def _parse(data: bytes, kind: str, neighbours: Any) -> dict[str, Any]:
    from trimesh.exchange import obj, ply, stl

    parsed: dict[str, Any]
    if kind == "OBJ":
        # trimesh finds statements only at the start of a line, and followed by a space.
        text = re.sub(r"(?m)^ +|(?<=\S) +#.*$|^#.*$", "", _text(data).replace("\t", " "))
        parsed = obj.load_obj(io.StringIO(text), neighbours, split_objects=True)
    elif kind == "PLY":
        parsed = ply.load_ply(io.BytesIO(data), neighbours)
        _check_complete(parsed["metadata"]["_ply_raw"])
    else:
        try:
            parsed = stl.load_stl_binary(io.BytesIO(data))
        except stl.HeaderError:
            parsed = stl.load_stl_ascii(io.StringIO(_text(data)))
    return parsed


def _check_complete(elements: dict[str, Any]) -> None:
    """trimesh takes a text PLY that stops early for a smaller model."""
    for name, element in elements.items():
        rows = element.get("data", ())
        columns = rows.values() if isinstance(rows, dict) else [rows]
        if element["length"] > 1 and min(map(len, columns), default=0) < element["length"]:
            raise InvalidValueError(f"It is cut short: some of its {name} rows are missing.")


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def _has_colors(piece: Piece) -> bool:
    return bool(piece.paint.name or piece.paint.texture or "colors" in piece.attributes)
