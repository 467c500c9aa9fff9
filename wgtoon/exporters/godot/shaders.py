"""The addon's shaders: a host in Godot's language, round formulas translated from WGSL.

Each has two templates. `NAME.gdshader` is the code that Godot enters, and `NAME.wgsl` is the part
of the host that is translated along with the model. The first may call any function of the second,
or of the library, by name.
"""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from bevy_export.shaders import strips_shader
from bevy_export.template import fill_text
from wgsl.compose.bindings import texture_switches
from wgsl.compose.prune import without_comments
from wgsl.compose.shader import Shader, Source, constants, material_shader
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters
from wgsl.params.textures import Sampling, Texture
from wgsl.support.errors import ShaderError
from wgtoon.exporters.godot.language.translation import ENTRY_POINT, Host, translate
from wgtoon.exporters.godot.uniforms import Uniforms

_SIGNATURE = re.compile(r"\bfn (\w+)\(([^)]*)\)")
_STRUCT = re.compile(r"\bstruct (\w+)")
_TEXTURE = re.compile(r"\bvar (\w+): texture")
_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_READER = "godot_read_"


class GodotShader(NamedTuple):
    code: str
    uniforms: Uniforms
    wgsl: Shader
    """What its formulas were translated from."""


def template(name: str) -> str:
    return (files("wgtoon.exporters.godot") / "templates" / name).read_text(encoding="utf-8")


class Translations:
    """Translates once for all the values that need the same shader."""

    def __init__(self) -> None:
        self._made: dict[object, GodotShader] = {}

    def shader_for(self, values: Parameters) -> GodotShader:
        given = (getattr(values, name) for name in values.parameters)
        textures = tuple(each.sampling if isinstance(each, Texture) else None for each in given)
        if (key := (type(values), textures, _is_see_through(values))) not in self._made:
            self._made[key] = godot_shader(values)
        return self._made[key]


def godot_shader(values: Parameters) -> GodotShader:
    """For a material or an outline."""
    try:
        return _shader(values, fixed_switches=False)
    except ShaderError:
        # The model may need to know at compile time whether it has a texture.
        return _shader(values, fixed_switches=True)


def _shader(values: Parameters, fixed_switches: bool) -> GodotShader:
    kind = "surface" if isinstance(values, Material) else "outline"
    outer, common = template(f"{kind}.gdshader"), template("common.gdshaderinc")
    reader = template("color_texture.gdshaderinc")
    inner = [Source(name, template(name)) for name in (f"{kind}.wgsl", "common.wgsl")]
    words = set(_NAME.findall(without_comments(outer + common + reader)))
    uniforms = Uniforms(type(values), words)

    textures = _TEXTURE.findall(Shader(tuple(inner)).text)
    variables = {name: name for name in textures} | uniforms.textures
    if fixed_switches:
        inner.append(constants(**dict(texture_switches(values))))
    else:
        variables |= {each.switch: name for each, name in uniforms.switches.items()}
        switches = (f"var<private> {each.switch}: bool;\n" for each in uniforms.switches)
        inner.append(Source("generated switches", "".join(switches)))
    # The model is left out here, so that none of its names is taken for one that the host means.
    ours = without_comments(strips_shader(inner, "1").text)
    calls = _functions_called(ours, without_comments(outer))
    wgsl = _joined(values, [*inner, _entry_point(calls)])

    filters = dict.fromkeys(re.findall(rf"{_READER}(\w+)", outer), "PAINT_FILTER")
    filters |= _color_filters(values, uniforms)
    taken = {*words, *uniforms.names.values(), *uniforms.switches.values()}
    readers = {name: _READER + name for name in filters}
    host = Host(
        calls, taken - {*calls, *_STRUCT.findall(ours)}, uniforms.members, variables, readers
    )
    pieces = {
        "DEFINES": "#define BLENDED" if _is_see_through(values) else "",
        "PARAMETERS": "".join(uniforms.declarations(values, _defaults(values))),
        "COMMON": common,
        # Godot lets one function take only textures that are sampled alike, so each has its own.
        "READERS": "\n".join(_reader(reader, *each) for each in filters.items()),
        "FORMULAS": translate(wgsl, host),
    }
    return GodotShader(fill_text(outer, pieces), uniforms, wgsl)


def _is_see_through(values: Parameters) -> bool:
    return isinstance(values, Material) and values.base_rgba[3] < 1


def _joined(values: Parameters, host: Sequence[Source]) -> Shader:
    if isinstance(values, Material):
        return material_shader(type(values), host, "1")
    return strips_shader(host, "1")


def _reader(text: str, texture: str, filter: str) -> str:
    holes = "PAINT_HOLES" if texture == "paint_texture" else "0"
    values = {"READER": _READER + texture, "TEXTURE": texture, "FILTER": filter, "HOLES": holes}
    return fill_text(text, values)


def _color_filters(values: Parameters, uniforms: Uniforms) -> dict[str, str]:
    """For each texture that holds colours, Godot's number for its filter."""
    filters = {}
    for parameter in (each.parameter for each in uniforms.switches if each.parameter.srgb):
        texture = getattr(values, parameter.name)
        sampling = texture.sampling if texture else Sampling()
        number = (sampling.magnify == "linear") + 2 * bool(sampling.mipmaps)
        filters[uniforms.names[parameter.name]] = str(number)
    return filters


def _functions_called(wgsl: str, host: str) -> dict[str, list[str]]:
    """Each function of the WGSL that the host calls, with the types of its parameters."""
    called = set(re.findall(r"\b(\w+)\(", host))
    signatures = _SIGNATURE.findall(wgsl)
    return {name: re.findall(r": (\w+)", listed) for name, listed in signatures if name in called}


def _entry_point(calls: Mapping[str, Sequence[str]]) -> Source:
    """naga translates only what an entry point reaches, so this makes each call with zeros."""
    zeros = {name: ", ".join(f"{each}()" for each in types) for name, types in calls.items()}
    body = " ".join(f"_ = {name}({arguments});" for name, arguments in zeros.items())
    return Source("generated entry point", f"@fragment fn {ENTRY_POINT}() {{ {body} }}")


def _defaults(values: Parameters) -> Parameters:
    """What the inspector's revert button goes back to. A model need not have defaults."""
    try:
        return type(values)()
    except TypeError:
        return values
