"""A scene's characters on the GPU: a role for each vertex, and a uniform for each head."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import wgpu

from wgsl.models import Anime
from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats, Integers, lengths, normalized
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import HEAD, HEAD_STRIDE, SHELL_FIELDS
from wgtoon.renderer.resources.items import CharacterPart, HeadBinding, Item, Triangles
from wgtoon.renderer.resources.materials import Style
from wgtoon.renderer.resources.meshes import Page, Slot, shell_words
from wgtoon.scene.anatomy.characters import find_characters
from wgtoon.scene.anatomy.colors import tone_of
from wgtoon.scene.anatomy.head import MeshRoles
from wgtoon.scene.anatomy.roles import Role
from wgtoon.scene.lights import Light, PointLight, Sun
from wgtoon.scene.pose import Pose

_SLOT = np.dtype({"names": ["head"], "formats": [HEAD.dtype], "itemsize": HEAD_STRIDE})
# A part is drawn in two if this share of its triangles can do without the shading of a head.
_LEAST_BODY_SHARE = 0.2


class _RoleBuffers(NamedTuple):
    """As in `CharacterPart`."""

    roles: wgpu.GPUBuffer | None = None
    shells: wgpu.GPUBuffer | None = None


class Characters:
    """Only those that a look shades as characters. Each array has a row for each."""

    frames: Floats
    """From the head's unit sphere to the world, as of the last update."""
    inverse_frames: Floats
    hair_shadows: Floats
    """How far the hair's shadow falls, as a share of the face's height."""

    def __init__(self, gpu: Gpu, pose: Pose, items: Sequence[Item]) -> None:
        self._gpu = gpu
        given = {(item.row, item.part): role for item in items if (role := _role(item)) is not None}
        slots = {item.row: item.slot for item in items}
        found = find_characters(pose, given, lambda row: slots[row].upload.edges.shells.of_vertices)
        self.all = list(found) if given else []
        self.items = list(items)
        """The items that it was given, each with its `character`."""
        self.has_hair_shadow = [False] * len(self.all)
        if not self.all:
            return
        self._buffer = gpu.buffer(HEAD_STRIDE * len(self.all), "UNIFORM|COPY_DST")
        self.columns = math.ceil(len(self.all) ** 0.5)
        """The hair map has this many rows and columns of cells."""
        down, across = np.divmod(np.arange(len(self.all)), self.columns)
        middles = (np.column_stack([across, down]) + 0.5) / self.columns * (2, -2) + (-1, 1)
        self.cells = np.column_stack([middles, np.full(len(self.all), 1 / self.columns)])
        self._nodes = np.array([each.node for each in self.all], np.intp)
        self._matrices = np.array([each.matrix for each in self.all])
        self._reaches = np.transpose([each.head.reaches for each in self.all])
        self._skin_colors = np.array([each.head.skin_color for each in self.all])
        self._faces: dict[Style, list[int]] = defaultdict(list)
        self._written = Recorded()
        self._mark_items(slots)

    def update(self, recorder: Recorder, pose: Pose, key: Light, origin: Vector) -> None:
        if not self.all:
            return
        materials = [style.look.material for style in self._faces]
        if not recorder.must_update(self._written, (pose.serial, key, origin, materials)):
            return
        self.frames = pose.world[self._nodes] @ self._matrices
        self.inverse_frames = _inverted(self.frames)
        centers, axes = self.frames[:, :3, 3], self.inverse_frames[:, :3, :3]
        ways, tints = _towards(key, centers), np.ones((len(self.all), 3))
        self.hair_shadows = np.zeros(len(self.all))
        for heads, material in zip(self._faces.values(), materials, strict=True):
            tints[heads] = material.base_rgba[:3]
            if isinstance(material, Anime):
                self.hair_shadows[heads] = material.hair_shadow * key.shadows
                if any(own_light := tuple(material.light_direction)):
                    ways[heads] = own_light
        self.hair_shadows *= self.has_hair_shadow

        slots = np.zeros(len(self.all), _SLOT)
        data = slots["head"]
        rows = np.concatenate([axes, -axes @ (centers - origin)[..., None]], axis=2)
        data["x"], data["y"], data["z"] = rows.swapaxes(0, 1)
        data["center"], data["cell"] = centers - origin, self.cells
        data["reach"], data["hair_reach"] = lengths(self.frames[:, :3, 0]) * self._reaches
        data["skin_tone"] = tone_of(np.sqrt(self._skin_colors * tints))
        data["to_light"] = np.einsum("nij,nj->ni", normalized(axes), normalized(ways))
        data["hair_shadow"] = self.hair_shadows
        recorder.write(self._buffer, slots.tobytes())

    def _mark_items(self, slots: Mapping[int, Slot]) -> None:
        owners = {
            row: (at, roles)
            for at, each in enumerate(self.all)
            for row, roles in zip(each.rows, each.head.meshes, strict=True)
        }
        buffers = _role_buffers(
            self._gpu, {row: (slots[row], roles) for row, (_, roles) in owners.items() if roles}
        )
        # A body needs only its skin's colour, so those of like characters can share their draws.
        bodies: dict[Hashable, int] = {}
        faces: dict[int, Style] = {}
        for number, item in enumerate(self.items):
            if item.row in owners and _role(item) is not None:
                at, roles = owners[item.row]
                body = bodies.setdefault((self.all[at].head, item.style), at)
                part = CharacterPart(
                    self._binding(at),
                    self._binding(body),
                    *buffers.get(item.row, _RoleBuffers()),
                    {},
                )
                if roles:
                    part = self._with_roles(part, item, roles)
                if part.on_face and not (at in faces and faces[at].structure.character.role):
                    faces[at] = item.style
                self.items[number] = item._replace(character=part)
        for at, style in faces.items():
            self._faces[style].append(at)
            is_covered = self.all[at].head.is_covered or bool(self.all[at].props)
            self.has_hair_shadow[at] = is_covered and style.structure.character.hair_shadow

    def _with_roles(self, part: CharacterPart, item: Item, roles: MeshRoles) -> CharacterPart:
        faces = item.own_faces()
        on_face, on_hair = (roles.vertices[faces, channel].any(axis=1) for channel in (0, 2))
        subsets = {
            name: item.own_faces(getattr(roles, name)) for name in ("face", "features", "fringe")
        }
        is_head = on_face | on_hair
        # Blended triangles must keep their order.
        if 0 < is_head.mean() < 1 - _LEAST_BODY_SHARE and item.paint.alpha_mode != "blend":
            subsets |= {"head": faces[is_head], "body": faces[~is_head]}
        return part._replace(
            subsets={
                name: self._triangles(item, each) for name, each in subsets.items() if len(each)
            },
            on_face=bool(on_face.any()),
            on_hair=bool(on_hair.any()),
            is_all_head=bool(is_head.all()),
        )

    def _triangles(self, item: Item, faces: Integers) -> Triangles:
        indices = self._gpu.upload(faces + np.uint32(item.slot.first_vertex), "INDEX")
        return Triangles(indices, 0, len(faces))

    def _binding(self, at: int) -> HeadBinding:
        return self._buffer, at * HEAD_STRIDE


