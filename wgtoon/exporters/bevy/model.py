"""A copy of a model that Bevy reads rightly: a plain GLB file of the repaired scene."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bevy_export.rust import unused
from wgsl.params.repainting import Flatten
from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats
from wgtoon.exporters.bevy.layers import coplanar_layers
from wgtoon.exporters.bevy.materials import add_material
from wgtoon.exporters.glb import SceneGlb
from wgtoon.scene.clips import TRS_COLUMNS, Clip, trs_from_matrices
from wgtoon.scene.flattening import flattened_paint
from wgtoon.scene.hulls import could_be_hull, is_inside_out
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.node import Node
from wgtoon.scene.scene import Scene
from wgtoon.scene.shells import find_shells
from wgtoon.scene.tree import NO_PARENT

INFLUENCES = 4
"""Bevy moves a vertex by no more joints than this."""

# From this many radii away, 32-bit floats would move a vertex by a visible share of a pixel.
_FAR = 500


class ModelCopy(NamedTuple):
    glb: bytes
    shift: Vector
    """How far the model has been moved, if it lay too far from the origin for Bevy."""


def model_copy(scene: Scene, flatten: Flatten | None = None) -> ModelCopy:
    """It keeps nodes, names, skins, morph targets and clips, but not cameras, lights or extras."""
    # An avatar's morph targets are read when they are first used.
    scene.pose(expression=dict.fromkeys(scene.expressions, 1e-9))
    return _Writer(scene, flatten).finish()


class _Writer:
    def __init__(self, scene: Scene, flatten: Flatten | None) -> None:
        self._flatten = flatten
        self._scene, self._pose, self._glb = scene, scene.rest_pose(), SceneGlb()
        self._layers = coplanar_layers(self._pose)
        self._material = cache(lambda *key: add_material(self._glb, *key))
        self._primitives = cache(self._primitives_of)
        self._meshes: dict[object, int] = {}
        self._skins: dict[object, int] = {}
        self._target_names = {
            (root.index + int(root.rig.offsets[row]), target): name
            for root in scene.nodes
            if root.rig
            for name, places in root.rig.expressions.targets.items()
            for row, target in places
            if root.rig.offsets[row] >= 0
        }
        center, radius = self._pose.sphere
        is_far = math.hypot(*center) > _FAR * radius > 0
        self._shift = -np.array(center) * is_far
        # Far transforms must not meet in 32 bits, so a still scene is flattened.
        self._is_flat = is_far and not scene.clips and not self._pose.joints

    def finish(self) -> ModelCopy:
        roots = self._add_nodes()
        for row in range(len(self._pose.layout.placed)):
            self._add_mesh(row)
        for root in (node for node in self._scene.nodes if node.rig):
            assert root.rig
            for name, clip in root.rig.clips.items():
                self._add_clip(name, clip, root)
        return ModelCopy(self._glb.finish(roots), tuple(self._shift.tolist()))

    def _add_nodes(self) -> list[int]:
        """In the scene's order, so that they keep their indices. Gives those at the top."""
        nodes, glb = self._scene.nodes, self._glb
        rows = trs_from_matrices(np.array([node.transform for node in nodes]))
        for root in nodes:
            for clip in root.rig.clips.values() if root.rig else ():
                assert root.rig
                # What a clip does not set keeps the file's own signs.
                moved = clip.moved_rows[root.rig.offsets[clip.moved_rows] >= 0]
                rows[root.index + root.rig.offsets[moved]] = root.rig.skeleton.rest[moved]
        roots, names = [], {NO_PARENT: set[str](), **{node.index: set[str]() for node in nodes}}
        for node, row in zip(nodes, rows, strict=True):
            # Bevy finds a clip's nodes by the names on the way to them.
            name = unused(node.name, names[node.parent], ".") if self._scene.clips else node.name
            names[node.parent].add(name)
            if node.parent == NO_PARENT:
                row[TRS_COLUMNS["translation"]] += self._shift
                roots.append(node.index)
            else:
                glb.json["nodes"][node.parent].setdefault("children", []).append(node.index)
            glb.put("nodes", **({"name": name} if name else {}), **_trs(row, self._is_flat))
        return roots

    def _add_mesh(self, row: int) -> None:
        node, mesh, _, casts_shadows = self._pose.layout.placed[row]
        glb, entry = self._glb, self._glb.json["nodes"][node.index]
        if self._is_flat:
            matrix = self._pose.matrices[row].copy()
            matrix[:3, 3] += self._shift
            child = glb.put("nodes", **_trs(trs_from_matrices(matrix), False))
            entry.setdefault("children", []).append(child)
            entry = glb.json["nodes"][child]

        materials = tuple(
            self._material(
                flattened_paint(part.paint, self._flatten) if self._flatten else part.paint,
                self._layers.get((row, number), 0),
                casts_shadows and not _is_hull(mesh, number),
            )
            for number, part in enumerate(mesh.parts)
        )
        weights = () if node.morph_weights is None else tuple(node.morph_weights.tolist())
        primitives, joints = self._primitives(mesh, node.skin is not None)
        if (key := (mesh, materials, weights, joints is None)) not in self._meshes:
            painted = [x | {"material": y} for x, y in zip(primitives, materials, strict=True)]
            names = {
                "targetNames": [
                    self._target_names.get((node.index, at), str(at)) for at in node.morph_targets
                ]
            }
            morphs = {"weights": weights, "extras": names} if weights else {}
            self._meshes[key] = glb.put("meshes", name=mesh.name, primitives=painted, **morphs)
        entry["mesh"] = self._meshes[key]
        if node.skin and joints is not None:
            nodes, binds = node.index + node.skin.joints[joints], node.skin.inverse_binds[joints]
            if (skin := (nodes.tobytes(), binds.tobytes())) not in self._skins:
                matrices = glb.accessor(binds.swapaxes(1, 2).reshape(-1, 16))
                self._skins[skin] = glb.put(
                    "skins", joints=nodes.tolist(), inverseBindMatrices=matrices
                )
            entry["skin"] = self._skins[skin]

    def _primitives_of(
        self, mesh: Mesh, is_skinned: bool
    ) -> tuple[list[dict[str, object]], NDArray[Any] | None]:
        """With the joints of its skin that it uses, since Bevy allows only 256."""
        geometry, glb, joints = mesh.geometry, self._glb, None
        arrays = {
            "POSITION": geometry.positions if self._is_flat else mesh.positions,
            "NORMAL": geometry.normals,
            "TANGENT": geometry.tangents,
            "COLOR_0": geometry.colors,
        }
        if is_skinned and geometry.joints is not None and geometry.weights is not None:
            joints, arrays["JOINTS_0"], arrays["WEIGHTS_0"] = _strongest(
                geometry.joints, geometry.weights
            )
        primitives = []
        for part in mesh.parts:
            if (uvs := geometry.uvs) is not None:
                reads_second = part.paint.normal_map or part.paint.emission_reads_second_uvs
                arrays |= {"TEXCOORD_0": uvs[:, :2], "TEXCOORD_1": None}
                if reads_second:
                    arrays["TEXCOORD_1"] = _normal_uvs(uvs, dict(part.paint.placements))
            primitive, used = glb.primitive(mesh.faces, part, arrays)
            if geometry.morphs is not None and geometry.morphs.shape[1]:
                primitive["targets"] = [
                    {"POSITION": glb.accessor(each[:, :3]), "NORMAL": glb.accessor(each[:, 3:])}
                    for each in geometry.morphs[used].swapaxes(0, 1)
                ]
            primitives.append(primitive)
        return primitives, joints

    def _add_clip(self, name: str, clip: Clip, root: Node) -> None:
        assert root.rig
        samplers: list[dict[str, object]] = []
        glb, channels = self._glb, []
        for track in clip.tracks:
            times = glb.accessor(track.times)
            for column, offset in enumerate(root.rig.offsets[track.nodes].tolist()):
                node, values = root.index + offset, track.values[:, column]
                is_morph = track.path == "weights"
                if offset < 0 or (is_morph and "mesh" not in glb.json["nodes"][node]):
                    continue
                output = glb.accessor(values.ravel() if is_morph else values)
                target = {"node": node, "path": track.path}
                channels.append({"sampler": len(samplers), "target": target})
                samplers.append(
                    {"input": times, "output": output, "interpolation": track.interpolation}
                )
        if channels:
            glb.put("animations", name=name, samplers=samplers, channels=channels)


