"""A humanoid's pose in terms that suit any rig, and the way from it back to nodes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, lengths
from wgtoon.scene.humanoid.bones import parent_among, sided
from wgtoon.scene.humanoid.t_pose import Humanoid
from wgtoon.scene.rotations import inverted, rotations_of, turned
from wgtoon.scene.tree import inherited, with_ancestors


class Figure(NamedTuple):
    """Each array has a row per moment, and is in the figure's axes."""

    turns: dict[str, Floats]
    """Each bone's whole rotation away from the T-pose, with that of the bones above it."""
    places: dict[str, Floats]

    @property
    def pelvis(self) -> Floats:
        """Midway between the hip joints. Rigs disagree on where the hips bone itself lies."""
        left, right = (self.places[bone] for bone in sided("UpperLeg"))
        return (left + right) / 2

    def moved(self, shift: Floats) -> "Figure":
        return Figure(self.turns, {bone: place + shift for bone, place in self.places.items()})


def figure_in(humanoid: Humanoid, worlds: Floats) -> Figure:
    """From (moments, rows, 4, 4) world matrices."""
    axes, figure = humanoid.axes, Figure({}, {})
    for bone, row in humanoid.rows.items():
        figure.turns[bone] = axes @ rotations_of(worlds[:, row] @ humanoid.frames[bone])
        figure.places[bone] = worlds[:, row, :3, 3] @ axes.T
    return figure


def figure_from(humanoid: Humanoid, turns: Mapping[str, Floats]) -> Figure:
    """With its hips at the origin. A bone that `turns` lacks moves with the one above it."""
    figure = Figure({"hips": turns["hips"]}, {"hips": np.zeros((len(turns["hips"]), 3))})
    for bone in humanoid.rows:
        if parent := parent_among(bone, humanoid.rows):
            above = figure.turns[parent]
            figure.turns[bone] = turns.get(bone, above)
            figure.places[bone] = figure.places[parent] + turned(above, humanoid.offsets[bone])
    return figure


def leaders_of(humanoid: Humanoid, bones: Iterable[str], weighted: Flags) -> dict[int, str]:
    """The rows to set in order to pose these bones, each with the bone that it follows.

    Some rigs hang joints of the skin outside the limbs, and move them by constraints that are not
    exported. Each of those follows the nearest bone.
    """
    skeleton, rows = humanoid.skeleton, humanoid.rows
    leaders = {rows[bone]: bone for bone in bones}
    is_bone = np.isin(np.arange(len(weighted)), list(rows.values()))
    strays = weighted & ~with_ancestors(is_bone, skeleton.climbs)
    above = inherited(np.where(is_bone | strays, 0, -1), skeleton.climbs)[skeleton.parents]
    names, points = list(rows), skeleton.rest_world[:, :3, 3]
    for row in np.flatnonzero(strays & (above < 0)).tolist():
        nearest = names[int(lengths(points[list(rows.values())] - points[row]).argmin())]
        if rows[nearest] in leaders:
            leaders[row] = nearest
    return dict(sorted(leaders.items()))


def local_matrices(humanoid: Humanoid, figure: Figure, leaders: Mapping[int, str]) -> Floats:
    """(moments, leaders, 4, 4): the transforms that give this pose, with other nodes at rest."""
    skeleton = humanoid.skeleton
    rest, worlds = skeleton.rest_world, {}
    for row, bone in leaders.items():
        frame = np.tile(np.eye(4), (len(figure.places[bone]), 1, 1))
        frame[:, :3, :3] = humanoid.axes.T @ figure.turns[bone]
        frame[:, :3, 3] = figure.places[bone] @ humanoid.axes
        worlds[row] = frame @ humanoid.from_model(bone) @ rest[row]
    local = []
    for row in leaders:
        parent = int(skeleton.parents[row])
        top = next((each for each in skeleton.path_to(parent)[::-1] if each in worlds), None)
        above = (
            rest[parent] if top is None else worlds[top] @ np.linalg.pinv(rest[top]) @ rest[parent]
        )
        local.append(inverted(above) @ worlds[row])
    return np.stack(local, axis=1)
