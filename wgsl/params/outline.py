"""The ink line round a model."""

from collections.abc import Iterable
from typing import Literal

from wgsl.params.color import ColorLike
from wgsl.params.parameters import Parameters, param
from wgsl.params.textures import TextureLike


class Outline(Parameters):
    """An ink line of even width outside every silhouette and open border."""

    width: float = param(
        default=2.0, range=(0, 12), limits=(0, 1e6), doc="How far the line reaches, in `units`."
    )
    color: ColorLike = param(default="black", doc="The ink. It is always opaque.")
    units: Literal["pixels", "world", "screen"] = param(
        default="pixels", doc="In world units it thins with distance; screen is the image's height."
    )
    surface_mix: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 1),
        doc="0 inks with `color`, 1 with the surface's own colour, darkened.",
    )
    darken: float = param(
        default=0.85, range=(0, 1), limits=(0, 1), doc="The share of that surface light removed."
    )
    multiply: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="How much the surface's colour tints `color`."
    )
    width_map: TextureLike = param(default=None, srgb=False, doc="Its green multiplies the width.")
    width_channel: Literal["none", "red", "green", "blue", "alpha"] = param(
        default="none", doc="A vertex-colour channel that multiplies the width."
    )
    crease_width: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 10),
        doc="Inks hard edges inside the silhouette too, at this fraction of `width`.",
    )
    crease_angle: float = param(
        default=40.0,
        range=(0, 180),
        limits=(0, 180),
        doc="The least bend, in degrees, of a hard edge that is inked.",
    )


def widest(outlines: Iterable[Outline]) -> dict[str, float]:
    """The greatest reach of any of the outlines, for each of the units."""
    reach = dict.fromkeys(Outline.parameters["units"].choices, 0.0)
    for each in outlines:
        reach[each.units] = max(reach[each.units], each.width * max(each.crease_width / 2, 1))
    return reach
