"""Lets a material's shader read its textures from Bevy's shared arrays, where there are any."""

import re

from bevy_export.linking import binding_of, bindings, rewritten
from wgsl.compose.prune import Declaration
from wgsl.compose.shader import Shader

_ARRAYS = {
    "texture_2d<f32>": "bevy_bindless::bindless_textures_2d",
    "sampler": "bevy_bindless::bindless_samplers_filtering",
}


def bindless(shader: Shader) -> Shader:
    """Each function that names a texture gets a twin for BINDLESS, which looks it up instead."""
    lookups = {
        each.name: f"{_ARRAYS[each.type]}[bevy_place({each.number}u)]"
        for each in bindings(shader)
        if each.type in _ARRAYS
    }

    def look_up(match: re.Match[str]) -> str:
        return lookups.get(match[0], match[0])

    def twinned(each: Declaration) -> str:
        text = each.text.strip("\n")
        gap = each.text[: each.text.index(text)]
        if binding := binding_of(each):
            is_shared = binding.name in lookups
            return f"{gap}#ifndef BINDLESS\n{text}\n#endif\n" if is_shared else each.text
        if not each.uses & lookups.keys():
            return each.text
        twin = re.sub(r"(?<![\w.])\w+", look_up, text)
        return f"{gap}#ifdef BINDLESS\n{twin}\n#else\n{text}\n#endif\n"

    sources = (rewritten(source, twinned) for source in shader.sources)
    merged = "#endif\n#ifndef BINDLESS\n"
    return Shader(
        tuple(type(each)(each.name, re.sub(f"(?<=;\n){merged}", "", each.text)) for each in sources)
    )
