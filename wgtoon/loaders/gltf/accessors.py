"""glTF accessors as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.errors import InvalidValueError
from wgtoon import limits
from wgtoon.loaders.gltf.document import Document, Json

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def read_accessor(document: Document, index: int, *widths: int) -> NDArray[Any]:
    """A (count, width) array, which may be a read-only view of the file."""
    accessor = document.entry("accessors", index)
    count, width = accessor["count"], _WIDTHS[accessor["type"]]
    dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
    if width not in widths:
        raise InvalidValueError(f"accessors[{index}] has the wrong type, {accessor['type']}.")
    limits.enforce(count, 3 * limits.MESH_TRIANGLES, f"elements in accessors[{index}]")

    if "bufferView" in accessor:
        array = _rows(document, accessor, count, width, dtype)
    else:
        array = np.zeros((count, width), dtype)
    if sparse := accessor.get("sparse"):
        place_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
        places = _rows(document, sparse["indices"], sparse["count"], 1, place_type)
        array = array.copy()
        array[places[:, 0]] = _rows(document, sparse["values"], sparse["count"], width, dtype)
    if accessor.get("normalized") and dtype.kind != "f":
        return np.maximum(array.astype(np.float32) / np.iinfo(dtype).max, -1)
    return array


def _rows(
    document: Document, source: Json, count: int, width: int, dtype: np.dtype[Any]
) -> NDArray[Any]:
    index = source["bufferView"]
    view, start, row_bytes = (
        document.view(index),
        source.get("byteOffset", 0),
        width * dtype.itemsize,
    )
    stride = document.entry("bufferViews", index).get("byteStride") or row_bytes
    end = start + (count - 1) * stride + row_bytes
    if min(start, count) < 0 or stride < row_bytes or end > len(view):
        raise InvalidValueError(f"An accessor does not fit in bufferViews[{index}].")
    return np.ndarray((count, width), dtype, view, start, (stride, dtype.itemsize))
