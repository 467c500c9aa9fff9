"""Changes to a look, or to one of its overrides. A `target` of None is the look itself."""

from collections.abc import Callable

from wgsl.params.material import Material
from wgsl.params.parameters import Parameters
from wgtoon.looks.look import Look, matches
from wgtoon.scene.scene import Scene

OVERRIDABLE = ("material", "outline")


def target_look(look: Look, target: str | None) -> Look:
    """What draws the target. A name with no override of its own starts from what draws it now."""
    if target is None:
        return look
    overrides = look.overrides
    inherited = next((each for glob, each in overrides.items() if matches(glob, [target])), look)
    return overrides.get(target) or Look(inherited.material, inherited.outline)


def with_section(look: Look, target: str | None, section: str, value: Parameters | None) -> Look:
    """Overrides follow the look wherever they agreed with it, as they do in a look file."""
    if target is not None:
        changed = target_look(look, target).replace(**{section: value})
        return look.replace(overrides=look.overrides | {target: changed})
    overrides = look.overrides
    if section in OVERRIDABLE:
        before = getattr(look, section)
        for glob, each in overrides.items():
            overrides[glob] = each.replace(
                **{section: _following(getattr(each, section), before, value)}
            )
    return look.replace(**{section: value}, overrides=overrides)


def without_override(look: Look, target: str) -> Look:
    return look.replace(overrides={k: each for k, each in look.overrides.items() if k != target})


def with_materials(look: Look, change: Callable[[Material], Material]) -> Look:
    overrides = {
        glob: each.replace(material=change(each.material)) for glob, each in look.overrides.items()
    }
    return look.replace(material=change(look.material), overrides=overrides)


def materials_of(look: Look) -> list[Material]:
    return [each.material for each in (look, *look.overrides.values())]


def target_names(scene: Scene) -> dict[str, list[str]]:
    """What an override can name, by heading."""
    placed = scene.layout().placed
    materials = {part.paint.name for each in placed for part in each.mesh.parts} - {""}
    parts = {each.node.label for each in placed} - {""} - materials
    return {"Materials": sorted(materials), "Parts": sorted(parts)}


def _following(
    own: Parameters | None, before: Parameters | None, after: Parameters | None
) -> Parameters | None:
    if own == before:
        return after
    if own is None or not type(own) is type(before) is type(after):
        return own
    shared = (name for name in own.parameters if getattr(own, name) == getattr(before, name))
    return own.replace(**{name: getattr(after, name) for name in shared})
