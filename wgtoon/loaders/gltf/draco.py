"""KHR_draco_mesh_compression."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Integers
from wgtoon.loaders.gltf.document import Document, Json

_DAMAGED = "A mesh's Draco data is damaged. Export it again."
_HEADER = b"DRACO\x02\x02\x01"  # Version 2.2, which the extension prescribes, of a triangle mesh.
_EDGEBREAKER, _HAS_METADATA = 1, 0x80
_DECODER_BYTES_PER_ELEMENT = 64


def decode_draco(document: Document, packed: Json) -> tuple[Integers, dict[str, NDArray[Any]]]:
    """The faces, and the stored rows of each attribute."""
    import DracoPy

    data = document.view(packed["bufferView"]).tobytes()
    triangles, vertices = _claimed_counts(data)
    limits.enforce(triangles, limits.MESH_TRIANGLES, "triangles in one mesh")
    document.budget.spend(len(data) + _DECODER_BYTES_PER_ELEMENT * (triangles + vertices))
    try:
        mesh = DracoPy.decode(data)
        by_id = {each["unique_id"]: np.asarray(each["data"]) for each in mesh.attributes}
        faces = np.asarray(mesh.faces, np.uint32).reshape(-1, 3)
        return faces, {name: by_id[key] for name, key in packed["attributes"].items()}
    except (DracoPy.FileTypeException, AttributeError, KeyError, RuntimeError, ValueError):
        raise InvalidValueError(_DAMAGED) from None


def _claimed_counts(data: bytes) -> tuple[int, int]:
    """The header's counts of triangles and vertices, which the decoder allocates for at once."""
    stream = io.BytesIO(data)
    if stream.read(len(_HEADER)) != _HEADER:
        raise InvalidValueError("A mesh's data is not a Draco 2.2 mesh. Export it again.")
    method, _, flags = _byte(stream), _byte(stream), _byte(stream)
    if flags & _HAS_METADATA:
        for _ in range(_varint(stream)):
            _varint(stream)
            _skip_metadata(stream)
        _skip_metadata(stream)
    if method == _EDGEBREAKER:
        _, vertices, triangles = _byte(stream), _varint(stream), _varint(stream)
        return triangles, vertices
    return _varint(stream), _varint(stream)


def _skip_metadata(stream: io.BytesIO) -> None:
    for _ in range(_varint(stream)):
        stream.read(_byte(stream))
        stream.read(_varint(stream))
    for _ in range(_varint(stream)):
        stream.read(_byte(stream))
        _skip_metadata(stream)


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = _byte(stream)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise InvalidValueError(_DAMAGED)


def _byte(stream: io.BytesIO) -> int:
    if not (byte := stream.read(1)):
        raise InvalidValueError(_DAMAGED)
    return byte[0]
