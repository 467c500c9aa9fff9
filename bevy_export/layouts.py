"""`src/ink/layouts.rs`: the structs, constants and bindings that Rust and the ink's WGSL share."""

from collections.abc import Iterable, Mapping, Sequence

from bevy_export.linking import Binding, bindings
from bevy_export.rust import doc_comment, number_literal
from bevy_export.template import fill
from wgsl.compose.shader import Shader
from wgsl.compose.structs import Struct

_SPACES = {"uniform": "Uniform", "storage": "Storage", "storage, read_write": "WrittenStorage"}
_SCALARS = {"f": "f32", "u": "u32"}


def layouts_module(
    structs: Iterable[Struct],
    constants: Mapping[str, float],
    offsets: Mapping[str, Sequence[int]],
    programs: Mapping[str, Shader],
) -> str:
    numbers = "".join(
        f"pub const {name}: {'u32' if is_whole else 'f32'} = {number_literal(value, is_whole)};\n"
        for name, value in constants.items()
        for is_whole in [isinstance(value, int)]
    )
    lists = "".join(
        f"pub const {name}: [u64; {len(each)}] = {list(each)};\n" for name, each in offsets.items()
    )
    values = {
        "CONSTANTS": numbers + lists,
        "STRUCTS": "\n".join(map(_struct, structs)),
        "PROGRAMS": "\n".join(_program(*each) for each in programs.items()),
    }
    return fill("layouts.rs", values)


def _struct(struct: Struct) -> str:
    """Its padding is spelt out, so that its bytes are WGSL's."""
    fields, end = [], 0
    for name, member in struct.members.items():
        kind, offset = struct.dtype[name], struct.offset(name)
        fields.append(_padding(end, offset))
        rust = _SCALARS[kind.base.kind]
        for length in reversed(kind.shape):
            rust = f"[{rust}; {length}]"
        doc = "".join(f"    {line}\n" for line in doc_comment(member.doc).splitlines())
        fields.append(f"{doc}    pub {name}: {rust},\n")
        end = offset + kind.itemsize
    return (
        "#[repr(C)]\n#[derive(Clone, Copy, Default, Pod, Zeroable)]\n"
        f"pub struct {struct.name} {{\n{''.join(fields)}{_padding(end, struct.size)}}}\n"
    )


def _padding(start: int, end: int) -> str:
    return f"    pub padding_{start}: [u32; {(end - start) // 4}],\n" if end > start else ""


def _program(name: str, shader: Shader) -> str:
    rows = "".join(
        f'        ({each.group}, {each.number}, "{each.name}", Kind::{_kind(each)}),\n'
        for each in sorted(bindings(shader))
    )
    computes = str("@compute" in shader.text).lower()
    return (
        f'pub static {name.upper()}: Program = Program {{\n    file: "ink/{name}",\n'
        f"    computes: {computes},\n    bindings: &[\n{rows}    ],\n}};\n"
    )


def _kind(binding: Binding) -> str:
    if binding.space:
        return _SPACES[binding.space]
    if binding.type == "sampler":
        return "Sampler"
    if "multisampled" in binding.type:
        return "SceneTexture"
    if binding.type.endswith("<u32>"):
        return "IntegerTexture"
    return "FilteredTexture" if binding.name.endswith("_texture") else "FloatTexture"
