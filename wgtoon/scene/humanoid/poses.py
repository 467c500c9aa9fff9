"""Ready-made poses that suit any humanoid."""

import math
from collections.abc import Mapping

import numpy as np

from wgtoon.core.arrays import Floats, lengths, normalized
from wgtoon.scene.humanoid.bones import FINGERS, SIDES, TORSO, sided
from wgtoon.scene.humanoid.figure import figure_from, figure_in, leaders_of, local_matrices
from wgtoon.scene.humanoid.flesh import flesh_of
from wgtoon.scene.humanoid.footing import Contacts
from wgtoon.scene.humanoid.recognition import weighted_rows
from wgtoon.scene.humanoid.t_pose import Humanoid
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rotations import X, Y, Z, about

POSES = ("relaxed", "t", "rest")

# All angles are in degrees, and for the left side.
# A loose hand curls more at each finger from the index on. The last number spreads it forwards.
_CURLS = {
    "Index": (12, 20, 12, 0),
    "Middle": (16, 26, 14, 0),
    "Ring": (22, 32, 16, 1),
    "Little": (28, 36, 18, 1),
}
# How far an arm hangs out from the vertical, for a slim figure and at most.
_LEAST_SPREAD, _MOST_SPREAD = 11.0, 50.0
_MIRROR = np.diag([-1.0, 1, 1])


def pose_matrices(model: Model, humanoid: Humanoid, name: str) -> dict[int, Floats]:
    """The local matrix of each row that one of POSES sets."""
    leaders = leaders_of(humanoid, humanoid.rows, weighted_rows(model))
    if name == "rest":
        return {row: humanoid.skeleton.matrices[row] for row in leaders}
    flesh = flesh_of(model, humanoid)
    turns: dict[str, Floats] = {"hips": np.eye(3)}
    if name == "relaxed":
        # The legs stand as they were modelled.
        legs = [bone for bone in humanoid.rows if bone.endswith(("Leg", "Foot", "Toes"))]
        turns |= {bone: humanoid.straightening[bone].T for bone in legs}
        for side in SIDES:
            arm = _hanging_arm(_spread(humanoid, flesh, side))
            turns |= {side + part: _on(side, turn) for part, turn in arm.items()}
            turns |= relaxed_fingers(side, turns[side + "Hand"])
    figure = figure_from(humanoid, {bone: turn[None] for bone, turn in turns.items()})
    contacts = Contacts(humanoid, flesh)
    shift = figure_in(humanoid, humanoid.skeleton.rest_world[None]).places["hips"]
    shift[:, 1] = contacts.floor() - contacts.feet(figure)
    return dict(
        zip(leaders, local_matrices(humanoid, figure.moved(shift), leaders)[0], strict=True)
    )


def relaxed_fingers(side: str, hand: Floats) -> dict[str, Floats]:
    """Each finger bone's turn, given the hand's."""
    turns = {}
    for finger, (*curls, spread) in _CURLS.items():
        for bone, curl in zip(FINGERS[finger], np.cumsum(curls), strict=True):
            turns[bone] = about(Y, -spread) @ about(Z, -curl)
    # The thumb drops below the palm, and lies along the index finger.
    base = about(X, 32) @ about(Y, 10)
    for bone, bend in zip(FINGERS["Thumb"], (0, 12, 26), strict=True):
        turns[bone] = base @ about(Y, bend)
    return {side + bone: hand @ _on(side, turn) for bone, turn in turns.items()}


def _on(side: str, turn: Floats) -> Floats:
    return turn if side == "left" else _MIRROR @ turn @ _MIRROR


def _hanging_arm(spread: float) -> dict[str, Floats]:
    """The elbow sits a little behind the shoulder, and the palm faces the thigh."""
    upper = about(X, 4) @ about(Z, spread - 90) @ about(X, -6)
    lower = upper @ about(Y, -16)
    return {
        "Shoulder": about(Z, -4),
        "UpperArm": upper,
        "LowerArm": lower,
        "Hand": lower @ about(X, 16) @ about(Z, 3),
    }


def _spread(humanoid: Humanoid, flesh: Mapping[str, Floats], side: str) -> float:
    """The least angle from the vertical at which the forearm and hand clear the body."""
    places = figure_from(humanoid, {"hips": np.eye(3)[None]}).places
    shoulder, elbow = places[side + "UpperArm"][0], places[side + "LowerArm"][0]
    body = [flesh[bone] + places[bone] for bone in (*TORSO, *sided("UpperLeg")) if bone in flesh]
    if not body:
        return _LEAST_SPREAD
    upper_length, forearm = float(lengths(elbow - shoulder)), flesh.get(side + "LowerArm")
    girth = 0.15 * upper_length if forearm is None else float(np.median(lengths(forearm[:, 1:])))
    length = upper_length + 1.3 * float(
        lengths(humanoid.offsets.get(side + "Hand", elbow - shoulder))
    )
    points = (np.concatenate(body) - shoulder) * (1 if side == "left" else -1, -1, 1)
    reach = lengths(points[:, :2])
    beside = (
        (points[:, 1] > 0.8 * upper_length) & (reach < length) & (np.abs(points[:, 2]) < length / 3)
    )
    if not beside.any():
        return _LEAST_SPREAD
    sines = normalized(points[beside, :2])[:, 0]
    angles = np.arcsin(sines) + np.arcsin(np.minimum(girth / reach[beside], 1))
    return min(max(math.degrees(np.quantile(angles, 0.99)) + 2, _LEAST_SPREAD), _MOST_SPREAD)
