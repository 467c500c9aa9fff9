"""`src/defaults.rs`: a look's values as Rust expressions."""

import re
from collections.abc import Iterable, Mapping
from textwrap import indent

from bevy_export.embedded import EmbeddedImages
from bevy_export.looks import Look, first_uses
from bevy_export.rust import number_literal, string_literal
from bevy_export.template import fill
from wgsl.params.kinds import RAMP, Parameter
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters

_STEP = "    "
_UNPAINTED = (
    "base_texture: None",
    "normal_texture: None",
    "emission_texture: None",
    "paint: default()",
)


def defaults_module(
    look: Look, structs: Mapping[type[Material], str], images: EmbeddedImages
) -> str:
    defaults: dict[type[Parameters], Parameters] = {Outline: look.outline or Outline()}
    defaults.update(first_uses(look).items())
    names: dict[type[Parameters], str] = {}
    names.update([*structs.items(), (Outline, "Outline")])

    def fields(values: Parameters) -> list[str]:
        return [
            f"{name}: {_value(getattr(values, name), parameter, names[type(values)], images)}"
            for name, parameter in values.parameters.items()
        ] + list(_UNPAINTED if isinstance(values, Material) else ())

    def expression(values: Parameters) -> str:
        """Names only the fields that differ from the type's `Default`."""
        struct, usual = names[type(values)], fields(defaults[type(values)])
        changed = [field for field in fields(values) if field not in usual]
        rest = "" if len(changed) == len(usual) else f"{_STEP}..default()\n"
        return f"{struct} {{\n{_items(changed)}{rest}}}" if changed else f"{struct}::default()"

    def optional(outline: Outline | None) -> str:
        return f"Some({expression(outline)})" if outline else "None"

    implementations = (
        fill("default.rs", {"STRUCT": struct, "FIELDS": ",\n".join(fields(defaults[owner])) + ","})
        for owner, struct in names.items()
    )
    overrides = _items(
        f"Override::new(\n{_items([_glob(glob), expression(own.material), optional(own.outline)])})"
        for glob, own in look.overrides.items()
    )
    values = {
        "DEFAULTS": "\n".join(implementations),
        "OUTLINE": optional(look.outline),
        "OVERRIDES": f"overrides: vec![\n{overrides}]," if overrides else "overrides: Vec::new(),",
    }
    return fill("crate/src/defaults.rs", values)


def _value(value: object, parameter: Parameter, struct: str, images: EmbeddedImages) -> str:
    kind = parameter.kind
    if parameter.choices:
        return f"{struct}::{parameter.constant_for(str(value))}"
    if kind.in_uniform:
        numbers = kind.scalars(value, parameter)
        integer = kind.rust_type == "u32"
        return kind.rust_literal.format(*(number_literal(each, integer) for each in numbers))
    if value is None:
        return "None"
    handle = f"embedded::{images.constant_for(value, parameter)}"
    return handle if kind is RAMP else f"Some({handle})"


def _glob(pattern: str) -> str:
    """The glob crate gives `**` a meaning of its own."""
    return string_literal(re.sub(r"\*+", "*", pattern))


def _items(items: Iterable[str]) -> str:
    return indent("".join(f"{item},\n" for item in items), _STEP)
