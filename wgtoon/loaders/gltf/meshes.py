"""glTF meshes."""

import dataclasses
import itertools

import numpy as np

from wgsl.errors import InvalidValueError
from wgtoon.arrays import Floats, Integers
from wgtoon.loaders.gltf.accessors import read_accessor
from wgtoon.loaders.gltf.document import Document, Json
from wgtoon.loaders.gltf.paints import GltfMaterial, PaintReader, UvSource
from wgtoon.scene.geometry import Attributes
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.paint import UNPAINTED, Paint

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class MeshReader:
    def __init__(self, document: Document, crease_angle: float | None) -> None:
        self._document = document
        self._crease_angle = crease_angle
        self._paints = PaintReader(document)
        self._meshes: dict[tuple[int, bool], Mesh | None] = {}
        has_colors = any(
            "material" in primitive or "COLOR_0" in primitive["attributes"]
            for mesh in document.json.get("meshes", ())
            for primitive in mesh["primitives"]
        )
        self._no_material = GltfMaterial(Paint() if has_colors else Paint(color=UNPAINTED))

    def mesh(self, index: int, with_morphs: bool) -> Mesh | None:
        """None if it has no triangles."""
        if (index, with_morphs) not in self._meshes:
            entry = self._document.entry("meshes", index)
            read = (self._piece(primitive, with_morphs) for primitive in entry["primitives"])
            pieces = [piece for piece in read if piece and len(piece.faces)]
            name = str(entry.get("name", ""))
            mesh = Mesh.join(name, pieces, self._crease_angle) if pieces else None
            self._meshes[index, with_morphs] = mesh
        return self._meshes[index, with_morphs]

    def _piece(self, primitive: Json, with_morphs: bool) -> Piece | None:
        document, sources = self._document, primitive["attributes"]
        if primitive.get("mode", _TRIANGLES) not in (_TRIANGLES, _STRIP, _FAN):
            document.notices["Its points and lines are not drawn."] = None
            return None
        if "POSITION" not in sources:
            return None
        attributes = {"positions": read_accessor(document, sources["POSITION"], 3)}
        count = len(attributes["positions"])
        if "NORMAL" in sources:
            normals = read_accessor(document, sources["NORMAL"], 3)
            attributes["normals"] = np.nan_to_num(normals, posinf=0, neginf=0)
        if "COLOR_0" in sources:
            attributes["colors"] = read_accessor(document, sources["COLOR_0"], 3, 4)
        if "JOINTS_0" in sources:
            attributes |= self._influences(sources)
        if with_morphs and primitive.get("targets"):
            attributes["morphs"] = self._morphs(primitive["targets"], count)
        paint = self._paint(primitive, attributes)
        return Piece(self._faces(primitive, count), attributes, paint)

    def _paint(self, primitive: Json, attributes: Attributes) -> Paint:
        """Also adds the UVs and tangents that the paint reads."""
        sources, index = primitive["attributes"], primitive.get("material")
        material = self._no_material if index is None else self._paints.material(index)
        paint = material.paint
        base, normal = (
            self._uvs(sources, material.base_uvs),
            self._uvs(sources, material.normal_uvs),
        )
        if normal is None:
            paint = dataclasses.replace(paint, normal_map=None)
        if base is not None or normal is not None or paint.texture:
            zeros = np.zeros((len(attributes["positions"]), 2))
            attributes["uvs"] = np.hstack(
                [zeros if each is None else each for each in (base, normal)]
            )
        if paint.normal_map and "TANGENT" in sources and "NORMAL" in sources:
            tangents = read_accessor(self._document, sources["TANGENT"], 4)
            attributes["tangents"] = np.nan_to_num(tangents, posinf=0, neginf=0)
        return paint

    def _uvs(self, sources: Json, source: UvSource) -> Floats | None:
        if source.attribute not in sources:
            return None
        stored = read_accessor(self._document, sources[source.attribute], 2)
        uvs: Floats = np.nan_to_num(stored, posinf=0, neginf=0) @ source.matrix[:, :2].T
        return uvs + source.matrix[:, 2]

    def _faces(self, primitive: Json, vertex_count: int) -> Integers:
        if "indices" in primitive:
            indices = read_accessor(self._document, primitive["indices"], 1)[:, 0]
            if indices.dtype.kind == "f":
                raise InvalidValueError("A mesh's indices are not whole numbers.")
        else:
            indices = np.arange(vertex_count)
        indices, mode = indices.astype(np.int64), primitive.get("mode", _TRIANGLES)
        if mode == _TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        at = np.arange(len(indices) - 2)
        corners = (
            (at, at + 1 + at % 2, at + 2 - at % 2) if mode == _STRIP else (at + 1, at + 2, 0 * at)
        )
        return indices[np.stack(corners, axis=1)]

    def _influences(self, sources: Json) -> Attributes:
        sets = list(itertools.takewhile(lambda n: f"JOINTS_{n}" in sources, itertools.count()))
        joints, weights = (
            np.hstack([read_accessor(self._document, sources[f"{name}_{n}"], 4) for n in sets])
            for name in ("JOINTS", "WEIGHTS")
        )
        totals = weights.sum(axis=1, keepdims=True, dtype=np.float64)
        # Exporters leave any joint beside a weight of zero, and weights that do not sum to 1.
        return {
            "joints": np.where(weights != 0, joints, 0),
            "weights": np.where(totals == 0, np.eye(1, weights.shape[1]), weights / totals),
        }

    def _morphs(self, targets: list[Json], vertex_count: int) -> Floats:
        morphs = np.zeros((vertex_count, len(targets), 6), np.float32)
        for index, target in enumerate(targets):
            for name, columns in (("POSITION", slice(0, 3)), ("NORMAL", slice(3, 6))):
                if name in target:
                    morphs[:, index, columns] = read_accessor(self._document, target[name], 3)
        return morphs
