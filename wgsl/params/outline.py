"""The ink line round a model."""

from collections.abc import Iterable
from typing import Literal

from wgsl.params.color import ColorLike
from wgsl.params.parameters import Parameters, param
from wgsl.params.textures import TextureLike


class Outline(Parameters):
    """Ink outside every silhouette and open border, and along creases and contacts."""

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
        default=0.0,
        range=(0, 1),
        limits=(0, 1),
        doc="How much the surface's colour tints `color`. Under MToon that is its shaded colour.",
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
    facet_angle: float = param(
        default=0.0,
        range=(0, 180),
        limits=(0, 180),
        doc="The least bend that is inked on a round, flat-shaded part, such as low-poly foliage.",
    )
    inner_width: float = param(
        default=1.0,
        range=(0, 1),
        limits=(0, 10),
        doc="The fraction of `width` for a contour with something close behind it.",
    )
    contact_width: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 10),
        doc="Inks where parts touch or cut each other, at this fraction of `width`.",
    )
    cutout_width: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 10),
        doc="Inks the edge of a texture's alpha, at this fraction of `width`.",
    )
    taper: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="Draws the ends of lines out to a point."
    )
    thinning: float = param(
        default=0.0,
        range=(0, 1),
        limits=(0, 1),
        doc="Thins inner lines where they crowd, and on small parts.",
    )
    swell: float = param(
        default=0.0,
        range=(0, 2),
        limits=(0, 10),
        doc="Adds this fraction of `width` on the side away from the key light.",
    )
    reference_height: float = param(
        default=0.0,
        range=(0, 2160),
        limits=(0, 1e6),
        doc="A width in pixels is for an image this high, and scales with others. 0 never scales.",
    )
    min_width: float = param(
        default=1.0, range=(0, 4), limits=(0, 1e6), doc="In pixels. Scaling stops at this width."
    )

    def scaled_width(self, image_height: float) -> float:
        """`width` in an image this high."""
        if self.units != "pixels" or not self.reference_height:
            return self.width
        scaled = self.width * image_height / self.reference_height
        return max(scaled, min(self.width, self.min_width))

    def reach(self, image_height: float) -> float:
        """How far any of its lines can reach from their edge, in `units`."""
        outside = (1, self.inner_width, self.contact_width, self.cutout_width)
        share = max(*outside, self.crease_width / 2)
        return self.scaled_width(image_height) * share * (1 + self.swell)


def widest(outlines: Iterable[Outline], image_height: float) -> dict[str, float]:
    """The greatest reach of any of the outlines, for each of the units."""
    reach = dict.fromkeys(Outline.parameters["units"].choices, 0.0)
    for each in outlines:
        reach[each.units] = max(reach[each.units], each.reach(image_height))
    return reach
