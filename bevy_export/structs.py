"""`src/materials.rs`: a Rust struct per parameter class."""

import inspect
from collections.abc import Mapping

from bevy_export.rust import doc_comment, snake_case
from bevy_export.template import fill
from wgsl.compose.bindings import bindings_of
from wgsl.params.kinds import SWITCH, Parameter
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters

_RUSTFMT_CALL_WIDTH = 60


def shader_file(struct: str) -> str:
    return f"{snake_case(struct)}.wgsl"


def materials_module(structs: Mapping[type[Material], str]) -> str:
    registrations = (
        f'embedded_asset!(app, "shaders/{shader_file(struct)}");\n'
        f"app.add_plugins(restyle::model::<{struct}>);\n"
        for struct in structs.values()
    )
    uniforms = [each for each in Outline.parameters.values() if each.kind.in_uniform]
    values = {
        "REGISTRATIONS": "".join(registrations),
        "MATERIALS": "\n".join(_material(*each) for each in structs.items()),
        "OUTLINE_FIELDS": "".join(_field(each) for each in Outline.parameters.values()),
        "OUTLINE_CHOICES": _choices(Outline, "Outline"),
        "UNIFORM_FIELDS": "".join(f"{each.name}: {each.kind.rust_type},\n" for each in uniforms),
        "UNIFORM_VALUES": "".join(f"{each.name}: outline.{each.name},\n" for each in uniforms),
    }
    return fill("crate/src/materials.rs", values)


def _material(model: type[Material], struct: str) -> str:
    uniforms = [each for each in model.parameters.values() if each.kind.in_uniform]
    fields = [_field(each, "#[uniform(0)]\n") for each in uniforms]
    switches = []
    for binding in bindings_of(model):
        name = binding.parameter.name
        if binding.sampler:
            attributes = f"#[texture({binding.texture})]\n#[sampler({binding.sampler})]\n"
            switches.append(_pair(f'"{binding.switch}"', f"material.{name}.is_some()"))
        else:
            attributes = f"#[texture({binding.texture}, filterable = false)]\n"
        fields.append(_field(binding.parameter, attributes))
    values = {
        "DOC": doc_comment((inspect.getdoc(model) or "").split("\n\n")[0]),
        "MATERIAL": struct,
        "FIELDS": "".join(fields),
        "CHOICES": _choices(model, struct),
        "SHADER": shader_file(struct),
        "SWITCHES": "".join(switches),
    }
    return fill("material.rs", values)


def _pair(first: str, second: str) -> str:
    """An item of a list, laid out as rustfmt would."""
    if len(f"{first}, {second}") <= _RUSTFMT_CALL_WIDTH:
        return f"({first}, {second}),\n"
    return f"(\n    {first},\n    {second},\n),\n"


def _field(parameter: Parameter, attributes: str = "") -> str:
    doc = parameter.doc
    if parameter.kind is SWITCH:
        doc += " 1 is on and 0 is off."
    elif parameter.choices:
        doc += f" One of the `{parameter.name.upper()}_*` constants."
    return f"{doc_comment(doc)}{attributes}pub {parameter.name}: {parameter.kind.rust_type},\n"


def _choices(owner: type[Parameters], struct: str) -> str:
    constants = "".join(
        f"    /// A value of `{parameter.name}`.\n"
        f"    pub const {parameter.constant_for(choice)}: u32 = {index};\n"
        for parameter in owner.parameters.values()
        for index, choice in enumerate(parameter.choices)
    )
    return constants and f"\nimpl {struct} {{\n{constants}}}\n"
