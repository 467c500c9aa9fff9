from importlib.resources import files
from typing import Literal

from wgsl.params.color import ColorLike
from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param
from wgsl.params.textures import TextureLike
from wgsl.params.values import VectorLike


class TwoBand(Material):
    """A lit colour and a tinted shadow, divided by one edge."""

    shader = files("wgsl") / "models/two_band.wgsl"

    shadow_tint: ColorLike = param(
        default=(0.62, 0.52, 0.78), doc="Multiplies the surface's colour in the shadow."
    )
    light_direction: VectorLike = param(
        default=(0, 0, 0),
        doc="Towards this material's own white sun. Zero follows the scene's lights.",
    )
    threshold: float = param(default=0.1, range=(-0.6, 0.8), doc="Where the shadow begins.")
    softness: float = param(
        default=0.02, range=(0, 0.3), limits=(0, 1e6), doc="Half the width of the shadow's edge."
    )
    threshold_map: TextureLike = param(
        default=None,
        srgb=False,
        absent=(0.5, 0.5, 0.5, 1),
        doc="A painted correction: lighter is lit sooner, mid-grey changes nothing.",
    )
    threshold_channel: Literal["none", "red", "green", "blue", "alpha"] = param(
        default="none", doc="The same from a vertex-colour channel, in which 0.5 changes nothing."
    )
    correction: float = param(
        default=1.0,
        range=(0, 2),
        limits=(-1000000.0, 1000000.0),
        doc="How far white or black moves N·L.",
    )
    show: Literal["all", "lit"] = param(default="all", doc="Draws one term alone.")
    black_level: float = param(
        default=0.0,
        range=(0, 0.1),
        limits=(0, 1),
        doc="Raises near-black colours to this much linear light, so that their form shows.",
    )
    falloff_bands: int = falloff_bands()
