from importlib.resources import files
from typing import Literal

from wgsl.params.color import Color, ColorLike
from wgsl.params.material import Material, falloff_bands
from wgsl.params.parameters import param
from wgsl.params.ramps import RampLike
from wgsl.params.textures import TextureLike
from wgsl.params.values import VectorLike


class Layered(Material):
    """Diffuse, specular, occlusion, subsurface, emission, rim and line, blended in layers."""

    shader = files("wgsl") / "models/layered.wgsl"

    diffuse_ramp: RampLike = param(
        default=((0, "#a090bc"), (0.1, "#d4c4d2"), (0.35, "white")),
        filter="nearest",
        doc="Read at the sum of all lights.",
    )
    diffuse_smoothness: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="From stepped to linear."
    )
    diffuse_attenuation: float = param(
        default=1.0,
        range=(0.1, 4),
        limits=(0.001, 1000000.0),
        doc="The light that reaches the ramp's end.",
    )
    roughness: float = param(default=0.45, range=(0, 1), limits=(0, 1), doc="Widens the highlight.")
    metalness: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 1),
        doc="Metal has no diffuse or subsurface light, and mirrors instead.",
    )
    specular_color: ColorLike = param(default="#787878", doc="The highlight.")
    specular_ramp: RampLike = param(
        default=((0, "black"), (0.5, "white")),
        filter="nearest",
        doc="Read at the highlight's strength.",
    )
    specular_smoothness: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="From stepped to linear."
    )
    specular_attenuation: float = param(
        default=1.0,
        range=(0.1, 4),
        limits=(0.001, 1000000.0),
        doc="The strength that reaches the ramp's end.",
    )
    matcap: TextureLike = param(default=None, doc="What metal mirrors: a picture of a ball.")
    environment: TextureLike = param(default=None, doc="The same, as an equirectangular panorama.")
    occlusion_distance: float = param(
        default=0.15,
        range=(0.01, 1),
        limits=(0.0001, 10),
        doc="How far geometry shades, as a fraction of the model's size.",
    )
    occlusion_contrast: float = param(
        default=2.0,
        range=(0, 8),
        limits=(0, 1000000.0),
        doc="Higher spreads the occluded level. 0 turns it off.",
    )
    occlusion_smoothness: float = param(
        default=0.1, range=(0, 1), limits=(0, 1), doc="Softens the edge between its two levels."
    )
    occlusion_color: ColorLike = param(default="#887c9c", doc="Overlaid where occluded.")
    open_color: ColorLike = param(
        default=Color.linear(0.5, 0.5, 0.5), doc="Overlaid elsewhere. Linear 0.5 changes nothing."
    )
    subsurface_color: ColorLike = param(
        default="#ff9070", doc="Tints the light that comes through, as the surface's colour does."
    )
    subsurface_distortion: float = param(
        default=0.5,
        range=(0, 2),
        limits=(-1000.0, 1000.0),
        doc="How much the normal bends that light.",
    )
    subsurface_power: float = param(
        default=2.0, range=(0.1, 10), limits=(0, 1000000.0), doc="Higher narrows it."
    )
    subsurface_scale: float = param(
        default=1.5, range=(0, 5), limits=(0, 1000000.0), doc="Its strength."
    )
    subsurface_front: float = param(
        default=0.5, range=(0, 2), limits=(0, 1000000.0), doc="Glow where the light does not fall."
    )
    subsurface_back: float = param(
        default=0.1,
        range=(0, 2),
        limits=(0, 1000000.0),
        doc="Glow where a light from behind would not fall.",
    )
    subsurface_depth: float = param(
        default=0.08,
        range=(0.01, 1),
        limits=(0.0001, 10),
        doc="The thickness that stops it, as a fraction of the model's size.",
    )
    thickness_map: TextureLike = param(
        default=None, srgb=False, doc="Replaces the measured thickness: black is thin."
    )
    subsurface_ramp: RampLike = param(
        default=((0, "black"), (1, "white")), doc="Read at the sum of those terms."
    )
    subsurface_smoothness: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="From stepped to linear."
    )
    emission_color: ColorLike = param(default="white", doc="The glow.")
    emission_strength: float = param(
        default=0.0, range=(0, 10), limits=(0, 1000000.0), doc="Emission above 1 feeds bloom."
    )
    rim_width: float = param(
        default=0.3, range=(0, 1), limits=(0, 1000000.0), doc="In N·V. 0 draws no rim."
    )
    rim_direction: VectorLike = param(
        default=(1, 0.5, 0), doc="Its side on screen: x right, y up. Zero goes all round."
    )
    rim_color: ColorLike = param(default="#fff4e0b0", doc="Its alpha is the rim's opacity.")
    rim_ramp: RampLike = param(
        default=((0, "white"), (1, "black")),
        filter="nearest",
        srgb=False,
        doc="Opacity from the silhouette inwards.",
    )
    rim_smoothness: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="From stepped to linear."
    )
    line_index_of_refraction: float = param(
        default=1.45, range=(1, 3), limits=(1, 1000.0), doc="Higher widens the Fresnel line."
    )
    line_threshold: float = param(
        default=0.6, range=(0, 1), doc="The reflectance at which it begins. 1 draws none."
    )
    line_color: ColorLike = param(default="#1c1226", doc="Its alpha is the line's opacity.")
    show: Literal[
        "all", "diffuse", "specular", "occlusion", "subsurface", "emission", "rim", "line"
    ] = param(default="all", doc="Draws one term alone.")
    falloff_bands: int = falloff_bands()
