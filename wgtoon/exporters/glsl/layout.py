"""The inputs of the exported GLSL, read from the WGSL that it was translated from."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Any

from wgsl.compose.bindings import bindings_of
from wgsl.compose.shader import Shader
from wgsl.params.material import Material

MOST_SUNS = 8

_RESOURCE = re.compile(r"@group\((\d+)\) @binding\((\d+)\) var(<uniform>)? (\w+): (\w+)")
_MEMBER = re.compile(r"(?m)^ *(?:@location\((\d+)\) )?(\w+): (.+),$")
# GLSL's name, alignment and size. For these types std140 and WGSL agree.
_TYPES = {
    "f32": ("float", 4, 4),
    "u32": ("uint", 4, 4),
    "vec2f": ("vec2", 8, 8),
    "vec3f": ("vec3", 16, 12),
    "vec4f": ("vec4", 16, 16),
    "mat4x4f": ("mat4", 16, 64),
    "array<vec4f, MOST_SUNS>": (f"vec4[{MOST_SUNS}]", 16, 16 * MOST_SUNS),
}


def glsl_names(shader: Shader) -> dict[str, str]:
    """From patterns for naga's names, which differ by stage, to readable ones that do not."""
    names = {}
    for group, binding, is_block, name, struct in _RESOURCE.findall(shader.text):
        names[f"_group_{group}_binding_{binding}_[vf]s"] = f"u_{name}"
        if is_block:
            names[rf"{struct}_block_\d+(Vertex|Fragment)"] = _block_name(name)
    for location, name, _ in _members(shader, "Vertex"):
        names[f"_p2vs_location{location}"] = f"a_{name}"
    return names


def describe(shader: Shader, material: Material) -> dict[str, Any]:
    """The content of layout.json."""
    blocks = {
        _block_name(name): _block(shader, struct)
        for _, _, is_block, name, struct in _RESOURCE.findall(shader.text)
        if is_block
    }
    for name, member in blocks[_block_name("material")]["members"].items():
        parameter = material.parameters[name]
        member["value"] = list(parameter.kind.scalars(getattr(material, name), parameter))
        if parameter.choices:
            member["choices"] = parameter.choices
    attributes = {
        f"a_{name}": {"location": int(location), "type": _TYPES[kind][0]}
        for location, name, kind in _members(shader, "Vertex")
    }
    textures = {"u_base_texture": {"format": "SRGB8_ALPHA8"}, **dict(_textures(material))}
    return {"attributes": attributes, "blocks": blocks, "textures": textures}


def _block_name(variable: str) -> str:
    return f"{variable.title()}Block"


def _members(shader: Shader, struct: str) -> list[tuple[str, str, str]]:
    return _MEMBER.findall(shader.text.partition(f"struct {struct} {{\n")[2].partition("\n}")[0])


def _block(shader: Shader, struct: str) -> dict[str, Any]:
    members, offset = {}, 0
    for _, name, kind in _members(shader, struct):
        glsl_type, alignment, size = _TYPES[kind]
        offset += -offset % alignment
        members[name] = {"type": glsl_type, "offset": offset}
        offset += size
    return {"size": offset + -offset % 16, "members": members}


def _textures(material: Material) -> Iterator[tuple[str, dict[str, Any]]]:
    for parameter, _, sampler in bindings_of(type(material)):
        name, value = parameter.name, getattr(material, parameter.name)
        if not sampler:
            size = value.table.shape[1::-1]
            yield f"u_{name}_table", {"format": "RGBA32F", "file": f"{name}.f32", "size": size}
        elif value is not None:
            image = {"format": "SRGB8_ALPHA8" if parameter.srgb else "RGBA8", "file": f"{name}.png"}
            yield f"u_{name}_texture", image | dataclasses.asdict(value.sampling)
