"""`src/materials.rs` and `src/sections.rs`: a Rust struct for each class of parameters."""

from collections.abc import Iterable

from bevy_export.names import SECTIONS, Names, variants
from bevy_export.rust import doc_comment, snake_case, summary_comment
from bevy_export.shaders import binding_count
from bevy_export.template import fill
from wgsl.compose.bindings import bindings_of
from wgsl.models import MToon
from wgsl.params.kinds import SWITCH, Parameter
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters


def shader_stem(struct: str) -> str:
    return snake_case(struct)


def materials_module(names: Names, mains: Iterable[type[Material]]) -> str:
    """`mains` are the models of the looks themselves."""
    main, *others = dict.fromkeys(mains)
    models = [(names.variant(model), struct) for model, struct in names.models.items()]

    def each(line: str) -> str:
        return "".join(line.format(variant=variant, struct=struct) for variant, struct in models)

    values = {
        "REGISTRATIONS": each("app.add_plugins(model::plugin::<{struct}>);\n"),
        "LOOK_MATERIAL": "AnyMaterial" if others else names.models[main],
        "VARIANTS": each("/// A [`{struct}`].\n{variant}({struct}),\n"),
        "MODELS": each("Self::{variant}(material) => material,\n"),
        "BASE_COLORS": each("Self::{variant}(material) => &mut material.base_color,\n"),
        "MATERIALS": "\n".join(_material(model, names) for model in names.models),
    }
    return fill("materials.rs", values)


def sections_module(names: Names) -> str:
    values = {}
    for owner in SECTIONS:
        key = owner.__name__.upper()
        values[f"{key}_FIELDS"] = "".join(
            _field(owner, each, names) for each in owner.parameters.values()
        )
        values[f"{key}_ITEMS"] = _items(owner, names)
    return fill("sections.rs", values)


def _material(model: type[Material], names: Names) -> str:
    struct = names.models[model]
    uniforms = [each for each in model.parameters.values() if each.kind.in_uniform]
    fields, maps = [_field(model, each, names) for each in uniforms], []
    for binding in bindings_of(model):
        attributes = f"#[texture({binding.texture})]\n"
        if binding.sampler:
            attributes += f"#[sampler({binding.sampler})]\n"
            maps.append(f'("{binding.switch}", material.{binding.parameter.name}.is_some()),\n')
        fields.append(_field(model, binding.parameter, names, attributes))
    values = {
        "DOC": summary_comment(model),
        "MATERIAL": struct,
        "VARIANT": names.variant(model),
        "BINDING_COUNT": str(binding_count(model)),
        "FIELDS": "".join(fields),
        "ITEMS": _items(model, names),
        "SHADER": shader_stem(struct),
        "PREPASS_SHADER": f"{shader_stem(struct)}_prepass",
        "MAPS": "".join(maps),
        "TINTS_INK_WHEN_SHADED": str(issubclass(model, MToon)).lower(),
    }
    return fill("material.rs", values)


def _field(
    owner: type[Parameters], parameter: Parameter, names: Names, attributes: str = ""
) -> str:
    kind = "bool" if parameter.kind is SWITCH else parameter.kind.rust_type
    kind = names.enum(owner, parameter) if parameter.choices else kind
    doc = doc_comment(parameter.doc or f"The model's `{parameter.name}`.")
    return f"{doc}{attributes}pub {parameter.name}: {kind},\n"


def _items(owner: type[Parameters], names: Names) -> str:
    """Its enums, and its uniform block."""
    struct = names.structs[owner]
    uniforms = [each for each in owner.parameters.values() if each.kind.in_uniform]
    is_cast = {each.name: each.kind is SWITCH or bool(each.choices) for each in uniforms}
    values = {
        "STRUCT": struct,
        "FIELDS": "".join(f"{each.name}: {each.kind.rust_type},\n" for each in uniforms),
        "VALUES": "".join(
            f"{name}: values.{name}{' as u32' * cast},\n" for name, cast in is_cast.items()
        ),
    }
    enums = (_enum(owner, each, names) for each in uniforms if each.choices)
    return "\n".join([*enums, fill("uniform.rs", values)])


def _enum(owner: type[Parameters], parameter: Parameter, names: Names) -> str:
    enum, named = names.enum(owner, parameter), variants(parameter)
    values = {
        "STRUCT": names.structs[owner],
        "PARAMETER": parameter.name,
        "ENUM": enum,
        "VARIANTS": "".join(
            f"{doc_comment(f'In a look file, {choice!r}.')}{name},\n"
            for choice, name in named.items()
        ),
        "CONSTANTS": "".join(
            f"/// [`{enum}::{name}`], by its name in the shader.\n"
            f"pub const {parameter.constant_for(choice)}: {enum} = {enum}::{name};\n"
            for choice, name in named.items()
        ),
    }
    return fill("enum.rs", values)
