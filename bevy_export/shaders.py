"""The materials' shaders: a Bevy host, then the same text that our own renderer compiles."""

from collections.abc import Iterable

from bevy_export.bindless import bindless
from bevy_export.linking import borrowed, linked
from bevy_export.template import template_file
from bevy_export.versions import BevyVersion
from wgsl.compose.bindings import FIRST_BINDING, bindings_of, texture_switches, wgsl_accessors
from wgsl.compose.hooks import check_hooks
from wgsl.compose.shader import Shader, Source, constants, library, material_shader
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.effects import Ground
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters

MATERIAL_GROUP = "#{MATERIAL_BIND_GROUP}"
SOLID_ALPHA = 0.998
"""Where a blended surface is this opaque, it also hides what is behind it."""
TABLE_WIDTH = 2048
"""Of the texture that holds a hull's edges. WebGL2 allows no less."""


def surface_shader(model: type[Material], version: BevyVersion) -> Shader:
    host = (
        *hosts("shaders", "surface", "view", "occlusion", "lights", "ramps"),
        *_of_version(version, "occlusion", "lights", "fog", "sorting"),
        constants(OCCLUDED="occlusion_distance" in model.parameters),
        Source("generated constants", f"const BEVY_SOLID_ALPHA = {SOLID_ALPHA};\n"),
    )
    whole = _material_shader(model, host)
    check_hooks(whole)
    return bindless(linked(whole, "fragment"))


def prepass_shader(model: type[Material]) -> Shader:
    return bindless(linked(_material_shader(model, hosts("shaders", "prepass")), "fragment"))


def ground_shader(version: BevyVersion) -> Shader:
    host = (*hosts("shaders", "ground", "view", "lights"), *_of_version(version, "lights"))
    parameters = Source("generated parameters", wgsl_struct(Ground, "GroundParameters"))
    return linked(Shader((*host, parameters, *library())), "fragment")


def hull_shader(version: BevyVersion) -> Shader:
    host = (
        *hosts("shaders", "hull", "view", "mesh", "paint"),
        *_of_version(version, "morphs", "fog"),
        _switches(Outline),
        constants(BEVY_TABLE_WIDTH=TABLE_WIDTH),
    )
    return linked(strips_shader(host, MATERIAL_GROUP), "vertex", "fragment")


def strips_shader(host: Iterable[Source], group: str) -> Shader:
    """host + strips.wgsl + the outline's generated parameters + lib."""
    declarations = wgsl_struct(Outline, "OutlineParameters") + wgsl_accessors(Outline, group)
    parameters = Source("generated parameters", declarations)
    return Shader((*host, *hosts("shaders", "strips"), parameters, *library()))


def stand_in_shader(material: Material) -> Shader:
    """The surface shader with a host that is plain WGSL, which naga can check."""
    host = (*hosts("shaders", "stand_in"), constants(**dict(texture_switches(material))))
    return material_shader(type(material), host, "3")


def painted_sources() -> tuple[Source, ...]:
    """What decides where a surface has holes."""
    return (
        *hosts("shaders", "painted"),
        borrowed("hosts/mesh.wgsl", "tint_of", "alpha_of"),
        borrowed("passes/color.wgsl", "inside_cut_out", "coverage_of"),
    )


def binding_count(model: type[Material]) -> int:
    """One more than the highest number in its material's bind group."""
    numbers = (each.sampler or each.texture for each in bindings_of(model))
    return max(numbers, default=FIRST_BINDING - 1) + 1


def switches(*names: str) -> Source:
    """Bevy fills these in from the pipeline's key."""
    lines = (f"const {name} = #{{{name}}} == 1;\n" for name in names)
    return Source("generated constants", "".join(lines))


def hosts(folder: str, *names: str) -> tuple[Source, ...]:
    return _sources(f"{folder}/{name}.wgsl" for name in names)


def _of_version(version: BevyVersion, *names: str) -> tuple[Source, ...]:
    return _sources(version.template(f"{name}.wgsl") for name in names)


def _sources(paths: Iterable[str]) -> tuple[Source, ...]:
    return tuple(
        Source(f"bevy_export/templates/{path}", template_file(path).read_text(encoding="utf-8"))
        for path in paths
    )


def _material_shader(model: type[Material], own: Iterable[Source]) -> Shader:
    host = (
        *own,
        *hosts("shaders", "material", "mesh", "paint", "varyings"),
        *painted_sources(),
        _switches(model),
        constants(BEVY_BINDING_COUNT=binding_count(model)),
    )
    return material_shader(model, host, MATERIAL_GROUP)


def _switches(owner: type[Parameters]) -> Source:
    return switches(*(binding.switch for binding in bindings_of(owner) if binding.sampler))