def _role(item: Item) -> Role | None:
    """None if the item is not shaded as part of a character."""
    role = item.style.structure.character.role
    if role is None:
        return Role.UNKNOWN if item.is_own_mtoon else None
    return Role.UNKNOWN if role == "auto" else Role[role.upper()]


def _inverted(frames: Floats) -> Floats:
    """A head that is scaled to nothing, to hide it, has no inverse and needs none."""
    sizes = np.abs(frames[:, :3, :3]).max(axis=(1, 2))
    is_flat = np.abs(np.linalg.det(frames)) <= 1e-12 * sizes**3 + 1e-90
    return np.linalg.inv(np.where(is_flat[:, None, None], np.eye(4), frames))


def _towards(light: Light, points: Floats) -> Floats:
    if isinstance(light, Sun):
        return np.tile(np.array(light.direction, np.float64), (len(points), 1))
    assert isinstance(light, PointLight)
    ways: Floats = np.subtract(light.position, points)
    return ways


def _role_buffers(
    gpu: Gpu, meshes: Mapping[int, tuple[Slot, MeshRoles]]
) -> dict[int, _RoleBuffers]:
    """For each row. A page needs several if one geometry in it has several sets of roles."""
    layers: dict[tuple[Page, int], list[int]] = defaultdict(list)
    seen: dict[Slot, dict[int, int]] = defaultdict(dict)
    for row, (slot, roles) in meshes.items():
        if roles.vertices.any():
            layers[slot.page, seen[slot].setdefault(id(roles), len(seen[slot]))].append(row)
    buffers: dict[int, _RoleBuffers] = {}
    for (page, _), rows in layers.items():
        words = np.concatenate([shell_words(each) for each in page.uploads])
        table = np.zeros((len(words), 4), np.uint8)
        for slot, roles in map(meshes.__getitem__, rows):
            table[slot.first_vertex : slot.first_vertex + len(roles.vertices)] = roles.vertices
        is_decal = (table[:, 0] > 0) & (table[:, 3] == 0) & (words & SHELL_FIELDS["CARD"] > 0)
        words[is_decal] &= (1 << SHELL_FIELDS["GIRTH_SHIFT"]) - 1
        shells = gpu.upload(words, "STORAGE") if is_decal.any() else None
        buffers |= dict.fromkeys(rows, _RoleBuffers(gpu.upload(table, "VERTEX"), shells))
    return buffers
