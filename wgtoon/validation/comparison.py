"""Compares two pictures by the share of pixels that are close. A mean would hide a hole."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Image

# A difference of one level is barely seen in the picture, and one of eight is full red.
_DIFFERENCE_GAIN = 32


class Tolerance(NamedTuple):
    levels: int
    share: float

    def __str__(self) -> str:
        return f"{self.share:.1%} within {self.levels}/255"


SAME_RASTERISER = Tolerance(1, 0.999)
ANY_RASTERISER = Tolerance(2, 0.995)


def difference(first: Image, second: Image) -> Image:
    """Per pixel, the most levels by which a channel differs."""
    channels = np.moveaxis(np.maximum(first, second) - np.minimum(first, second), -1, 0)
    levels: Image = reduce(np.maximum, channels)
    return levels


def share_within(first: Image, second: Image, levels: int) -> float:
    return float((difference(first, second) <= levels).mean())


def side_by_side(first: Image, second: Image) -> Image:
    """Both, then their difference in red on black."""
    marked = np.zeros_like(first)
    marked[..., 0] = np.minimum(_DIFFERENCE_GAIN * difference(first, second).astype(np.int16), 255)
    marked[..., 3] = 255
    return np.hstack([first, second, marked])
