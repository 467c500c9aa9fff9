"""STL, parsed by trimesh."""

import io
import struct
from typing import Any

from wgsl.errors import InvalidValueError
from wgtoon import limits
from wgtoon.arrays import as_table
from wgtoon.loaders.informal import informal_scene
from wgtoon.loaders.source import Options, Source, lines_of, reporting_damage
from wgtoon.scene.mesh import Piece
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene

_HEADER_BYTES, _TRIANGLE_BYTES = 84, 50


def load_stl(source: Source, options: Options) -> Scene:
    with reporting_damage("STL"):
        parsed = _parse(source.data)
    objects = []
    for name, solid in parsed.get("geometry", {source.path.stem: parsed}).items():
        attributes = {"positions": as_table(solid["vertices"], "The vertices", (3,))}
        objects.append((name, [Piece(solid["faces"], attributes, Paint(double_sided=True))]))
    if not objects:
        raise InvalidValueError("It is not valid STL: it is cut short or has no triangles.")
    return informal_scene(objects, options)


def _parse(data: bytes) -> dict[str, Any]:
    from trimesh.exchange import stl

    # Binary files may start with "solid" too, and some end in padding. Read as a count, any four
    # characters of text claim more triangles than a file within our limit can hold.
    (count,) = struct.unpack("<I", data[80:_HEADER_BYTES].ljust(4, b"\xff"))
    if (end := _HEADER_BYTES + count * _TRIANGLE_BYTES) <= len(data):
        limits.enforce(count, limits.MESH_TRIANGLES, "triangles in one mesh")
        return stl.load_stl_binary(io.BytesIO(data[:end]))
    text = lines_of(data).read()
    if "\0" in text or "endsolid" not in text[-1000:].lower():
        raise InvalidValueError("It is cut short, or is neither binary STL nor UTF-8 text.")
    return stl.load_stl_ascii(io.StringIO(text))
