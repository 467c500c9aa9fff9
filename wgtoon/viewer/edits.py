"""Changes to a look, or to one of its overrides. A `target` of None is the look itself."""

from collections.abc import Callable, Mapping

from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgtoon.looks.look import Look, matches
from wgtoon.looks.parts import OVERRIDABLE
from wgtoon.scene.scene import Scene

_WIDTH = {"width", "units"}
"""These two follow only together, since a width means nothing in other units."""


def target_look(look: Look, target: str | None) -> Look:
    """The target's override, or else a copy of the material and outline that now draw it."""
    if target is None:
        return look
    overrides = look.overrides
    inherited = next((each for glob, each in overrides.items() if matches(glob, [target])), look)
    return overrides.get(target) or Look(inherited.material, inherited.outline)


def with_section(
    look: Look,
    target: str | None,
    section: str,
    value: Parameters | None,
    own_materials: Mapping[str, Look],
) -> Look:
    """An override follows the look in each value that the user has not given it.

    Those are the values that it shares with the look, or with its entry in `own_materials`, which
    holds the materials that came with the model.
    """
    if target is not None:
        override = target_look(look, target).replace(**{section: value})
        return look.replace(overrides=look.overrides | {target: override})
    overrides = look.overrides
    if section in OVERRIDABLE:
        before = getattr(look, section)
        for glob, each in overrides.items():
            own = getattr(own_materials.get(glob, look), section)
            changed = _following(getattr(each, section), own, before, value)
            overrides[glob] = each.replace(**{section: changed})
    return look.with_section(section, value).replace(overrides=overrides)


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
    current: Parameters | None,
    own: Parameters | None,
    before: Parameters | None,
    after: Parameters | None,
) -> Parameters | None:
    """An override's section, after the look's has gone from `before` to `after`."""
    if current == before:
        return after
    sources = [each for each in (before, own) if each and type(each) is type(current)]
    if current is None or not sources:
        return current
    untouched = {
        name
        for name in current.parameters
        if any(getattr(current, name) == getattr(each, name) for each in sources)
    }
    if type(after) is not type(before):
        return after if len(untouched) == len(current.parameters) else current
    if type(after) is not type(current):
        return current
    changed = {name for name in untouched if getattr(before, name) != getattr(after, name)}
    if isinstance(current, Outline) and changed & _WIDTH:
        changed = changed | _WIDTH if untouched >= _WIDTH else changed - _WIDTH
    return current.replace(**{name: getattr(after, name) for name in changed})
