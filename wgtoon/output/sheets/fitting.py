"""One scale and one pivot for every cell of a sheet."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wgsl.params.outline import Outline, widest
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats
from wgtoon.scene.camera import Axes, Camera
from wgtoon.scene.ground import Shadow, with_shadow
from wgtoon.scene.turntable import spin

# Clear pixels round each sprite, so that filtering never picks up a neighbour.
_PADDING = 1


class Fit(NamedTuple):
    camera: Camera
    pixels_per_unit: float
    pivot: tuple[int, int]
    """In a cell, from its top left corner."""


def fit_cells(
    clouds: Iterable[Floats],
    pivot: Floats,
    turns: Sequence[float],
    axes: Axes,
    cell: tuple[int, int],
    outlines: Iterable[Outline],
    pixels_per_unit: float | None,
    shadow: Shadow | None,
) -> Fit:
    """`clouds` holds the vertices of each frame; `turns` is the model's angle in each direction."""
    right, up, back = np.array(axes)
    ways = np.array([-right, right, up, -up])
    spins = np.array([spin(turn) for turn in turns])
    reach, radius = np.zeros(4), 0.0
    for points in clouds:
        for each in spins:
            offsets = (with_shadow((points - pivot) @ each.T + pivot, shadow) - pivot).T
            reach = np.maximum(reach, (ways @ offsets).max(axis=1))
        radius = max(radius, 2 * float(np.abs(offsets).max()))

    widths = widest(outlines, cell[1])
    # Left and right, then above and below.
    sides = (reach + widths["world"]).reshape(2, 2)
    margin = max(widths["pixels"], widths["screen"] * cell[1]) + _PADDING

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
    target = pivot + (right * (cell[0] / 2 - x) + up * (y - cell[1] / 2)) / scale
    camera = Camera.orthographic(target + back * 4 * (radius or 1), target, cell[1] / scale, up)
    return Fit(camera, scale, (x, y))
