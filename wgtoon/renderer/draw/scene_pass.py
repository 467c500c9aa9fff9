"""The ways in which a pass can draw the scene's surfaces."""

from typing import NamedTuple

from wgtoon.renderer.gpu import formats


class ScenePass(NamedTuple):
    shader: str
    """The files in wgsl/passes that hold its fragment entry points."""
    format: str | None
    """None draws depth alone."""
    shades: bool = False
    """Whether it runs the look's material."""
    lit: bool = False
    """Whether that material sees shadows and occlusion."""
    normal_maps: bool = False
    blends: bool = False
    """Whether it draws see-through surfaces as such."""
    solid_alpha: float = 0.5
    """Where a see-through surface has this much alpha, it counts as solid."""
    cull: str | None = None
    """The faces that it drops. None follows each material's sidedness."""
    depth_bias: tuple[int, float] = (0, 0)
    antialias: bool = False
    encodes_srgb: bool = False
    """Whether its shaders encode sRGB, for a plain view of the texture. See hosts/srgb.wgsl."""

    @property
    def view_format(self) -> str | None:
        return formats.PLAIN if self.encodes_srgb else self.format

    @property
    def sample_count(self) -> int:
        return 4 if self.antialias else 1

    @property
    def for_blending(self) -> "ScenePass":
        return self._replace(encodes_srgb=False)


# Hair or a whole character that is marked as blended still hides what is behind its opaque texels.
_NEARLY_OPAQUE = 0.998
SOLID_ALPHAS = (0.5, _NEARLY_OPAQUE)

EMISSION = ScenePass(
    "color emission", formats.LIGHT, shades=True, blends=True, solid_alpha=_NEARLY_OPAQUE
)
FRONT_FACES = ScenePass("prepass", formats.GEOMETRY)
BACK_FACES = FRONT_FACES._replace(cull="front")
# Casters lean away from the light by the shadow filter's reach, so no surface shadows itself.
SHADOW = ScenePass("shadow", None, cull="none", depth_bias=(-16, -2.5))

_IMAGE = ScenePass("", formats.COLOR, solid_alpha=_NEARLY_OPAQUE)
LAYERS = {
    "color": _IMAGE._replace(
        shader="color forward", shades=True, lit=True, normal_maps=True, blends=True
    ),
    "lines": _IMAGE._replace(shader="color holdout"),
    "normals": _IMAGE._replace(shader="color normals", normal_maps=True, blends=True),
    "raw_geometry": FRONT_FACES._replace(normal_maps=True),
}
"""What a `Renderer` can return. The last is the prepass's 16 bytes a pixel, for `Layers`."""
