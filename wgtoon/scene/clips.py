"""Animation clips, and their values at a moment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.rotations import as_matrices, as_quaternions, rotations_of, scales_of, slerp

Interpolation: TypeAlias = Literal["STEP", "LINEAR", "CUBICSPLINE"]

# Columns of a node's row of translation, rotation and scale.
TRS_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
AT_REST = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)


@dataclass(frozen=True, eq=False)
class Track:
    """One property of all the nodes whose keys fall at the same times."""

    path: str
    """A key of TRS_COLUMNS, or "weights"."""
    interpolation: Interpolation
    nodes: Integers
    """Rows of the model's rig."""
    times: Floats
    """32-bit floats."""
    values: Floats
    """(keys, nodes, components). A spline has three rows per key: slope in, value, slope out."""

    def sample(self, time: float | Floats) -> Floats:
        """(nodes, components) at one time, or (times, nodes, components) at many."""
        cubic = self.interpolation == "CUBICSPLINE"
        keys = self.values[1::3] if cubic else self.values
        # Key times are 32-bit, so compare in 32 bits, or a step lands one frame late.
        after: Any = self.times.searchsorted(np.float32(time), side="right")
        span: Any
        if isinstance(time, np.ndarray):
            before, after = np.maximum(after - 1, 0), np.minimum(after, len(self.times) - 1)
            start = self.times[before, None, None].astype(np.float64)
            span = self.times[after, None, None] - start
            t = (time[:, None, None] - start) / np.where(span > 0, span, np.inf)
        else:  # Plain numbers are several times as quick, and this runs in every frame.
            before, after = max(int(after) - 1, 0), min(int(after), len(self.times) - 1)
            span = float(self.times[after]) - float(self.times[before])
            if not span:
                held: Floats = keys[before]
                return held
            t = (time - float(self.times[before])) / span
        blended: Floats = keys[before]
        if cubic:
            slope_out, slope_in = self.values[3 * before + 2], self.values[3 * after]
            curve = t * (1 - t) * span * ((1 - t) * slope_out - t * slope_in)
            blended = blended + t * t * (3 - 2 * t) * (keys[after] - blended) + curve
        elif self.interpolation == "LINEAR" and self.path == "rotation":
            blended = slerp(blended, keys[after], t)
        elif self.interpolation == "LINEAR":
            blended = blended + t * (keys[after] - blended)
        return blended

    def only(self, chosen: Integers, nodes: Integers) -> "Track":
        """The chosen ones of its nodes' keys, for other nodes."""
        return Track(self.path, self.interpolation, nodes, self.times, self.values[:, chosen])


@dataclass(frozen=True, eq=False)
class Clip:
    seconds: float
    read_tracks: Callable[[], Sequence[Track]]
    """Called on first use: a character may hold scores of clips, and a picture needs one."""
    expressions: Mapping[str, Track] = field(default_factory=dict)
    """Each has one node, whose first component is the weight."""
    gaze: Track | None = None
    """One rotation, from straight ahead to the line of sight."""

    @cached_property
    def tracks(self) -> Sequence[Track]:
        return self.read_tracks()

    @cached_property
    def moved_rows(self) -> Integers:
        """The rows whose transforms it sets."""
        rows = [track.nodes for track in self.tracks if track.path in TRS_COLUMNS]
        return np.unique(np.concatenate([np.zeros(0, np.intp), *rows]))

    def local_time(self, time: float) -> float:
        """Times outside the clip wrap round. Its very end is its last pose, not its first."""
        if 0 <= time <= self.seconds * (1 + 1e-6) or not self.seconds:
            return time
        return time % self.seconds

    def matrices(self, rest: Floats, time: float | Floats) -> Floats:
        """The transforms of `moved_rows`. What it does not set comes from the rows of `rest`."""
        rows = np.empty((*np.shape(time), *rest.shape))
        rows[...] = rest
        for track in self.tracks:
            if track.path in TRS_COLUMNS:
                rows[..., track.nodes, TRS_COLUMNS[track.path]] = track.sample(time)
        return matrices_from_trs(rows[..., self.moved_rows, :])


def matrices_from_trs(rows: Floats) -> Floats:
    matrices = np.zeros((*rows.shape[:-1], 4, 4))
    rotations = as_matrices(rows[..., TRS_COLUMNS["rotation"]])
    matrices[..., :3, :3] = rotations * rows[..., None, TRS_COLUMNS["scale"]]
    matrices[..., :3, 3] = rows[..., TRS_COLUMNS["translation"]]
    matrices[..., 3, 3] = 1
    return matrices


def trs_from_matrices(matrices: Floats) -> Floats:
    """Any shear is lost."""
    rotations = as_quaternions(rotations_of(matrices))
    return np.concatenate([matrices[..., :3, 3], rotations, scales_of(matrices)], axis=-1)
