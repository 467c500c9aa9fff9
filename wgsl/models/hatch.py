from importlib.resources import files
from typing import Literal

from wgsl.params.color import ColorLike
from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param


class Hatch(Material):
    """Tone drawn as hatching, cross-hatching, stipple or halftone dots."""

    shader = files("wgsl") / "models/hatch.wgsl"

    style: Literal["hatch", "cross_hatch", "stipple", "halftone"] = param(
        default="hatch", doc="The pattern."
    )
    spacing: float = param(
        default=7.0, range=(3, 24), limits=(1, 10000.0), doc="Pixels between lines or dots."
    )
    angle: float = param(
        default=45.0,
        range=(0, 180),
        limits=(-1000000.0, 1000000.0),
        doc="Of the pattern, in degrees.",
    )
    threshold: float = param(
        default=0.2, range=(-0.6, 0.8), doc="The middle of the change from shadow to light."
    )
    softness: float = param(
        default=0.3, range=(0, 1), limits=(0, 1000000.0), doc="Half the width of that change."
    )
    shadow_cover: float = param(
        default=0.45,
        range=(0, 1),
        limits=(0, 1),
        doc="The share of the paper that is inked in full shadow.",
    )
    surface_tone: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="Inks dark surfaces in the light too."
    )
    ink_color: ColorLike = param(default="#1c1226", doc="The ink.")
    ink_mix: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="How much the surface's colour tints the ink."
    )
    paper_color: ColorLike = param(default="white", doc="The paper.")
    paper_mix: float = param(
        default=1.0,
        range=(0, 1),
        limits=(0, 1),
        doc="How much the surface's colour tints the paper.",
    )
    show: Literal["all", "tone"] = param(default="all", doc="Draws one term alone.")
    reference_height: float = param(
        default=0.0,
        range=(0, 2160),
        limits=(0, 1e6),
        doc="`spacing` is for an image this high, and scales with others. 0 never scales.",
    )
    solid_from: float = param(
        default=1.0,
        range=(0, 1),
        limits=(0, 1),
        doc="A tone that would ink more than this share of the paper is solid ink.",
    )
    falloff_bands: int = falloff_bands()
