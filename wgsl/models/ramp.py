from importlib.resources import files
from typing import Literal

from wgsl.params.color import Color, ColorLike
from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param
from wgsl.params.ramps import RampLike
from wgsl.params.textures import TextureLike


class Ramp(Material):
    """Light through a coloured ramp, with a highlight, a rim and emission."""

    shader = files("wgsl") / "models/ramp.wgsl"

    tones: RampLike = param(
        default=(
            (0, "#6d5f96"),
            (0.08, "#b58aa2"),
            (0.3, "#dcc4b8"),
            (0.5, Color.linear(0.85, 0.85, 0.85)),
        ),
        filter="nearest",
        doc="The light's colour, from shade to full light.",
    )
    ambient_color: ColorLike = param(
        default=Color.linear(0.15, 0.15, 0.15), doc="Added everywhere."
    )
    specular_amount: float = param(
        default=16.0,
        range=(1, 64),
        limits=(0, 1000000.0),
        doc="Higher makes the highlight smaller.",
    )
    specular_color: ColorLike = param(default="#a0a0a0", doc="The light added in the highlight.")
    specular_map: TextureLike = param(default=None, doc="Masks the highlight.")
    rim_power: float = param(
        default=2.0,
        range=(0, 8),
        limits=(0, 1000000.0),
        doc="Higher keeps the rim nearer to the silhouette.",
    )
    rim_threshold: float = param(default=0.2, range=(0, 1), doc="Where the rim begins.")
    rim_color: ColorLike = param(default="#c8c0a8", doc="The light added in the rim.")
    emission_color: ColorLike = param(
        default="white", doc="Multiplies the surface's colour where it glows."
    )
    emission_strength: float = param(
        default=0.0, range=(0, 10), limits=(0, 1000000.0), doc="Emission above 1 feeds bloom."
    )
    emission_mask: Literal["map", "alpha"] = param(
        default="map", doc="`emission_map`, or the alpha of the base texture."
    )
    emission_map: TextureLike = param(default=None, doc="Where it glows. Without one, everywhere.")
    normal_map: TextureLike = param(
        default=None, srgb=False, doc="Applied over any that came with the model."
    )
    normal_scale: float = param(
        default=1.0,
        range=(0, 2),
        limits=(-1000.0, 1000.0),
        doc="How strongly that map tilts the surface.",
    )
    show: Literal["all", "diffuse", "specular", "rim", "ambient", "emission"] = param(
        default="all", doc="Draws one term alone."
    )
    unpainted_color: ColorLike = param(
        default="transparent",
        doc="For a file with no colours of its own, such as an STL. Its alpha is its strength.",
    )
    falloff_bands: int = falloff_bands()
