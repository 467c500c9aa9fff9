"""Joins each of the renderer's shaders from its files and its switches."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from wgsl.compose.bindings import Placements, placed_uv, wgsl_accessors
from wgsl.compose.shader import Shader, Source, constants, library, packaged
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.parameters import Parameters
from wgtoon.renderer.layouts import (
    HEAD,
    INSTANCE,
    LIGHTS,
    PAINT,
    SHELL_FIELDS,
    STYLE,
    VIEW,
)
from wgtoon.renderer.projection import axes_along
from wgtoon.scene.lights import Sun

DEFAULT_SUN = Sun().direction
"""Most scenes have it, and a software driver is slow to read a uniform."""
_SUN_AXES = tuple(axes_along(np.array(DEFAULT_SUN)).T.ravel().tolist())
_SUN_SOURCE = Source(
    "generated sun",
    f"const DEFAULT_SUN = vec3f{DEFAULT_SUN};\nconst DEFAULT_SUN_AXES = mat3x3f{_SUN_AXES};\n",
)

BLOCK_SIDE = 16
"""In texels. Ink and transparency skip untouched blocks.

One word has a bit for each of a block's rows and columns, so it cannot be larger.
"""

Switches: TypeAlias = tuple[tuple[str, bool | int], ...]
Sources: TypeAlias = tuple[Source, ...]


class Lighting(NamedTuple):
    """What a shader must know of the lights when it is compiled."""

    kinds: tuple[int, ...] = (0,)
    casts: tuple[int, ...] = (0,)
    two_sun_views: bool = False
    key_is_white: bool = False
    key_is_default_sun: bool = False
    has_ambient: bool = False
    has_faded_casters: bool = False


def files(folder: str, names: str) -> Sources:
    """Packaged WGSL files, given by their names with spaces between."""
    return tuple(packaged(f"{folder}/{name}.wgsl") for name in names.split())


def joined(*sources: Source, encodes_srgb: bool = False) -> Shader:
    """A shader that has the view's bind group and the library."""
    return Shader((*view_sources(), constants(ENCODES_SRGB=encodes_srgb), *sources, *library()))


def prefixed(prefix: str, values: Mapping[str, int]) -> Source:
    return constants(**{f"{prefix}_{name}": value for name, value in values.items()})


def mark_sources() -> Sources:
    return (*files("hosts", "marks"), prefixed("SHELL", SHELL_FIELDS))


def view_sources() -> Sources:
    return (*files("hosts", "view srgb"), VIEW.source, LIGHTS.source, INSTANCE.source)


def paint_sources() -> Sources:
    return (*files("hosts", "paint"), PAINT.source, STYLE.source)


def character_sources() -> Sources:
    return (*files("hosts", "character"), HEAD.source)


def placement_source(placements: Placements, *names: str) -> Source:
    """A function `NAME_uv` for each texture: its place at the surface's `uv`, or else `own`."""
    functions = (
        f"fn {name}_uv(uv: Uv, own: Uv) -> Uv {{ return {placed_uv(placements, name, 'own')}; }}\n"
        for name in names
    )
    return Source("generated placements", "".join(functions))


def light_sources(lighting: Lighting) -> Sources:
    switches = constants(
        LAMP_COUNT=len(lighting.kinds),
        LAMP_KINDS=lighting.kinds,
        LAMP_CASTS=lighting.casts,
        TWO_SUN_VIEWS=lighting.two_sun_views,
        HAS_AMBIENT=lighting.has_ambient,
        HAS_FADED_CASTERS=lighting.has_faded_casters,
        KEY_IS_WHITE=lighting.key_is_white,
        KEY_IS_DEFAULT_SUN=lighting.key_is_default_sun,
    )
    return (*files("hosts", "lights"), switches, _SUN_SOURCE)


def parameter_source(owner: type[Parameters], struct_name: str) -> Source:
    """A class's parameters as a struct, with the accessors of its ramps and textures in group 1."""
    # WGSL has no empty structs, though an effect may have no parameters.
    struct = wgsl_struct(owner, struct_name).replace("{\n}", "{\n    unused: f32,\n}")
    text = struct + wgsl_accessors(owner, "1")
    return Source("generated parameters", text)
