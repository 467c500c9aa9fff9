"""glTF meshes."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from wgtoon.core.arrays import Floats, dot
from wgtoon.loaders.gltf.accessors import as_fractions
from wgtoon.loaders.gltf.document import Document, Json
from wgtoon.loaders.gltf.paints import GltfMaterial, read_materials
from wgtoon.loaders.gltf.primitives import FAN, STRIP, TRIANGLES, Primitive
from wgtoon.loaders.gltf.textures import UvSource
from wgtoon.loaders.source import POINTS_AND_LINES, Options
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.paint import UNPAINTED, Paint
from wgtoon.scene.vertices import Attributes, finite_or_zero

_MORPH_COLUMNS = {"POSITION": slice(0, 3), "NORMAL": slice(3, 6)}
_MORPH_BYTES = 24
_SMOOTHING_BYTES_PER_TRIANGLE = 200


class MeshReader:
    def __init__(self, document: Document, options: Options, used: Iterable[int]) -> None:
        self._document = document
        self._crease_angle = options.crease_angle
        self._meshes: dict[tuple[int, bool], Mesh | None] = {}
        self.partly_skinned: set[Mesh] = set()
        """Meshes with some unskinned parts. Joint 0 is added to stand for the mesh's own node."""
        primitives = [
            primitive
            for index in dict.fromkeys(used)
            for primitive in document.entry("meshes", index)["primitives"]
        ]
        indices = dict.fromkeys(each["material"] for each in primitives if "material" in each)
        self._materials = read_materials(document, indices, options.shade_unlit)
        has_colors = indices or any("COLOR_0" in each["attributes"] for each in primitives)
        self._no_material = GltfMaterial(Paint() if has_colors else Paint(color=UNPAINTED))

    def mesh(self, index: int, with_morphs: bool) -> Mesh | None:
        """None if it has no triangles."""
        if (index, with_morphs) not in self._meshes:
            entry = self._document.entry("meshes", index)
            read = (self._piece(primitive, with_morphs) for primitive in entry["primitives"])
            mesh = None
            if pieces := [piece for piece in read if piece]:
                mesh = self._join(str(entry.get("name", "")), pieces)
            self._meshes[index, with_morphs] = mesh
        return self._meshes[index, with_morphs]

    def _join(self, name: str, pieces: list[Piece]) -> Mesh:
        self._document.budget.spend(_joined_bytes(pieces))
        if mixed := len({"joints" in piece.attributes for piece in pieces}) > 1:
            for _, attributes, _ in pieces:
                count = len(attributes["positions"])
                attributes["joints"] = attributes.get("joints", np.full((count, 4), -1)) + 1.0
                attributes.setdefault("weights", np.tile(np.eye(1, 4), (count, 1)))
        mesh = Mesh.join(name, pieces, self._crease_angle)
        if mixed:
            self.partly_skinned.add(mesh)
        return mesh

    def _piece(self, entry: Json, with_morphs: bool) -> Piece | None:
        if entry.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN):
            self._document.source.notice(POINTS_AND_LINES)
            return None
        if "POSITION" not in entry["attributes"]:
            return None
        primitive = Primitive(self._document, entry)
        if not len(primitive.faces):
            return None
        attributes = {"positions": primitive.attribute("POSITION", 3)}
        if "NORMAL" in primitive.sources:
            attributes["normals"] = finite_or_zero(primitive.attribute("NORMAL", 3))
        if "COLOR_0" in primitive.sources:
            attributes["colors"] = as_fractions(primitive.attribute("COLOR_0", 3, 4)).clip(0, 1)
        if "JOINTS_0" in primitive.sources:
            attributes |= _influences(primitive)
        if with_morphs and entry.get("targets"):
            attributes["morphs"] = self._morphs(primitive, entry["targets"])
        material = self._materials[entry["material"]] if "material" in entry else self._no_material
        return Piece(primitive.faces, attributes, _paint(primitive, material, attributes))

    def _morphs(self, primitive: Primitive, targets: list[Json]) -> Floats:
        self._document.budget.spend(primitive.count * len(targets) * _MORPH_BYTES)
        morphs = np.zeros((primitive.count, len(targets), 6), np.float32)
        for index, target in enumerate(targets):
            for name, columns in _MORPH_COLUMNS.items():
                if name in target:
                    morphs[:, index, columns] = primitive.morph(target, name)
        return morphs


def _paint(primitive: Primitive, material: GltfMaterial, attributes: Attributes) -> Paint:
    """The primitive's paint. The UVs and tangents that it reads are added to `attributes`."""
    paint = material.paint
    first = _uvs(primitive, material.first_uvs)
    same = material.second_uvs == material.first_uvs
    second = first if same else _uvs(primitive, material.second_uvs)
    if second is None and paint.normal_map:
        paint = dataclasses.replace(paint, normal_map=None)
    if first is not None or second is not None or paint.texture or paint.emission_map:
        attributes["uvs"] = uvs = np.zeros((primitive.count, 4), np.float32)
        uvs[:, :2], uvs[:, 2:] = (0 if each is None else each for each in (first, second))
    if paint.normal_map and "TANGENT" in primitive.sources and "NORMAL" in primitive.sources:
        attributes["tangents"] = finite_or_zero(primitive.attribute("TANGENT", 4))
    return paint


def _uvs(primitive: Primitive, source: UvSource) -> Floats | None:
    if source.attribute not in primitive.sources:
        return None
    return source.apply(finite_or_zero(primitive.attribute(source.attribute, 2)))


def _influences(primitive: Primitive) -> Attributes:
    sets = list(
        itertools.takewhile(lambda n: f"JOINTS_{n}" in primitive.sources, itertools.count())
    )
    joints, weights = (
        np.hstack([primitive.attribute(f"{name}_{n}", 4) for n in sets])
        for name in ("JOINTS", "WEIGHTS")
    )
    # Exporters leave any joint beside a weight of zero, and weights that do not sum to 1.
    joints = np.where(weights != 0, joints, 0)
    weights = weights.astype(np.float32).clip(min=0)
    weights[weights.sum(axis=1) == 0, 0] = 1
    return {"joints": joints, "weights": weights / weights.sum(axis=1, keepdims=True)}


def _joined_bytes(pieces: Sequence[Piece]) -> int:
    """Estimates the memory needed to join the pieces and to make any missing normals."""
    widths: dict[str, int] = {}
    for piece in pieces:
        for name, array in piece.attributes.items():
            widths[name] = max(widths.get(name, 0), array[0].size)
    vertices = sum(len(piece.attributes["positions"]) for piece in pieces)
    per_triangle = 24
    if not all(map(_has_normals, pieces)):
        per_triangle += _SMOOTHING_BYTES_PER_TRIANGLE + 4 * widths.get("morphs", 0)
    return 4 * vertices * sum(widths.values()) + per_triangle * sum(len(p.faces) for p in pieces)


def _has_normals(piece: Piece) -> bool:
    normals = piece.attributes.get("normals")
    return normals is not None and bool(dot(normals, normals).all())
