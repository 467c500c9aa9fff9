from importlib.resources import files
from typing import Literal

from wgsl.params.color import Color, ColorLike
from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param
from wgsl.params.values import VectorLike


class Toon(Material):
    """Banded diffuse light with a crisp highlight and a rim."""

    shader = files("wgsl") / "models/toon.wgsl"

    # Games rely on this order: with base_color, the first nine are the Bevy toon wiki's block.
    light_direction: VectorLike = param(
        default=(0, 0, 0),
        doc="Towards this material's own light. Zero follows the scene's lights.",
    )
    light_color: ColorLike = param(
        default=Color.linear(0.6, 0.6, 0.6), doc="Multiplies the light's colour."
    )
    camera_position: VectorLike = param(
        default=(0, 0, 0),
        doc="Pins the highlight and the rim to this eye point. Zero follows the camera.",
    )
    ambient_color: ColorLike = param(
        default=Color.linear(0.4, 0.4, 0.4), doc="The light that reaches every side."
    )
    rim_amount: float = param(
        default=0.716, range=(0, 1), doc="Where the rim begins. Higher is thinner."
    )
    rim_color: ColorLike = param(default="white", doc="The light added in the rim.")
    rim_threshold: float = param(
        default=0.1,
        range=(0, 1),
        limits=(0, 1e6),
        doc="Higher keeps the rim nearer to the light.",
    )
    band_count: int = param(
        default=3,
        range=(0, 8),
        limits=(0, 65535),
        doc="Steps of light above the shade. 0 gives one edge, at the terminator.",
    )
    glossiness: float = param(
        default=32.0, range=(1, 64), limits=(0, 1e6), doc="Higher makes the highlight smaller."
    )
    specular_color: ColorLike = param(
        default=Color.linear(0.9, 0.9, 0.9), doc="The light added in the highlight."
    )
    show: Literal["all", "diffuse", "specular", "rim", "ambient"] = param(
        default="all", doc="Draws one term alone."
    )
    falloff_bands: int = falloff_bands()
