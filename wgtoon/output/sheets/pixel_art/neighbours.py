"""Each pixel's neighbours, in an image or a stack of them. Rows and columns are the last axes."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags

SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""Steps down and across, in order round the pixel."""
CORNERS = ((1, 1), (1, -1), (-1, -1), (-1, 1))
"""Each lies between the side of the same number and the next."""
AROUND = SIDES + CORNERS

_Scalar = TypeVar("_Scalar", bound=np.generic)


def neighbours(
    values: NDArray[_Scalar], steps: tuple[tuple[int, int], ...], outside: Any = 0
) -> NDArray[_Scalar]:
    """A copy for each step, that holds at each pixel the value which lies that step away."""
    *stack, height, width = values.shape
    padded = np.full((*stack, height + 4, width + 4), outside, values.dtype)
    padded[..., 2:-2, 2:-2] = values
    return np.stack([padded[..., 2 + y : 2 + y + height, 2 + x : 2 + x + width] for y, x in steps])


def count_of(flags: Flags, steps: tuple[tuple[int, int], ...]) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = neighbours(flags, steps).sum(axis=0, dtype=np.uint8)
    return counts


def runs_round(flags: Flags) -> NDArray[np.uint8]:
    """Yokoi's number: how many separate runs of set pixels each pixel would join."""
    sides, corners = neighbours(flags, SIDES), neighbours(flags, CORNERS)
    runs: NDArray[np.uint8] = (~sides & (corners | np.roll(sides, -1, axis=0))).sum(0, np.uint8)
    return runs


def phases(shape: tuple[int, ...]) -> list[Flags]:
    """Four sets that cover an image. No two pixels of one touch, so they can change together."""
    rows, columns = np.indices(shape[-2:]) % 2
    return [2 * rows + columns == each for each in (0, 3, 1, 2)]
