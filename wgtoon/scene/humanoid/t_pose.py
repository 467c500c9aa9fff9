"""How each bone of a humanoid would lie in a T-pose, whatever pose its file has it in.

The figure's own axes are x to its left, y up and z ahead. Motion that is measured from the T-pose
in these axes means the same on every rig.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wgtoon.core.arrays import Floats, lengths, normalized
from wgtoon.scene.humanoid.bones import FINGERS, PARENTS, SIDES, parent_among, sided
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import X, Y, Z, about, between, cross, rotations_of, scales_of, turned

# The rest pose is used unless another is this much more symmetrical.
_REST_BONUS = 0.02
TIDY = 0.08
NOT_UPRIGHT = 1.0
WIDEST_SHRUG = 45.0


@dataclass(frozen=True, eq=False)
class Humanoid:
    skeleton: Skeleton
    rows: Mapping[str, int]
    """Parents come before their children."""
    axes: Floats
    """Turns the model's space into the figure's axes."""
    neutral: Mapping[str, Floats]
    """Each bone's rotation in the figure's axes, as it stands in its most neutral pose."""
    straightening: Mapping[str, Floats]
    """What turns each bone from that pose to the T-pose."""
    rests_neutral: bool
    """Whether that pose is the rest pose."""

    @cached_property
    def frames(self) -> dict[str, Floats]:
        """For each bone, the matrix that leads from the figure's axes and units into its node's."""
        frames: dict[str, Floats] = {}
        for bone, row in self.rows.items():
            scales = scales_of(self.skeleton.rest_world[row])
            frames[bone] = frame = np.eye(4)
            turn = self.straightening[bone] @ self.neutral[bone]
            frame[:3, :3] = turn.T / np.where(scales == 0, 1, scales)[:, None]
        return frames

    @cached_property
    def offsets(self) -> dict[str, Floats]:
        """From each bone's parent to it, in the T-pose."""
        parents = {bone: parent_among(bone, self.rows) for bone in self.rows}
        return {bone: self.offset(self.rows[bone], top) for bone, top in parents.items() if top}

    @cached_property
    def leg_length(self) -> float:
        thighs = [float(lengths(self.offsets[bone])) for bone in sided("LowerLeg")]
        shins = [float(lengths(self.offsets[b])) for b in sided("Foot") if b in self.offsets]
        return float(np.mean(thighs) + np.mean(shins or thighs))

    @cached_property
    def between_eyes(self) -> Floats:
        """In the head node's own space."""
        eyes = [self.offsets[eye] for eye in sided("Eye") if eye in self.offsets]
        return turned(self.frames["head"][:3, :3], np.mean(eyes or [np.zeros(3)], axis=0))

    def offset(self, row: int, bone: str) -> Floats:
        """From a bone to any node that moves with it, in the T-pose."""
        world = self.skeleton.rest_world
        offset: Floats = (self.from_model(bone) @ world[row, :, 3])[:3]
        return offset

    def from_model(self, bone: str) -> Floats:
        """The matrix that takes points at rest into a bone's frame."""
        return np.linalg.pinv(self.skeleton.rest_world[self.rows[bone]] @ self.frames[bone])


def measure(skeleton: Skeleton, bones: Mapping[str, int], others: Sequence[Floats]) -> Humanoid:
    """`others` holds the world matrices of more poses to try, such as the skin's."""
    rows = {bone: bones[bone] for bone in PARENTS if bone in bones}
    poses = [skeleton.rest_world, *others]
    scores = [untidiness(pose, rows) - _REST_BONUS * (at == 0) for at, pose in enumerate(poses)]
    best = poses[int(np.argmin(scores))]
    own_axes = figure_axes(best, rows)
    points = best[:, :3, 3] @ own_axes.T
    neutral = {bone: own_axes @ rotations_of(best[row]) for bone, row in rows.items()}
    is_tidy = min(scores) < TIDY
    return Humanoid(
        skeleton,
        rows,
        _standing_axes(poses, scores, rows),
        neutral,
        _straightening(skeleton, rows, points, is_tidy) | _shoulders(skeleton, rows, neutral),
        best is poses[0] and is_tidy,
    )


def _shoulders(
    skeleton: Skeleton, rows: Mapping[str, int], neutral: Mapping[str, Floats]
) -> dict[str, Floats]:
    """Some rigs hang the whole arm by its shoulder bone. That bone is then measured from rest."""
    turns: dict[str, Floats] = {}
    for bone in sided("Shoulder"):
        if bone in rows and (chest := parent_among(bone, rows)):
            above, own = (rotations_of(skeleton.rest_world[rows[each]]) for each in (chest, bone))
            turn = neutral[chest] @ above.T @ own @ neutral[bone].T
            if np.trace(turn) < 1 + 2 * math.cos(math.radians(WIDEST_SHRUG)):
                turns[bone] = turn
    return turns


