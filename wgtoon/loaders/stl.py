"""STL, binary and text. Its normals are the faces' own, so they are not read."""

import array
import struct

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, as_table
from wgtoon.loaders.simple_formats import simple_scene
from wgtoon.loaders.source import Options, Source, lines_of, reporting_damage
from wgtoon.scene.mesh import Piece
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene

_HEADER_BYTES = 84
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])


def load_stl(source: Source, options: Options) -> Scene:
    with reporting_damage("STL"):
        solids = _solids(source.take())
    objects = []
    for name, corners in solids:
        if len(corners):
            attributes = {"positions": as_table(corners, "The vertices", (3,))}
            faces = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
            piece = Piece(faces, attributes, Paint(double_sided=True))
            objects.append((name or source.path.stem, [piece]))
    if not objects:
        raise InvalidValueError("It has no triangles. Is it STL?")
    return simple_scene(objects, options)


def _solids(data: bytes) -> list[tuple[str, Floats]]:
    # Binary files may start with "solid" too, and some end in padding. Read as a count, any four
    # characters of text claim more triangles than a file within our limit can hold.
    (count,) = struct.unpack("<I", data[80:_HEADER_BYTES].ljust(4, b"\xff"))
    if _HEADER_BYTES + count * _TRIANGLE.itemsize <= len(data):
        limits.enforce(count, limits.MESH_TRIANGLES, "triangles in one mesh")
        return [
            ("", np.frombuffer(data, _TRIANGLE, count, _HEADER_BYTES)["corners"].reshape(-1, 3))
        ]
    if b"\0" in data.rstrip(b"\0"):
        raise InvalidValueError("It is cut short, or is neither binary STL nor UTF-8 text.")
    return _text_solids(data)


def _text_solids(data: bytes) -> list[tuple[str, Floats]]:
    solids: list[tuple[str, Floats]] = []
    name, numbers = "", array.array("d")
    for line_number, line in enumerate(lines_of(data), start=1):
        words = line.split()
        keyword = words[0].lower() if words else ""
        if keyword == "vertex":
            try:
                x, y, z = map(float, words[1:])
            except ValueError:
                raise InvalidValueError(
                    f"The vertex on line {line_number} is not three numbers."
                ) from None
            numbers.extend((x, y, z))
        elif keyword in ("endloop", "endsolid") and len(numbers) % 9:
            raise InvalidValueError(f"The facet before line {line_number} is not a triangle.")
        elif keyword == "solid":
            name = " ".join(words[1:])
        elif keyword == "endsolid":
            solids.append((name, np.frombuffer(numbers, np.float64).reshape(-1, 3)))
            numbers = array.array("d")
    if numbers:
        raise InvalidValueError('It is cut short: it does not end in "endsolid".')
    return solids
