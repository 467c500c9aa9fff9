"""Scales channel values whose file does not say what full brightness is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_SAMPLES = 2**18
# Values this many times full brightness are taken for the next scale up, and not for overshoot.
_MOST_OVERSHOOT = 16


def as_fractions(levels: NDArray[Any]) -> NDArray[np.float32]:
    """Rows of channels that run up to 1, 255 or 65535, clamped to 0..1.

    The typical value decides the scale, so a few that overshoot do not darken the rest.
    """
    values = np.nan_to_num(levels.astype(np.float32), posinf=65535)
    full = 255 if levels.dtype == np.uint8 else _full_scale(values)
    fractions: NDArray[np.float32] = (values / full).clip(0, 1)
    return fractions


def _full_scale(values: NDArray[np.float32]) -> int:
    highest = float(values.max(initial=0))
    if highest <= 1:
        return 1
    brightest = values.max(axis=-1)
    lit = brightest[brightest > 0]
    typical = float(np.median(lit[:: len(lit) // _MOST_SAMPLES + 1]))
    # Whole numbers are more likely dark levels of a larger scale than bright ones of this.
    are_whole = bool((values == np.rint(values)).all())
    for full in (1, 255):
        if (highest if are_whole else typical) < _MOST_OVERSHOOT * full and (
            typical <= 1.5 * full or not are_whole
        ):
            return full
    return 65535
