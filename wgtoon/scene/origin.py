"""Keeps the precision of a mesh that lies far from zero, as one at survey coordinates does."""

import math
from collections.abc import Sequence

import numpy as np

from wgtoon.core.arrays import Floats, frozen

NO_ORIGIN: Floats = frozen(np.zeros(3))
# At this many times its own size from zero, a mesh keeps 17 of a 32-bit float's 24 bits.
_FAR = 64
_SAMPLES = 256


def bulk_of(clouds: Sequence[Floats]) -> tuple[list[float], list[float]]:
    """The corners of a box round most of the points. A few strays, however far, do not move it."""
    step = sum(map(len, clouds)) // _SAMPLES + 1
    sample = np.sort(np.concatenate([each[::step] for each in clouds]), axis=0)
    if not len(sample):
        return [0, 0, 0], [0, 0, 0]
    strays = len(sample) // 16
    if (sample[strays] == sample[-1 - strays]).all():
        strays = 0
    return sample[strays].tolist(), sample[-1 - strays].tolist()


def origin_near(clouds: Sequence[Floats]) -> Floats:
    """The point to store these positions relative to. It is zero unless they are far from it."""
    low, high = bulk_of(clouds)
    size = math.dist(low, high)
    if not 1e-30 < _FAR * size < math.hypot(*low) < 1e30:
        return NO_ORIGIN
    # Subtracting a multiple of a large power of two loses no digits.
    unit = 2.0 ** math.ceil(math.log2(size))
    origin: Floats = np.round(np.add(low, high) / 2 / unit) * unit
    return frozen(origin)
