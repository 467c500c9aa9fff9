"""glTF accessors as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.loaders.gltf.document import Document, Json

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def read_accessor(document: Document, index: int, *widths: int) -> NDArray[Any]:
    """A (count, width) array, which may be a read-only view of the file."""
    return as_values(document, index, stored_rows(document, index), widths)


def stored_rows(document: Document, index: int) -> NDArray[Any]:
    """Unless the accessor is sparse, this costs nothing however long it is."""
    accessor = document.entry("accessors", index)
    count, width = accessor["count"], _WIDTHS[accessor["type"]]
    dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
    limits.enforce(count, 3 * limits.MESH_TRIANGLES, f"elements in accessors[{index}]")

    if "bufferView" in accessor:
        array = _rows(document, accessor, count, width, dtype)
    else:
        array = np.broadcast_to(np.zeros((), dtype), (count, width))
    if sparse := accessor.get("sparse"):
        place_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
        places = _rows(document, sparse["indices"], sparse["count"], 1, place_type)[:, 0]
        if len(places) > count or places.max(initial=0) >= count or place_type.kind != "u":
            raise InvalidValueError(f"The sparse indices of accessors[{index}] are out of range.")
        document.budget.spend(array.nbytes)
        array = array.copy()
        array[places] = _rows(document, sparse["values"], sparse["count"], width, dtype)
    return array


def as_values(
    document: Document, index: int, rows: NDArray[Any], widths: tuple[int, ...]
) -> NDArray[Any]:
    """Converts some of an accessor's stored rows to their values, undoing normalisation."""
    accessor = document.entry("accessors", index)
    if rows.shape[1] not in widths:
        raise InvalidValueError(f"accessors[{index}] has the wrong type, {accessor['type']}.")
    document.budget.spend(4 * rows.size)
    return as_fractions(rows) if accessor.get("normalized") else rows


def as_fractions(rows: NDArray[Any]) -> NDArray[Any]:
    if rows.dtype.kind == "f":
        return rows
    return np.maximum(rows.astype(np.float32) / np.iinfo(rows.dtype).max, -1)


def _rows(
    document: Document, source: Json, count: int, width: int, dtype: np.dtype[Any]
) -> NDArray[Any]:
    index = source["bufferView"]
    view, start = document.view(index), source.get("byteOffset", 0)
    row_bytes = width * dtype.itemsize
    stride = document.entry("bufferViews", index).get("byteStride") or row_bytes
    end = start + (count - 1) * stride + row_bytes
    if min(start, count) < 0 or stride < row_bytes or end > len(view):
        raise InvalidValueError(f"An accessor does not fit in bufferViews[{index}].")
    return np.ndarray((count, width), dtype, view, start, (stride, dtype.itemsize))
