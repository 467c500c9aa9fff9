"""Looks to and from the nested tables of a look file."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import wgsl.models
from wgsl.params.material import MODELS, Material
from wgsl.params.parameters import Parameters
from wgsl.params.repainting import Recolor
from wgsl.support.errors import InvalidValueError, WgtoonError, suggest
from wgsl.support.files import PathLike
from wgtoon.looks.parts import OVERRIDABLE, SECTIONS, LookParts, known_sections

FORMAT_VERSION = 1
_DEFAULT_MODEL = wgsl.models.TwoBand

Table: TypeAlias = dict[str, Any]
Locate: TypeAlias = Callable[[str], PathLike]


def parts_from_table(table: Table, locate: Locate = str) -> LookParts:
    """`locate` turns the name of an image into its path."""
    version = table.get("version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InvalidValueError(
            f"This is a look of version {version!r}; this wgtoon reads version {FORMAT_VERSION}. "
            "Upgrade wgtoon."
        )
    _check_keys(table, ("version", "material", *known_sections(), "overrides"))
    base = _derive(LookParts(_DEFAULT_MODEL(), {}, {}), table, locate)
    overrides = {}
    for pattern, changes in _as_table(table.get("overrides", {}), "overrides").items():
        try:
            _check_keys(_as_table(changes, "It"), OVERRIDABLE)
            overrides[pattern] = _derive(_inherited(base), changes, locate)
        except WgtoonError as error:
            raise type(error)(f'override "{pattern}": {error}') from None
    return base._replace(overrides=overrides)


def table_from_parts(look: LookParts) -> Table:
    """Every parameter is written, so that a stored look never moves with a default."""
    table: Table = {"version": FORMAT_VERSION, "material": _material_table(look.material)}
    table |= {name: values.to_plain() for name, values in look.sections.items()}
    if look.overrides:
        table["overrides"] = {
            pattern: _differences(look, override) for pattern, override in look.overrides.items()
        }
    return table


def model_named(name: object) -> type[Material]:
    if not isinstance(name, str) or name not in MODELS:
        raise InvalidValueError(f"There is no model called {name!r}. {suggest(name, MODELS)}")
    return MODELS[name]


def _inherited(base: LookParts) -> LookParts:
    """What an override starts from."""
    sections = {name: each for name, each in base.sections.items() if name in OVERRIDABLE}
    return LookParts(base.material, sections, {})


def _derive(base: LookParts, table: Table, locate: Locate) -> LookParts:
    """`base` with what a table changes. Another model starts from its own defaults."""
    values = dict(_as_table(table.get("material", {}), "material"))
    model = model_named(values.pop("model")) if "model" in values else type(base.material)
    values = _checked(model, values, locate)
    material = base.material.replace(**values) if model is type(base.material) else model(**values)

    sections = dict(base.sections)
    # A user's effects are applied in the order of their tables.
    for name in dict.fromkeys([*SECTIONS, *filter(known_sections().__contains__, table)]):
        owner, changes = known_sections()[name], table.get(name)
        if changes is False:
            sections.pop(name, None)
        elif changes is not None:
            values = {} if changes is True else _checked(owner, _as_table(changes, name), locate)
            sections[name] = (sections.get(name) or owner()).replace(**values)
    return LookParts(material, sections, {})


def _checked(owner: type[Parameters], values: Table, locate: Locate) -> Table:
    if owner is Recolor:  # Its keys are colours.
        return values
    owner.check_names(values)

    def anchored(value: object) -> object:
        if isinstance(value, dict) and "image" in value:
            return value | {"image": anchored(value["image"])}
        return locate(value) if isinstance(value, str) else value

    return {
        name: value if owner.parameters[name].kind.in_uniform else anchored(value)
        for name, value in values.items()
    }


def _material_table(material: Material) -> Table:
    return {"model": material.model, **material.to_plain()}


def _differences(base: LookParts, override: LookParts) -> Table:
    table: Table = {}
    if type(override.material) is not type(base.material):
        table["material"] = _material_table(override.material)
    elif override.material != base.material:
        table["material"] = _changed(base.material, override.material)
    before, after = (each.sections.get("outline") for each in (base, override))
    if after != before:
        table["outline"] = _changed(before, after) if after else False
    return table


def _changed(before: Parameters | None, after: Parameters) -> Table:
    return {
        name: value
        for name, value in after.to_plain().items()
        if before is None or getattr(before, name) != getattr(after, name)
    }


def _as_table(value: object, name: str) -> Table:
    if not isinstance(value, dict):
        raise InvalidValueError(f"{name} must be a table, such as [material], not {value!r}.")
    return value


def _check_keys(table: Mapping[str, object], known: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            owners = [*(("material", model) for model in MODELS.values()), *SECTIONS.items()]
            homes = [name for name, owner in owners if key in (*owner.parameters, "model")]
            hint = (
                f"It belongs under {homes[0]}."
                if homes and key not in SECTIONS
                else suggest(key, known)
            )
            raise InvalidValueError(f'A look has no section "{key}". {hint}')
