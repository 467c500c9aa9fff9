"""Where a character stands, and how far its clips carry it."""

from collections.abc import Sequence

import numpy as np

from wgtoon.core.arrays import Floats, box_of, lengths
from wgtoon.scene.points import posed_points
from wgtoon.scene.pose import Pose
from wgtoon.scene.scene import Scene

_LEVEL = np.array([1.0, 0, 1])
_NEAR_THE_GROUND = 0.1


def points_of(pose: Pose) -> Floats:
    """If all is scaled to nothing, as when a clip ends by vanishing, this is the origin."""
    return np.concatenate(list(posed_points(pose)) or [np.zeros((1, 3))])


def ground_pivot(scene: Scene) -> Floats:
    """The origin if the model stands on it, as game characters do; else under its middle."""
    low, high = box_of(points_of(scene.pose()))
    over_origin = bool((low[::2] <= 0).all() and (high[::2] >= 0).all())
    pivot = np.zeros(3) if over_origin else (low + high) / 2
    pivot[1] = 0 if abs(low[1]) <= _NEAR_THE_GROUND * (high[1] - low[1]) else low[1]
    return pivot


def root_travel(scene: Scene, clip: str | None, times: Sequence[float]) -> Floats:
    """How far over the ground the clip has carried the model at each time."""
    seconds = scene.playing_seconds(clip)
    first, last = scene.pose(clip, 0.0), scene.pose(clip, seconds)
    travel = (points_of(last).mean(axis=0) - points_of(first).mean(axis=0)) * _LEVEL
    # Root motion is that of the topmost node that travels with the body, if there is one.
    moves = (last.world - first.world)[:, :3, 3] * _LEVEL
    carriers = np.flatnonzero(lengths(moves - travel) < 0.5 * lengths(travel))
    if not len(carriers) or lengths(travel) < 1e-3 * first.subject_sphere.radius:
        return np.zeros((len(times), 3))
    places = np.array([scene.pose(clip, time).world[carriers[0], :3, 3] for time in times])
    carried: Floats = (places - first.world[carriers[0], :3, 3]) * _LEVEL
    return carried
