"""Joins each of the renderer's shaders from its files and its switches."""

from typing import NamedTuple

from wgsl.compose.bindings import wgsl_accessors
from wgsl.compose.shader import Shader, Source, constants, library, material_shader, packaged
from wgsl.compose.specialise import Fixed, material_loader
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.effects import Ground
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgtoon.core import limits
from wgtoon.renderer.target import Target
from wgtoon.scene.lights import Sun

DEFAULT_SUN = Sun().direction
"""Most scenes have it, and a software driver is slow to read a uniform."""
STROKES_PER_GROUP = 32
MOST_SHADOW_VIEWS = 6 * limits.LIGHTS

Switches = tuple[tuple[str, bool | int], ...]


class Lighting(NamedTuple):
    """What a shader must know of the lights when it is compiled."""

    kinds: tuple[int, ...] = (0,)
    casts: tuple[int, ...] = (0,)
    two_sun_views: bool = False
    key_is_white: bool = False
    key_is_default_sun: bool = False


def surface(
    model: type[Material],
    mapped: bool,
    switches: Switches,
    fixed: Fixed,
    lighting: Lighting,
    target: Target,
) -> Shader:
    vertices = "mesh_mapped" if mapped else "mesh_bare"
    host = (
        *_frame(),
        *_lights(lighting),
        *_files("hosts", "paint", "mesh", vertices),
        constants(**target.switches, **dict(switches)),
        material_loader(fixed),
    )
    return material_shader(model, host, "1")


def ink(switches: Switches, target: Target) -> Shader:
    accessors = Source("generated parameters", wgsl_accessors(Outline, "1"))
    switched = constants(**target.switches, **dict(switches))
    return _strokes(*_files("hosts", "paint", "ink"), accessors, switched)


def contours() -> Shader:
    return _strokes(*_files("hosts", "contours"))


def ground(lighting: Lighting, target: Target) -> Shader:
    own = (*_files("hosts", "ground"), _struct(Ground), constants(**target.switches))
    return Shader((*_frame(), *_lights(lighting), *own, *library()))


def pose(mapped: bool) -> Shader:
    return Shader((*_files("passes", "pose"), constants(MAPPED=mapped), *library()))


def screen(files: str, parameters: type[Parameters] | None, switches: Switches) -> Shader:
    generated = (constants(**dict(switches)), *([_struct(parameters)] if parameters else []))
    return Shader((*_frame(), *_files("passes", "screen", *files.split()), *generated, *library()))


def _files(folder: str, *names: str) -> tuple[Source, ...]:
    return tuple(packaged(f"{folder}/{name}.wgsl") for name in names)


def _struct(owner: type[Parameters]) -> Source:
    return Source("generated parameters", wgsl_struct(owner, f"{owner.__name__}Parameters"))


def _frame() -> tuple[Source, ...]:
    sizes = constants(MOST_LAMPS=limits.LIGHTS, MOST_SHADOW_VIEWS=MOST_SHADOW_VIEWS)
    return (*_files("hosts", "frame", "srgb"), sizes)


def _lights(lighting: Lighting) -> tuple[Source, ...]:
    switches = constants(
        LAMP_COUNT=len(lighting.kinds),
        LAMP_KINDS=lighting.kinds,
        LAMP_CASTS=lighting.casts,
        TWO_SUN_VIEWS=lighting.two_sun_views,
        KEY_IS_WHITE=lighting.key_is_white,
        KEY_IS_DEFAULT_SUN=lighting.key_is_default_sun,
    )
    sun = Source("generated sun", f"const DEFAULT_SUN = vec3f{DEFAULT_SUN};\n")
    return (*_files("hosts", "lights"), switches, sun)


def _strokes(*sources: Source) -> Shader:
    shared = (constants(STROKES_PER_GROUP=STROKES_PER_GROUP), _struct(Outline))
    return Shader((*_frame(), *_files("hosts", "strokes"), *sources, *shared, *library()))