def untidiness(pose: Floats, rows: Mapping[str, int]) -> float:
    """0 for a figure that stands symmetrically, and 1 or more for one that is not upright.

    An animal is not, since its legs hang across the line of its back.
    """
    points = pose[:, :3, 3] @ figure_axes(pose, rows).T
    pelvis, knees = (points[[rows[b] for b in sided(p)]].mean(0) for p in ("UpperLeg", "LowerLeg"))
    size = float(lengths(points[rows["head"]] - knees))
    pairs = [sided(part) for part in ("UpperArm", "LowerArm", "Hand", "LowerLeg", "Foot")]
    gaps = [
        lengths((points[rows[left]] - pelvis) * (-1, 1, 1) - (points[rows[right]] - pelvis))
        for left, right in pairs
        if left in rows and right in rows
    ]
    is_upright = size > 0 and normalized(knees - pelvis)[1] < -0.6
    return min(float(max(gaps)) / size, 0.9) if is_upright else NOT_UPRIGHT + _REST_BONUS


def figure_axes(pose: Floats, rows: Mapping[str, int]) -> Floats:
    """Rows of left, up and ahead. One that is close to an axis of the model is taken to be it."""
    points = pose[:, :3, 3]
    (left_leg, right_leg), (left_arm, right_arm) = (
        points[[rows[bone] for bone in sided(part)]] for part in ("UpperLeg", "UpperArm")
    )
    up = _snapped(points[rows["head"]] - (left_leg + right_leg) / 2, 25)
    return _axes_from(left_leg - right_leg + left_arm - right_arm, up, 10)


def _standing_axes(
    poses: Sequence[Floats], scores: Sequence[float], rows: Mapping[str, int]
) -> Floats:
    """Which way the figure faces where it moves, which may differ from its neutral pose."""
    usable = [pose for pose, score in zip(poses, scores, strict=True) if score < NOT_UPRIGHT]
    axes = [figure_axes(pose, rows) for pose in usable or poses]
    if standing := [each for each in axes if each[1, 1] > 0.7]:
        return _axes_from(standing[0][0], Y, 10 if scores[0] < TIDY else 45)
    return axes[0]


def _axes_from(left: Floats, up: Floats, tolerance: float) -> Floats:
    left = _snapped(left - up * (left @ up), tolerance)
    ahead = normalized(cross(left, up))
    return np.array([cross(up, ahead), up, ahead]) if ahead.any() else np.eye(3)


def _snapped(vector: Floats, degrees: float) -> Floats:
    unit = normalized(vector)
    nearest = int(np.abs(unit).argmax())
    is_close = abs(unit[nearest]) >= math.cos(math.radians(degrees))
    return np.eye(3)[nearest] * np.sign(unit[nearest]) if is_close else unit


def _straightening(
    skeleton: Skeleton, rows: Mapping[str, int], points: Floats, is_tidy: bool
) -> dict[str, Floats]:
    """Limbs and fingers are swung into line. The back, neck and shoulders keep their own curves."""
    turns: dict[str, Floats] = dict.fromkeys(rows, np.eye(3))

    def direction(bone: str, child: str | None) -> Floats:
        ends = [rows[child]] if child and child in rows else skeleton.children[rows[bone]]
        reach = points[ends].mean(axis=0) - points[rows[bone]] if ends else np.zeros(3)
        return normalized(reach)

    def swing(bone: str, child: str | None, aim: Floats | None) -> None:
        if bone in rows:
            turn = turns[parent_among(bone, rows) or "hips"]
            if aim is not None and (pointing := turn @ direction(bone, child)).any():
                turn = between(pointing, aim) @ turn
            turns[bone] = turn

    def roll(bone: str, forwards: Floats, least: float) -> None:
        """Turns a bone about x, until a vector that is far enough from x points ahead."""
        _, y, z = turns[bone] @ normalized(forwards)
        if math.hypot(y, z) > least:
            turns[bone] = about(X, math.degrees(math.atan2(y, z))) @ turns[bone]

    for side, out in zip(SIDES, (X, -X), strict=True):
        upper, lower, hand = side + "UpperArm", side + "LowerArm", side + "Hand"
        swing(upper, lower, out)
        if (turns[upper] @ direction(lower, hand))[2] > 0.2 or not is_tidy:
            roll(upper, direction(lower, hand), 0.4)  # An elbow bends forwards.
        swing(lower, hand, out)
        _, index, middle, ring, little = (side + parts[0] for parts in FINGERS.values())
        swing(hand, middle, out if middle in rows else None)
        last = little if little in rows else ring
        if index in rows and last in rows:
            roll(hand if hand in rows else lower, points[rows[index]] - points[rows[last]], 0.4)
        for finger, parts in FINGERS.items():
            for part, child in zip(parts, (*parts[1:], ""), strict=True):
                swing(side + part, side + child, out + Z if finger == "Thumb" else out)

        thigh, shin, foot = side + "UpperLeg", side + "LowerLeg", side + "Foot"
        swing(thigh, shin, -Y)
        swing(shin, foot, -Y)
        # A figure that stands has its feet flat. Legs that are spread wide take the feet along.
        if not is_tidy or abs(direction(shin, foot)[0]) > 0.28:
            swing(foot, None, None)
            swing(side + "Toes", None, None)
    return turns
