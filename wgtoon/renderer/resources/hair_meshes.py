"""What is drawn into the hair map: each face, and whatever may cover it.

Each vertex follows one joint or node, measured from the head. So the map changes only when hair
moves on its head, and a character that runs under a helmet never redraws it.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import wgpu

from wgtoon.core.arrays import Floats, Integers
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item
from wgtoon.scene.anatomy.characters import Character
from wgtoon.scene.anatomy.head import MeshRoles
from wgtoon.scene.node import Node
from wgtoon.scene.pose import Pose
from wgtoon.scene.rigs.model import strongest_joints

VERTEX_FORMATS = ("float32x3", "float32x2", "float32x2")
INSTANCE_FORMATS = ("float32x4", "float32")
"""As `Corner` in passes/hair_map.wgsl."""

# Matrices are rounded to this, so that one time gives one map whichever frames came before it.
_GRAIN = 2.0**-11


class HairMesh(NamedTuple):
    vertices: wgpu.GPUBuffer
    indices: wgpu.GPUBuffer
    index_count: int
    joints: Integers
    """The places in the node's skin of those that carry it."""


class HairMeshes:
    def __init__(self, scene: GpuScene) -> None:
        self.draws: list[tuple[Item, HairMesh]] = []
        """Each is drawn with the row of `instances` that has its number."""
        meshes: dict[Hashable, HairMesh] = {}
        heads: list[int] = []
        nodes: list[int] = []
        instances, binds = [], []
        for at, item, roles, cutoff in _drawn(scene):
            node, character = scene.layout.placed[item.row].node, scene.characters.all[at]
            if (key := (item.slot.upload.geometry, item.part, id(roles))) not in meshes:
                meshes[key] = _mesh(scene.gpu, node, item, roles, character)
            self.draws.append((item, mesh := meshes[key]))
            instances.append((*scene.characters.cells[at], len(nodes), cutoff))
            if node.skin:
                nodes += (node.skin.joints[mesh.joints] + node.index).tolist()
                binds += list(node.skin.inverse_binds[mesh.joints])
            else:
                nodes.append(node.index)
                binds.append(np.eye(4))
                binds[-1][:3, 3] = item.slot.upload.geometry.origin
            heads += [at] * (len(nodes) - len(heads))
        self.instances = scene.gpu.upload(np.array(instances or [(0,)], np.float32), "VERTEX")
        self.carrier_count = len(nodes)
        self._heads, self._nodes = np.array(heads, np.intp), np.array(nodes, np.intp)
        self._binds = np.reshape(binds, (-1, 4, 4))

    def carriers(self, pose: Pose, inverse_frames: Floats) -> bytes:
        """`inverse_frames` lead from the world to each head's unit sphere."""
        matrices = (inverse_frames[self._heads] @ pose.world[self._nodes] @ self._binds)[:, :3]
        # The linear part has the model's units in it, so its grain follows its size.
        sizes = np.abs(matrices[..., :3]).max(axis=(1, 2), keepdims=True, initial=1e-30)
        grains = _GRAIN * np.where([1, 1, 1, 0], np.exp2(np.floor(np.log2(sizes) - 4.37)), 1)
        return np.asarray(np.rint(matrices / grains) * grains + 0.0, np.float32).tobytes()


def _drawn(scene: GpuScene) -> Iterator[tuple[int, Item, MeshRoles | None, float]]:
    """The number of the head, the item, its roles unless it is a prop, and its texture's cutoff."""
    characters = scene.characters
    worn: dict[int, tuple[int, MeshRoles | None]] = {}
    for at, each in enumerate(characters.all):
        if characters.has_hair_shadow[at]:
            worn |= dict.fromkeys(each.props, (at, None))
            pairs = zip(each.rows, each.head.meshes, strict=True)
            worn |= {row: (at, roles) for row, roles in pairs if roles}
    for item in scene.items:
        if item.row in worn:
            at, roles = worn[item.row]
            # The face is always drawn, since it hides the hair that lies beneath it.
            is_face = item.character and item.character.on_face
            cutoff = (coverage.mostly_there if is_face else coverage.casting)(item)
            if cutoff is not None and len(_faces(item, roles)):
                yield at, item, roles, cutoff / max(item.paint.color[3], 1e-6)


def _faces(item: Item, roles: MeshRoles | None) -> Integers:
    return item.own_faces(roles.outer) if roles else item.own_faces()


def _mesh(
    gpu: Gpu, node: Node, item: Item, roles: MeshRoles | None, character: Character
) -> HairMesh:
    geometry = item.slot.upload.geometry
    used, indices = np.unique(_faces(item, roles), return_inverse=True)
    covers = roles.vertices[used, 3] == 0 if roles else np.ones(len(used), bool)
    if item.character and item.character.on_face and not item.casts_shadows:
        covers[:] = False
    joints: Integers = np.zeros(len(used), np.intp)
    if node.skin:
        # The face, and what the neck or the chest moves, keep still on the head.
        is_carried = np.isin(node.skin.joints + node.index, character.carried)
        top = np.argmin(np.where(is_carried, node.skin.joints, np.iinfo(np.int32).max))
        joints = strongest_joints(node)[used]
        joints = np.where(is_carried.any() & ~(covers & is_carried[joints]), top, joints)
    joints, numbers = np.unique(joints, return_inverse=True)
    uvs = np.zeros((len(used), 2)) if geometry.uvs is None else geometry.uvs[used, :2]
    table = np.column_stack([geometry.positions[used], uvs, numbers, covers]).astype(np.float32)
    buffers = gpu.upload(table, "VERTEX"), gpu.upload(indices.astype(np.uint32), "INDEX")
    return HairMesh(*buffers, indices.size, joints)
