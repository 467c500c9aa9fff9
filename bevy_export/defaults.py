"""`src/defaults.rs`: the looks' values as Rust expressions."""

from collections.abc import Iterable, Mapping
from textwrap import indent

from bevy_export.embedded import EmbeddedImages
from bevy_export.looks import Look, first_uses
from bevy_export.names import SECTIONS, Names, variants
from bevy_export.rust import doc_comment, function_name, string_literal, value_literal
from bevy_export.template import fill
from wgsl.params.kinds import RAMP, SWITCH, Parameter
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters

_STEP = "    "
_UNPAINTED = (
    "base_texture: None",
    "normal_texture: None",
    "emission_texture: None",
    "paint: default()",
)


def look_functions(looks: Iterable[str]) -> dict[str, str]:
    """The function of `Look` that gives each, by its name."""
    functions: dict[str, str] = {}
    for name in looks:
        functions[name] = function_name(name, functions.values())
    return functions


class Expressions:
    """Each type's `Default` is its first use, and other values name only what differs from that."""

    def __init__(self, looks: Mapping[str, Look], names: Names, images: EmbeddedImages) -> None:
        self._names, self._images = names, images
        self.defaults: dict[type[Parameters], Parameters] = {}
        for owner in SECTIONS:
            uses = (getattr(look, owner.__name__.lower()) for look in looks.values())
            self.defaults[owner] = next(filter(None, uses), None) or owner()
        self.defaults.update(first_uses(looks.values()).items())

    def fields(self, values: Parameters) -> list[str]:
        return [
            f"{name}: {self._value(values, parameter)}"
            for name, parameter in values.parameters.items()
        ] + list(_UNPAINTED if isinstance(values, Material) else ())

    def of(self, values: Parameters) -> str:
        struct, usual = self._names.structs[type(values)], self.fields(self.defaults[type(values)])
        changed = [field for field in self.fields(values) if field not in usual]
        rest = "" if len(changed) == len(usual) else f"{_STEP}..default()\n"
        return f"{struct} {{\n{_items(changed)}{rest}}}" if changed else f"{struct}::default()"

    def optional(self, values: Parameters | None) -> str:
        return f"Some({self.of(values)})" if values else "None"

    def _value(self, values: Parameters, parameter: Parameter) -> str:
        value, kind = getattr(values, parameter.name), parameter.kind
        if parameter.choices:
            return f"{self._names.enum(type(values), parameter)}::{variants(parameter)[value]}"
        if kind is SWITCH:
            return str(value).lower()
        if kind.in_uniform:
            return value_literal(values, parameter)
        if value is None:
            return "None"
        handle = f"embedded::{self._images.constant_for(value, parameter)}"
        return handle if kind is RAMP else f"Some({handle})"


def defaults_module(looks: Mapping[str, Look], names: Names, expressions: Expressions) -> str:
    functions = look_functions(looks)
    is_mixed = len({type(look.material) for look in looks.values()}) > 1
    implementations = (
        fill(
            "default.rs",
            {"STRUCT": names.structs[owner], "FIELDS": ",\n".join(expressions.fields(each)) + ","},
        )
        for owner, each in expressions.defaults.items()
    )
    values = {
        "FIRST": next(iter(functions.values())),
        "COUNT": str(len(looks)),
        "NAMES": ", ".join(map(string_literal, looks)),
        "ARMS": "".join(
            f"{string_literal(name)} => Some(Self::{function}()),\n"
            for name, function in functions.items()
        ),
        "LOOKS": "\n".join(
            _look(name, functions[name], look, expressions, is_mixed)
            for name, look in looks.items()
        ),
        "DEFAULTS": "\n".join(implementations),
    }
    return fill("defaults.rs", values)


def _look(name: str, function: str, look: Look, expressions: Expressions, is_mixed: bool) -> str:
    def override(glob: str, own: Look) -> str:
        parts = (string_literal(glob), expressions.of(own.material))
        return f"Override::new(\n{_items([*parts, expressions.optional(own.outline)])})"

    overrides = _items(override(*each) for each in look.overrides.items())
    fields = (
        f"material: {expressions.of(look.material)}{'.into()' * is_mixed}",
        f"outline: {expressions.optional(look.outline)}",
        f"lines: {expressions.optional(look.lines)}",
        f"overrides: vec![\n{overrides}]" if overrides else "overrides: Vec::new()",
        "smooth_edges: true",
    )
    body = indent(f"Self {{\n{_items(fields)}}}\n", _STEP)
    return f"{doc_comment(f'The look {name!r}.')}pub fn {function}() -> Self {{\n{body}}}\n"


def _items(items: Iterable[str]) -> str:
    return indent("".join(f"{item},\n" for item in items), _STEP)
