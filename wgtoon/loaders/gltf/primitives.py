"""The faces and vertex arrays of one glTF primitive, however they are stored."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Integers
from wgtoon.loaders.gltf.accessors import as_values, read_accessor, stored_rows
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.gltf.draco import decode_draco

TRIANGLES, STRIP, FAN = 4, 5, 6


class Primitive:
    def __init__(self, document: Document, entry: Json) -> None:
        self._document = document
        self.sources: Json = entry["attributes"]
        self._decoded: dict[str, NDArray[Any]] = {}
        packed = extension(entry, "KHR_draco_mesh_compression")
        if packed:
            self.faces, self._decoded = decode_draco(document, packed)
        self._stored_count = self.count = len(self._stored("POSITION"))
        if not packed:
            self.faces = _faces(document, entry, self.count)
        if self.faces.size and self.faces.max() >= self.count:
            raise InvalidValueError(
                f"A face uses vertex {self.faces.max()}, but there are only {self.count} positions."
            )

        # Many primitives may each use a little of one long accessor, as those of a VRM do.
        self._used: Integers | slice = slice(None)
        if self.faces.size < self.count:
            used, corners = np.unique(self.faces, return_inverse=True)
            self._used, self.count, self.faces = used, len(used), corners.reshape(-1, 3)

    def attribute(self, name: str, *widths: int) -> NDArray[Any]:
        return self._values(name, self.sources[name], self._stored(name), widths)

    def morph(self, target: Json, name: str) -> NDArray[Any]:
        rows = stored_rows(self._document, target[name])
        return self._values(f"morphed {name}", target[name], rows, (3,))

    def _stored(self, name: str) -> NDArray[Any]:
        if name in self._decoded:
            return self._decoded[name]
        return stored_rows(self._document, self.sources[name])

    def _values(
        self, name: str, accessor: int, rows: NDArray[Any], widths: tuple[int, ...]
    ) -> NDArray[Any]:
        if len(rows) != self._stored_count:
            raise InvalidValueError(
                f"A mesh has {self._stored_count} positions but {len(rows)} rows of {name}."
            )
        return as_values(self._document, accessor, rows[self._used], widths)


def _faces(document: Document, entry: Json, vertex_count: int) -> Integers:
    if "indices" in entry:
        indices = read_accessor(document, entry["indices"], 1)[:, 0]
        if indices.dtype.kind == "f":
            raise InvalidValueError("A mesh's indices are not whole numbers.")
        indices = indices.astype(np.uint32, copy=False)
    else:
        document.budget.spend(4 * vertex_count)
        indices = np.arange(vertex_count, dtype=np.uint32)
    mode = entry.get("mode", TRIANGLES)
    if mode == TRIANGLES or len(indices) < 3:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    document.budget.spend(12 * len(indices))
    faces = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
    if mode == FAN:
        faces[:, 0] = indices[0]
    else:
        faces[1::2] = faces[1::2, [0, 2, 1]]
    return faces
