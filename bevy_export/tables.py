"""`src/files/tables.rs`: how a look file's tables set the crate's structs."""

from bevy_export.defaults import Expressions
from bevy_export.names import Names, variants
from bevy_export.rust import string_literal
from bevy_export.template import fill
from wgsl.models import TwoBand
from wgsl.params import kinds
from wgsl.params.effects import OWN_SECTIONS, Lines
from wgsl.params.kinds import Parameter
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.params.repainting import recolor_count

FORMAT_VERSION = 1
"""Of the look files that the crate's loader understands."""

_READERS = {
    kinds.FLOAT.name: "number(value, {limits})",
    kinds.COUNT.name: "count(value, {limits})",
    kinds.SWITCH.name: "switch(value)",
    kinds.CHOICE.name: "choice(value, &[{choices}])",
    kinds.COLOR.name: "color(value)",
    kinds.VECTOR.name: "vector(value)",
    kinds.RAMP.name: "images.ramp(value, {blends}, {is_data})",
    kinds.TEXTURE.name: "images.texture(value, {srgb})",
}


def tables_module(names: Names, expressions: Expressions) -> str:
    # Of two classes with one name in look files, the first that can recolour most counts.
    models = sorted(names.models, key=recolor_count, reverse=True)
    named = {model.model: names.models[model] for model in reversed(models)}
    values = {
        "FORMAT_VERSION": str(FORMAT_VERSION),
        "SECTIONS": ", ".join(map(string_literal, OWN_SECTIONS)),
        "DEFAULT_MODEL": string_literal(TwoBand.model),
        "MODELS": ", ".join(map(string_literal, sorted(named))),
        "NAMED": "".join(
            f"{string_literal(name)} => Some({struct}::plain().into()),\n"
            for name, struct in sorted(named.items())
        ),
        "VARIANTS": "".join(
            f"AnyMaterial::{names.variant(model)}(material) => material,\n"
            for model in names.models
        ),
        "TABLES": "\n".join(
            _table(owner, names, expressions) for owner in (Outline, Lines, *names.models)
        ),
    }
    return fill("tables.rs", values)


def _table(owner: type[Parameters], names: Names, expressions: Expressions) -> str:
    parameters = owner.parameters.values()
    values = {
        "STRUCT": names.structs[owner],
        "PLAIN": expressions.of(owner()),
        "IMAGES": "_" if all(each.kind.in_uniform for each in parameters) else "images",
        "ARMS": "".join(
            f'"{each.name}" => self.{each.name} = {_reader(owner, each, names)}?,\n'
            for each in parameters
        ),
    }
    return fill("table.rs", values)


def _reader(owner: type[Parameters], parameter: Parameter, names: Names) -> str:
    choices = (
        f"({string_literal(choice)}, {names.enum(owner, parameter)}::{variant})"
        for choice, variant in variants(parameter).items()
    )
    return _READERS[parameter.kind.name].format(
        limits="..=".join(repr(float(each)) for each in parameter.limits),
        choices=", ".join(choices),
        blends=str(parameter.filter == "linear").lower(),
        is_data=str(not parameter.srgb).lower(),
        srgb=str(parameter.srgb).lower(),
    )
