"""What a draw needs of the character that it belongs to."""

from typing import NamedTuple

import wgpu

from wgsl.params.textures import Texture
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.layouts import HEAD
from wgtoon.renderer.resources.items import HeadBinding, Item, Triangles


class CharacterBinding(NamedTuple):
    """The default compiles all that concerns characters out of a shader."""

    head: HeadBinding | None = None
    roles: wgpu.GPUBuffer | None = None
    on_face: bool = False
    on_hair: bool = False
    is_all_head: bool = False

    @property
    def switches(self) -> dict[str, bool]:
        return {"ON_CHARACTER": bool(self.head), "ON_FACE": self.on_face, "ON_HAIR": self.on_hair}


def pieces_of(item: Item, scene_pass: ScenePass) -> list[tuple[Triangles, CharacterBinding]]:
    """What a pass draws of an item. A body is spared the cost of shading its head."""
    part, binding = item.character, _binding(item, scene_pass)
    if scene_pass.subset:
        subset = part and part.subsets.get(scene_pass.subset)
        return [(subset, binding)] if subset else []
    if part and binding.roles and "body" in part.subsets:
        body = CharacterBinding(part.body if item.style.structure.character.role else None)
        return [
            (part.subsets["body"], body),
            (part.subsets["head"], binding._replace(is_all_head=True)),
        ]
    return [(Triangles(item.slot.page.indices, item.first_face, item.face_count), binding)]


def _binding(item: Item, scene_pass: ScenePass) -> CharacterBinding:
    if not (
        (part := item.character) and (scene_pass.lit or scene_pass.entry_point == "over_fringe")
    ):
        return CharacterBinding()
    if item.style.structure.character.role is None:
        # MToon keeps its own shading, and only the face is spared the head's shadows.
        return CharacterBinding(part.head, part.roles, True) if part.on_face else CharacterBinding()
    if part.on_face or part.on_hair:
        return CharacterBinding(part.head, part.roles, part.on_face, part.on_hair, part.is_all_head)
    return CharacterBinding(part.body)


def file_shade_map(item: Item) -> Texture | None:
    """Most avatars give their base texture as this, in which case nothing was painted."""
    paint = item.paint
    if not (paint.look and paint.texture and item.style.structure.character.file_shade_map):
        return None
    painted = paint.look.textures().get(("material", "shade_map"))
    is_usable = painted != paint.texture and "shade_map" not in dict(paint.placements)
    return painted if is_usable and "uvs" in item.slot.page.attributes else None


def head_resources(gpu: Gpu, head: HeadBinding | None) -> dict[str, object]:
    buffer, offset = head or (gpu.cached(_no_head), 0)
    return {"head": {"buffer": buffer, "offset": offset, "size": HEAD.size}}


def _no_head(gpu: Gpu) -> wgpu.GPUBuffer:
    return gpu.buffer(HEAD.size, "UNIFORM")
