"""One scale and one pivot for every cell of a sheet, and room for its shadow."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats
from wgtoon.scene.camera import Axes, Camera
from wgtoon.scene.ground import Shadow, with_shadow
from wgtoon.scene.turntable import spin

# Clear pixels round each sprite, so that filtering never picks up a neighbour.
_PADDING = 1
# A shadow's filtered edge may reach this many pixels past its true one.
_SHADOW_BLUR = 1
_SHADOW_LENGTHS = (1.0, 0.8, 0.6, 0.45, 0.3, 0.15, 0.0)
_SMALLEST_SHADOW = 0.85


class Extent(NamedTuple):
    """How far things reach from the pivot on screen: left, right, up and down, in world units."""

    pivot: Floats
    axes: Axes
    model: Floats
    shadows: Floats
    """A row for each of the lengths that the shadow may be drawn at, the true one first."""
    radius: float


class Fit(NamedTuple):
    cell: tuple[int, int]
    pivot: tuple[int, int]
    """In a cell, from its top left corner."""
    pixels_per_unit: float

    def camera(self, extent: Extent) -> Camera:
        (width, height), (x, y), scale = self
        right, up, back = np.array(extent.axes)
        target = extent.pivot + (right * (width / 2 - x) + up * (y - height / 2)) / scale
        position = target + back * 4 * (extent.radius or 1)
        return Camera.orthographic(position, target, height / scale, up)

    @property
    def room(self) -> Floats:
        (width, height), (x, y), _ = self
        return np.array([x, width - x, y, height - y], np.float64)


def measure(
    clouds: Iterable[Floats],
    pivot: Floats,
    turns: Sequence[float],
    axes: Axes,
    shadow: Shadow | None,
) -> Extent:
    """`clouds` holds the vertices of each frame; `turns` is the model's angle in each direction."""
    right, up, _ = np.array(axes)
    ways = np.array([-right, right, up, -up])
    shadows = [_shortened(shadow, each, each) for each in _SHADOW_LENGTHS] if shadow else []
    reach, radius = np.zeros((1 + len(shadows), 4)), 0.0
    for points in clouds:
        for turn in turns:
            turned = (points - pivot) @ spin(turn).T + pivot
            cast = (with_shadow(turned, each)[len(turned) :] for each in shadows)
            found = [(ways @ (each - pivot).T).max(axis=1) for each in (turned, *cast)]
            reach = np.maximum(reach, found)
        radius = max(radius, 2 * float(np.abs(turned - pivot).max()))
    return Extent(pivot, axes, reach[0], reach[1:], radius)


def _shortened(shadow: Shadow, across: float, down: float) -> Shadow:
    return shadow._replace(slant=(across * shadow.slant[0], down * shadow.slant[1]))


def fit_model(
    extent: Extent,
    cell: tuple[int, int],
    ink_units: float,
    ink_pixels: float,
    pixels_per_unit: float | None,
) -> Fit:
    """The shadow has no say, so sheets with and without one line up."""
    # Left and right, then above and below.
    sides = (extent.model + ink_units).reshape(2, 2)
    margin = ink_pixels + _PADDING
    # The pivot lies on a pixel corner, which may cost one more pixel.
    largest = float(
        ((np.array(cell) - 2 * margin - 1) / np.maximum(sides.sum(axis=1), 1e-30)).min()
    )
    scale = largest if pixels_per_unit is None else pixels_per_unit
    needs = np.ceil(sides * max(scale, 0) + margin - 1e-9).astype(np.int64)
    if scale <= 0:
        raise InvalidValueError(f"The outline leaves no room in a cell of {cell[0]}x{cell[1]}.")
    if (needs.sum(axis=1) > cell).any():
        width, height = needs.sum(axis=1)
        raise InvalidValueError(
            f"At {scale:g} pixels per unit the cells must be at least {width}x{height}. "
            f"Cells of {cell[0]}x{cell[1]} hold {math.floor(largest * 1000) / 1000:g}."
        )
    x, y = ((np.array(cell) + needs[:, 0] - needs[:, 1]) // 2).tolist()
    return Fit(cell, (x, y), scale)


def fit_whole_shadow(extent: Extent, model: Fit) -> Fit:
    """The model's cell, grown on each side where the shadow would leave it."""
    needs = np.ceil(extent.shadows[0] * model.pixels_per_unit + _SHADOW_BLUR + _PADDING)
    left, right, up, down = np.maximum(needs, model.room).astype(np.int64).tolist()
    return model._replace(cell=(left + right, up + down), pivot=(left, up))


def fit_shadow_inside(extent: Extent, model: Fit, shadow: Shadow) -> tuple[Shadow, Fit]:
    """Shortens the shadow, across and down, until it lies in the model's cell.

    If even the one straight below the model is too large, it is drawn a little smaller.
    """
    room = np.maximum(model.room - _SHADOW_BLUR - _PADDING, 0.5)
    scales = (room / np.maximum(extent.shadows, 1e-30)).reshape(-1, 2, 2).min(axis=2)
    scales = np.minimum(scales, model.pixels_per_unit).round(9)
    least = _SMALLEST_SHADOW * model.pixels_per_unit
    across, down = (_SHADOW_LENGTHS[at] for at in scales.argmax(axis=0))
    fit = model._replace(pixels_per_unit=max(float(scales.max(axis=0).min()), least))
    return _shortened(shadow, across, down), fit
