"""The crate's shaders: a Bevy host, then the same text that our own renderer compiles."""

from collections.abc import Iterable

from bevy_export.template import template_file
from bevy_export.versions import BevyVersion
from wgsl.compose.bindings import bindings_of, texture_switches, wgsl_accessors
from wgsl.compose.shader import Shader, Source, constants, library, material_shader
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters

_GROUP = "#{MATERIAL_BIND_GROUP}"


def surface_shader(model: type[Material], version: BevyVersion) -> Shader:
    host = (
        *_hosts("shaders", "surface", "view", "mesh", "paint", "varyings", "occlusion", "lights"),
        *_hosts(version.name, "occlusion", "lights", "fog"),
        _switches(model),
        constants(OCCLUDED="occlusion_distance" in model.parameters),
    )
    return material_shader(model, host, _GROUP)


def outline_shader(version: BevyVersion) -> Shader:
    host = (
        *_hosts("shaders", "outline", "view", "mesh", "paint"),
        *_hosts(version.name, "morphs", "fog"),
        _switches(Outline),
    )
    return strips_shader(host, _GROUP)


def strips_shader(host: Iterable[Source], group: str) -> Shader:
    """host + strips.wgsl + the outline's generated parameters + lib."""
    declarations = wgsl_struct(Outline, "OutlineParameters") + wgsl_accessors(Outline, group)
    parameters = Source("generated parameters", declarations)
    return Shader((*host, *_hosts("shaders", "strips"), parameters, *library()))


def prepass_shader() -> Shader:
    return Shader(_hosts("shaders", "prepass", "mesh", "paint", "varyings"))


def stand_in_shader(material: Material) -> Shader:
    """The surface shader with a host that is plain WGSL, which naga can check."""
    host = (*_hosts("shaders", "stand_in"), constants(**dict(texture_switches(material))))
    return material_shader(type(material), host, "3")


def _switches(owner: type[Parameters]) -> Source:
    """Bevy's shader composer fills these in from the pipeline's key."""
    names = [binding.switch for binding in bindings_of(owner) if binding.sampler]
    return Source(
        "generated constants", "".join(f"const {name} = #{{{name}}};\n" for name in names)
    )


def _hosts(folder: str, *names: str) -> tuple[Source, ...]:
    paths = (f"{folder}/{name}.wgsl" for name in names)
    return tuple(
        Source(f"bevy_export/templates/{path}", template_file(path).read_text(encoding="utf-8"))
        for path in paths
    )
