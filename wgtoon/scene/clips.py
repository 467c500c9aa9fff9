"""Animation clips, and their values at a moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from wgtoon.core.arrays import Floats, Integers, dot, normalized

Interpolation: TypeAlias = Literal["STEP", "LINEAR", "CUBICSPLINE"]

# Columns of a node's row of translation, rotation and scale.
TRS_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


@dataclass(frozen=True, eq=False)
class Track:
    """One property of all the nodes whose keys fall at the same times."""

    path: str
    """A key of TRS_COLUMNS, or "weights"."""
    interpolation: Interpolation
    nodes: Integers
    """Rows of the model's rig."""
    times: Floats
    values: Floats
    """(keys, nodes, components). A spline has three rows per key: slope in, value, slope out."""

    def sample(self, time: float) -> Floats:
        cubic = self.interpolation == "CUBICSPLINE"
        keys = self.values[1::3] if cubic else self.values
        # Key times are 32-bit, so compare in 32 bits, or a step lands one frame late.
        after = int(self.times.searchsorted(np.float32(time), side="right"))
        if self.interpolation == "STEP" or after in (0, len(self.times)):
            held: Floats = keys[max(after - 1, 0)]
            return held
        start, span = float(self.times[after - 1]), float(self.times[after] - self.times[after - 1])
        t = (time - start) / span
        first, second = keys[after - 1], keys[after]
        if cubic:
            slope_out, slope_in = self.values[3 * after - 1], self.values[3 * after]
            curve = t * (1 - t) * span * ((1 - t) * slope_out - t * slope_in)
            blended: Floats = first + t * t * (3 - 2 * t) * (second - first) + curve
        elif self.path == "rotation":
            blended = _slerp(first, second, t)
        else:
            blended = first + t * (second - first)
        return blended


@dataclass(frozen=True, eq=False)
class Clip:
    seconds: float
    read_tracks: Callable[[], Sequence[Track]]
    """Called on first use: a character may hold scores of clips, and a picture needs one."""

    @cached_property
    def tracks(self) -> Sequence[Track]:
        return self.read_tracks()

    def local_time(self, time: float) -> float:
        """Times outside the clip wrap round. Its very end is its last pose, not its first."""
        if 0 <= time <= self.seconds * (1 + 1e-6) or not self.seconds:
            return time
        return time % self.seconds


def matrices_from_trs(rows: Floats) -> Floats:
    x, y, z, w = normalized(rows[:, TRS_COLUMNS["rotation"]]).T
    rotations = np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
    matrices = np.zeros((len(rows), 4, 4))
    matrices[:, :3, :3] = rotations.transpose(2, 0, 1) * rows[:, None, TRS_COLUMNS["scale"]]
    matrices[:, :3, 3] = rows[:, TRS_COLUMNS["translation"]]
    matrices[:, 3, 3] = 1
    return matrices


def _slerp(first: Floats, second: Floats, t: float) -> Floats:
    cosine = dot(first, second)[:, None]
    # The lower bound on the angle avoids 0 / 0 when the two rotations are equal.
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    nearer = np.where(cosine < 0, -second, second)
    blended: Floats = (np.sin((1 - t) * angle) * first + np.sin(t * angle) * nearer) / np.sin(angle)
    return blended
