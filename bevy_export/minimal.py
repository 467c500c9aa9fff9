"""A material as two files: a Rust struct, and one shader for the game's `assets`."""

import re

from bevy_export.linking import linked, name_of, rewritten, without_repeats
from bevy_export.rust import doc_comment, material_name, snake_case, summary_comment, value_literal
from bevy_export.shaders import MATERIAL_GROUP, hosts
from bevy_export.template import fill
from bevy_export.versions import BevyVersion
from wgsl.compose.bindings import bindings_of
from wgsl.compose.prune import Declaration, without_comments
from wgsl.compose.shader import Shader, Source, material_shader
from wgsl.params.kinds import SWITCH, Parameter
from wgsl.params.material import Material
from wgsl.support.errors import InvalidValueError

_MEMBER = re.compile(r"(?m)^(?: +///.*\n)* +(\w+): .*\n")


def struct_name(material: Material) -> str:
    return material_name(type(material).__name__, ["StandardMaterial"])


def minimal_files(material: Material, version: BevyVersion) -> dict[str, str]:
    struct = struct_name(material)
    shader = f"shaders/{snake_case(struct)}.{version.shader_suffix}"
    uniforms = [each for each in material.parameters.values() if each.kind.in_uniform]
    values = {
        "BEVY": version.name,
        "MATERIAL": struct,
        "DOC": summary_comment(type(material)),
        "FIELDS": "".join(map(_field, uniforms)),
        "VALUES": "".join(f"{each.name}: {value_literal(material, each)},\n" for each in uniforms),
        "SHADER": shader,
    }
    return {
        f"src/{snake_case(struct)}.rs": fill("minimal/material.rs", values),
        f"assets/{shader}": version.in_dialect(_shader(material).text),
    }


def checkable_shader(material: Material) -> Shader:
    """The same lines, with Bevy's directives and imports made plain WGSL."""

    def plain(text: str) -> str:
        text = re.sub(r"(?m)^#[a-z].*", "", text).replace(MATERIAL_GROUP, "3")
        return re.sub(r"\b(bevy_io|bevy_view)::", r"\1_", text)

    sources = (Source(each.name, plain(each.text)) for each in _whole_shader(material).sources)
    return Shader((*sources, *hosts("minimal", "stand_in")))


def _shader(material: Material) -> Shader:
    """The members of `Surface` that nothing names are left out, with the types that they need."""
    shader = linked(_whole_shader(material), "fragment")
    code = without_comments(shader.text)
    named = set(re.findall(r"\.(\w+)", code))

    def trimmed(each: Declaration) -> str:
        if name_of(each) != "Surface" or "Surface(" in code:
            return each.text
        return _MEMBER.sub(lambda member: member[0] * (member[1] in named), each.text)

    return linked(Shader(tuple(rewritten(each, trimmed) for each in shader.sources)), "fragment")


def _whole_shader(material: Material) -> Shader:
    """A texture that the look does not use reads as its constant, and needs no binding."""
    absent = ""
    for binding in bindings_of(type(material)):
        name = binding.parameter.name
        if getattr(material, name) is not None:
            raise InvalidValueError(
                f"{type(material).__name__}'s {name} is an image, which two files cannot hold. "
                "Export it as a crate, without --minimal (minimal=True)."
            )
        color = tuple(map(float, binding.parameter.absent))
        absent += f"const {binding.switch} = false;\n"
        absent += f"fn {name}_at(uv: Uv) -> vec4f {{ return vec4f{color}; }}\n"
    host = (*hosts("minimal", "host"), Source("generated textures", absent))
    return without_repeats(material_shader(type(material), host, MATERIAL_GROUP))


def _field(parameter: Parameter) -> str:
    doc = parameter.doc
    if parameter.kind is SWITCH:
        doc += " 1 is on and 0 is off."
    elif parameter.choices:
        doc += f" {', '.join(f'{at} is {each}' for at, each in enumerate(parameter.choices))}."
    return f"{doc_comment(doc)}#[uniform(0)]\npub {parameter.name}: {parameter.kind.rust_type},\n"