def _trs(row: Floats, is_dropped: bool) -> dict[str, list[float]]:
    return {} if is_dropped else {path: row[at].tolist() for path, at in TRS_COLUMNS.items()}


def _strongest(joints: Floats, weights: Floats) -> tuple[NDArray[Any], NDArray[Any], Floats]:
    """The joints in use; and for each vertex, the places among those and the weights of four."""
    padding = ((0, 0), (0, max(INFLUENCES - weights.shape[1], 0)))
    joints, weights = np.pad(joints, padding), np.pad(weights, padding)
    kept = np.argsort(-weights, axis=1, kind="stable")[:, :INFLUENCES]
    joints, weights = (np.take_along_axis(each, kept, axis=1) for each in (joints, weights))
    used, places = np.unique(np.where(weights > 0, joints, joints[:, :1]), return_inverse=True)
    sums = np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    return used.astype(np.intp), places.reshape(joints.shape), weights / sums


def _normal_uvs(uvs: Floats, placements: dict[str, tuple[float, ...]]) -> Floats:
    if (placed := placements.get("normal_map")) is None:
        return uvs[:, 2:]
    moved: Floats = uvs[:, :2] @ np.reshape(placed[:4], (2, 2)) + placed[4:]
    return moved


def _is_hull(mesh: Mesh, number: int) -> bool:
    """An outline that was modelled as a mesh would put all that it wraps in shadow."""
    geometry, (first_face, face_count, paint) = mesh.geometry, mesh.parts[number]
    if not could_be_hull(paint):
        return False
    a, b, c = (geometry.positions[each].astype(np.float64) for each in geometry.faces.T)
    shells = find_shells(geometry.positions, geometry.faces, geometry.twins, np.cross(b - a, c - a))
    return is_inside_out(geometry, shells, first_face, face_count)
