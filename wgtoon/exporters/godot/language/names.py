"""The names that Godot's shading language keeps for itself."""

import re
from collections.abc import Container

_KEYWORDS = """
    bool break case const continue default discard do else false flat float for global
    group_uniforms highp if in inout instance instance_index int lowp mediump out render_mode
    return shader_type smooth source_color stencil_mode struct switch true uint uniform varying
    void while color_conversion_disabled repeat_disable repeat_enable
"""
_FUNCTIONS = """
    abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross degrees determinant
    distance dot equal exp exp2 faceforward floor fma fract fragment frexp fwidth inverse
    inversesqrt ldexp length light log log2 max min mix mod modf normalize not pow radians reflect
    refract round sign sin sinh smoothstep sqrt step tan tanh texture transpose trunc vertex
"""
_RESERVED = frozenset(f"{_KEYWORDS} {_FUNCTIONS}".split())
# Types, hints, and the built-in variables, which are all in upper case.
_RESERVED_FORM = re.compile(
    r"[biu]?vec\d|mat\d|hint_\w*[a-z]|filter_(near|line)\w*[a-z]|[A-Z]([A-Z\d_]*[A-Z\d])?"
)


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with as many "_" after it as it takes to be neither Godot's nor taken."""
    while name in _RESERVED or _RESERVED_FORM.fullmatch(name) or name in taken:
        name += "_"
    return name
