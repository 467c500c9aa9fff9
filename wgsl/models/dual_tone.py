from importlib.resources import files
from typing import Literal

from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param


class DualTone(Material):
    """Two levels each of diffuse light, highlight and edge, set by thresholds."""

    shader = files("wgsl") / "models/dual_tone.wgsl"

    diffuse_threshold: float = param(
        default=0.2, range=(0, 1), doc="The light at which the second diffuse tone begins."
    )
    diffuse_min: float = param(
        default=0.45, range=(0, 1), limits=(0, 1000000.0), doc="The first diffuse tone."
    )
    diffuse_max: float = param(
        default=1.0, range=(0, 2), limits=(0, 1000000.0), doc="The second diffuse tone."
    )
    shininess: float = param(
        default=40.0,
        range=(1, 200),
        limits=(0, 1000000.0),
        doc="Higher makes the highlight smaller.",
    )
    specular_threshold: float = param(default=0.6, range=(0, 1), doc="Where the highlight begins.")
    specular_min: float = param(
        default=0.0, range=(0, 1), limits=(0, 1000000.0), doc="The light added outside it."
    )
    specular_max: float = param(
        default=0.35, range=(0, 1), limits=(0, 1000000.0), doc="The light added inside it."
    )
    edge_source: Literal["view", "light"] = param(
        default="view", doc="Whether the edge is measured against the eye or the light."
    )
    edge_threshold: float = param(
        default=0.15, range=(0, 1), doc="Below this the surface is black. 0 draws no edge."
    )
    edge_value: float = param(
        default=1.0, range=(0, 2), limits=(0, 1000000.0), doc="Multiplies all that is not edge."
    )
    show: Literal["all", "diffuse", "specular", "edge"] = param(
        default="all", doc="Draws one term alone."
    )
    falloff_bands: int = falloff_bands()
