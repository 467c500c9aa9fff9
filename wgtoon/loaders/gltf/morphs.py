"""Reads a mesh again with its morph targets, once an expression needs them."""

import threading

from wgtoon.loaders.gltf.document import Document
from wgtoon.loaders.gltf.expressions import target_count
from wgtoon.loaders.gltf.meshes import MeshReader
from wgtoon.loaders.gltf.primitives import FAN, STRIP, TRIANGLES
from wgtoon.loaders.source import reporting_damage
from wgtoon.scene.mesh import Mesh

# If a mesh's targets come to more than this, only those that have been asked for are read.
_MOST_BYTES_AT_ONCE = 48 * 1024**2
_BYTES_PER_VERTEX = 24
_lock = threading.Lock()


class Morphs:
    def __init__(self, document: Document, reader: MeshReader, index: int, plain: Mesh) -> None:
        self._document, self._reader, self._entry = (
            document,
            reader,
            document.entry("meshes", index),
        )
        self._count = target_count(self._entry)
        size = self._count * len(plain.geometry.positions) * _BYTES_PER_VERTEX
        self._is_small = size <= _MOST_BYTES_AT_ONCE
        self._loaded: tuple[Mesh, tuple[int, ...]] = plain, ()
        for primitive in self._entry["primitives"]:
            for target in primitive.get("targets", ()):
                for accessor in target.values():
                    document.keep(accessor)

    def __call__(self, wanted: set[int]) -> tuple[Mesh, tuple[int, ...]]:
        with _lock, reporting_damage("glTF"):
            if not wanted <= (loaded := set(self._loaded[1])):
                targets = tuple(range(self._count) if self._is_small else sorted(wanted | loaded))
                self._loaded = self._read(targets), targets
            return self._loaded

    def _read(self, targets: tuple[int, ...]) -> Mesh:
        primitives = [
            each | {"targets": [own[at] if at < len(own) else {} for at in targets]}
            for each in self._entry["primitives"]
            if each.get("mode", TRIANGLES) in (TRIANGLES, STRIP, FAN)
            for own in [each.get("targets", ())]
        ]
        entries, budget = self._document.json["meshes"], self._document.budget
        entries.append(self._entry | {"primitives": primitives})
        spent = budget.spent
        try:
            mesh = self._reader.mesh(len(entries) - 1, with_morphs=True)
        finally:
            budget.spent = spent  # Each reading takes the place of the one before.
        assert mesh
        return mesh
