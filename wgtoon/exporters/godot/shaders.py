"""The addon's shaders: a host in Godot's language, round formulas translated from WGSL."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from bevy_export.shaders import strips_shader
from bevy_export.template import fill_text
from wgsl.compose.bindings import texture_switches
from wgsl.compose.prune import without_comments
from wgsl.compose.shader import Shader, Source, constants, material_shader
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters
from wgsl.params.textures import Sampling
from wgsl.support.errors import ShaderError
from wgtoon.exporters.godot.language.translation import ENTRY_POINT, Host, translate
from wgtoon.exporters.godot.uniforms import Uniforms

_SIGNATURE = re.compile(r"\bfn (\w+)\(([^)]*)\)")
_STRUCT = re.compile(r"\bstruct (\w+)")
_READER = re.compile(r"godot_read_(\w+)")
_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_HOSTS_TEXTURE = re.compile(r"\bvar (\w+): texture")


class GodotShader(NamedTuple):
    code: str
    uniforms: Uniforms
    wgsl: Shader
    """What its formulas were translated from."""


def template(name: str) -> str:
    return (files("wgtoon.exporters.godot") / "templates" / name).read_text(encoding="utf-8")


def godot_shader(values: Parameters) -> GodotShader:
    """For a material or an outline. Most values of one class give the same code."""
    try:
        switches = "".join(f"var<private> {name}: bool;\n" for name, _ in texture_switches(values))
        return _shader(values, Source("generated switches", switches))
    except ShaderError:
        # The model may need to know at compile time whether it has a texture.
        return _shader(values, constants(**dict(texture_switches(values))))


def _shader(values: Parameters, switches: Source) -> GodotShader:
    join: Callable[[Iterable[Source], str], Shader]
    if isinstance(values, Material):
        kind, join = "surface", partial(material_shader, type(values))
        defines = "#define BLENDED\n" * (values.base_rgba[3] < 1)
    else:
        kind, join, defines = "outline", strips_shader, ""
    hosts = (*(Source(name, template(name)) for name in (f"{kind}.wgsl", "common.wgsl")), switches)
    wgsl = join(hosts, "1")
    outer = template(f"{kind}.gdshader")
    common, reader = template("common.gdshaderinc"), template("color_texture.gdshaderinc")

    words = set(_NAME.findall(without_comments(outer + common + reader)))
    calls = _functions_called(wgsl, without_comments(outer))
    wgsl = join((*hosts, _entry_point(calls)), "1")
    uniforms = Uniforms(type(values), words)
    filters = dict.fromkeys(_READER.findall(outer), "PAINT_FILTER")
    for parameter in (each.parameter for each in uniforms.switches if each.parameter.srgb):
        texture = getattr(values, parameter.name)
        sampling = texture.sampling if texture else Sampling()
        number = (sampling.magnify == "linear") + 2 * bool(sampling.mipmaps)
        filters[uniforms.names[parameter.name]] = str(number)
    switched = {each.switch: name for each, name in uniforms.switches.items()}
    host = Host(
        calls=calls,
        names={*words, *uniforms.names.values(), *switched.values()}
        - {*calls, *_STRUCT.findall(wgsl.text)},
        members=uniforms.members,
        variables={name: name for name in _HOSTS_TEXTURE.findall(Shader(hosts).text)}
        | uniforms.textures
        | ({} if "const" in switches.text else switched),
        readers={name: f"godot_read_{name}" for name in filters},
    )
    pieces = {
        "DEFINES": defines,
        "PARAMETERS": "".join(uniforms.declarations(values, _defaults(values))),
        "COMMON": common,
        "READERS": "\n".join(map(_reader, filters, filters.values())),
        "FORMULAS": translate(wgsl, host),
    }
    return GodotShader(fill_text(outer, pieces), uniforms, wgsl)


def _reader(texture: str, filter: str) -> str:
    """Godot lets a function take only textures that are sampled alike, so each has its own."""
    values = {"READER": f"godot_read_{texture}", "TEXTURE": texture, "FILTER": filter}
    return fill_text(template("color_texture.gdshaderinc"), values)


def _functions_called(wgsl: Shader, host: str) -> dict[str, list[str]]:
    """The types of the parameters of each function of the WGSL that the host calls."""
    called = set(re.findall(r"\b(\w+)\(", host)) - set(re.findall(r"\bvoid (\w+)", host))
    return {
        name: re.findall(r": (\w+)", parameters)
        for name, parameters in _SIGNATURE.findall(without_comments(wgsl.text))
        if name in called
    }


def _entry_point(calls: dict[str, list[str]]) -> Source:
    lines = (
        f"_ = {name}({', '.join(f'{each}()' for each in types)});" for name, types in calls.items()
    )
    return Source("generated entry point", f"@fragment fn {ENTRY_POINT}() {{ {' '.join(lines)} }}")


def _defaults(values: Parameters) -> Parameters:
    """What the inspector's revert button goes back to. A model need not have defaults."""
    try:
        return type(values)()
    except TypeError:
        return values
