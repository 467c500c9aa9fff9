"""The ways in which a pass can draw the scene's surfaces."""

from collections.abc import Callable
from typing import NamedTuple

from wgtoon.renderer.gpu import formats
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.items import Item

# A constant and a slope, which together exceed what a rasteriser's rounding does to depth.
_COPLANAR = (-24, -0.01)


class ScenePass(NamedTuple):
    shader: str
    """The files in wgsl/passes that hold its fragment shader."""
    entry_point: str
    formats: tuple[str, ...]
    cutoff: Callable[[Item], float | None]
    """The alpha from which it draws an item. None leaves the item out."""
    shades: bool = False
    """Whether it runs the look's material."""
    lit: bool = False
    """Whether that material sees shadows and occlusion."""
    normal_maps: bool = False
    lights_ink: bool = False
    """Whether the ink is tinted by the colour that it draws, and not by the albedo."""
    blends: bool = False
    cull: str | None = None
    """The faces that it drops. None follows each material's sidedness."""
    depth_test: str | None = "greater-equal"
    writes_depth: bool = True
    depth_bias: tuple[int, float] = _COPLANAR
    antialias: bool = False
    encodes_srgb: bool = False
    """Whether its shaders encode sRGB, for a plain view of the texture. See hosts/srgb.wgsl."""
    subset: str | None = None
    """If it draws only some triangles of characters, their name in `CharacterPart.subsets`."""

    @property
    def view_formats(self) -> list[str]:
        return [
            formats.PLAIN if self.encodes_srgb and each == formats.COLOR else each
            for each in self.formats
        ]

    @property
    def reads_shells(self) -> bool:
        return formats.MARKS in self.formats or self.entry_point == "listed"

    def with_marks(self) -> "ScenePass":
        return self._replace(entry_point="solid_and_marks", formats=(*self.formats, formats.MARKS))

    def translucent_marks(self) -> "ScenePass":
        return self._replace(
            entry_point="translucent_marks",
            formats=(formats.MARKS,),
            cutoff=coverage.inked_when_see_through,
            depth_bias=(0, 0),
            antialias=False,
            encodes_srgb=False,
        )

    def depth_alone(self) -> "ScenePass":
        return self._replace(
            entry_point="cut_out", formats=(), shades=False, lit=False, normal_maps=False
        )

    def blending(
        self, entry_point: str, cutoff: Callable[[Item], float | None], depth_test: str | None
    ) -> "ScenePass":
        """The same colours, blended over what is there."""
        return self._replace(
            entry_point=entry_point,
            formats=self.formats[:1],
            cutoff=cutoff,
            blends=True,
            writes_depth=False,
            depth_bias=(0, 0),
            depth_test=depth_test,
            encodes_srgb=False,
        )


EMISSION = ScenePass("color emission", "solid", (formats.LIGHT,), coverage.solid, shades=True)
BLENDED_EMISSION = EMISSION.blending("blended", coverage.see_through, "greater")
FRONT_FACES = ScenePass("prepass", "solid", (formats.GEOMETRY,), coverage.mostly_there)
BACK_FACES = FRONT_FACES._replace(cull="front")
SHADOW = ScenePass("shadow", "cut_out", (), coverage.casting, cull="none", depth_bias=(-16, 0))
FADED_SHADOW = SHADOW._replace(
    entry_point="faded", formats=(formats.OPACITY,), cutoff=coverage.casting_faded
)

_IMAGE = ScenePass("", "solid", (formats.COLOR,), coverage.solid)
_LIT = _IMAGE._replace(shades=True, lit=True, normal_maps=True)
LAYERS = {
    "color": _LIT._replace(shader="color forward"),
    "lines": _IMAGE._replace(shader="color holdout"),
    "normals": _IMAGE._replace(shader="color normals", normal_maps=True),
    "flat": _IMAGE._replace(shader="color flat", shades=True),
    "shade": _LIT._replace(shader="color lighting own_shade", lights_ink=True),
    "shadow": _LIT._replace(shader="color lighting cast_shadow", lights_ink=True),
    "mattes": _IMAGE._replace(shader="color matte", shades=True),
    "ground": _IMAGE._replace(shader="color holdout", cutoff=lambda _: None, lit=True),
    "raw_geometry": FRONT_FACES._replace(normal_maps=True),
}
"""What a `Renderer` can return. "ground" is the whole of the ground's shadow, with nothing before
it. The last is the prepass's 16 bytes a pixel, for `Layers`."""
