"""The materials that a model brings with it, such as a VRM's, as one look that can be changed."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

from wgsl.models import MToon
from wgtoon.looks.look import Look, as_look, matches
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import NO_PARENT


def has_own_look(scene: Scene) -> bool:
    return any(paint.look for paint in _paints(scene).values())


def own_look(scene: Scene) -> Look:
    """The look that draws the scene as no look does: an override for each material, if need be.

    The base holds none of the model's textures, so that the look also suits other models.
    """
    default = as_look(None)
    if not has_own_look(scene):
        return default
    overrides = {name: _as_override(paint) or default for name, paint in _paints(scene).items()}
    if "" in overrides:  # No override can name these parts, so the base has to draw them.
        return overrides.pop("").replace(overrides=overrides)
    outlines = Counter(
        each.outline.replace(width_map=None) for each in overrides.values() if each.outline
    )
    commonest = max(outlines, key=outlines.__getitem__, default=None)
    return Look(MToon(shade_multiplies_base=True), commonest, overrides)


def fitted_to(scene: Scene, look: Look | None) -> Look | None:
    """Keeps one model's textures off another.

    In an override, each texture that is marked `from_model` gives way to that of the scene's own
    material of the same name. If there is no such texture, the override is left out.
    """
    if look is None:
        return None
    overrides, paints = look.overrides, None
    for name, override in look.overrides.items():
        if marked := [key for key, each in override.textures().items() if each.from_model]:
            paints = _paints(scene) if paints is None else paints
            own = paints[name].look if name in paints else None
            textures = own.textures() if own else {}
            if textures.keys() >= set(marked):
                overrides[name] = override.with_textures({key: textures[key] for key in marked})
            else:
                del overrides[name]
    return look if paints is None else look.replace(overrides=overrides)


def materials_matching(scene: Scene, glob: str) -> Iterator[str]:
    """The names of the materials on the parts that an override with this glob would match."""
    matched = {NO_PARENT: False}
    for node in scene.nodes:
        matched[node.index] = matched[node.parent] or matches(glob, filter(None, [node.name]))
        if mesh := node.mesh:
            for name in (part.paint.name for part in mesh.parts):
                if matched[node.index] or matches(glob, filter(None, (name, mesh.name))):
                    yield name


def _paints(scene: Scene) -> dict[str, Paint]:
    meshes = dict.fromkeys(each.mesh for each in scene.layout().placed)
    return {part.paint.name: part.paint for mesh in meshes for part in mesh.parts}


def _as_override(paint: Paint) -> Look | None:
    if (look := paint.look) is None:
        return None
    # Most avatars shade with their base texture, which can be said without holding a copy of it.
    shade_map = look.textures().get(("material", "shade_map"))
    is_base = shade_map == paint.texture and "shade_map" not in dict(paint.placements)
    if shade_map and is_base and paint.color[:3] == (1, 1, 1):
        look = look.replace(
            material=look.material.replace(shade_map=None, shade_multiplies_base=True)
        )
    return look.with_textures(
        {key: dataclasses.replace(each, from_model=True) for key, each in look.textures().items()}
    )
