from importlib.resources import files
from typing import Literal

from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param
from wgsl.params.ramps import RampLike


class MultiTone(Material):
    """Diffuse light, highlight and edge, each read from a ramp."""

    shader = files("wgsl") / "models/multi_tone.wgsl"

    diffuse_tones: RampLike = param(
        default=((0, "#969696"), (0.1, "#b9b9b9"), (0.35, "#dedede"), (0.6, "white")),
        filter="nearest",
        srgb=False,
        doc="Read at N·L. A grey image holds intensities.",
    )
    shininess: float = param(
        default=40.0,
        range=(1, 200),
        limits=(0, 1000000.0),
        doc="Higher makes the highlight smaller.",
    )
    specular_tones: RampLike = param(
        default=((0, "black"), (0.4, "#505050"), (0.75, "#969696")),
        filter="nearest",
        srgb=False,
        doc="Read at the highlight's strength.",
    )
    edge_source: Literal["view", "light"] = param(
        default="view", doc="Whether the edge is measured against the eye or the light."
    )
    edge_tones: RampLike = param(
        default=((0, "#606060"), (0.15, "white")),
        filter="nearest",
        srgb=False,
        doc="Read at the edge term; multiplies the rest.",
    )
    show: Literal["all", "diffuse", "specular", "edge"] = param(
        default="all", doc="Draws one term alone."
    )
    falloff_bands: int = falloff_bands()
