"""Keeps a figure's feet on the ground, whatever its proportions."""

import itertools
from collections.abc import Iterable, Mapping

import numpy as np

from wgtoon.core.arrays import Floats
from wgtoon.scene.humanoid.bones import LEG, SIDES, TORSO, sided
from wgtoon.scene.humanoid.figure import Figure, figure_from, figure_in
from wgtoon.scene.humanoid.leg_ik import with_ankle_raised
from wgtoon.scene.humanoid.t_pose import Humanoid
from wgtoon.scene.rotations import Y

_DIRECTIONS = np.array([each for each in itertools.product(range(-2, 3), repeat=3) if any(each)])
_BODY = (*TORSO, "neck", "head", *sided(*LEG))
# These are shares of the leg's length.
# A foot this close to the ground is on it, since captured motion is no more exact than that.
_TOUCHING = 0.025
# A clip whose feet come this close to a likely floor shows where the floor really is.
_FLOOR_ERROR = 0.2
# How far below the hip joints a seat lies: on a bare skeleton, and at most.
_BARE_SEAT, _DEEPEST_SEAT = 0.13, 0.5
# A jolt of the hips that is smaller than this is left, so that the legs keep the actor's angles.
_LEAST_JOLT = 0.02

# The seat rests on the ground below the first share of its standing height, and is clear above
# the second.
_RESTING = (0.15, 0.45)
_JOLT_SECONDS = 0.12


class Contacts:
    """The points with which a figure can touch the ground."""

    def __init__(self, humanoid: Humanoid, flesh: Mapping[str, Floats]) -> None:
        self._humanoid, self.leg_length = humanoid, humanoid.leg_length
        self._points = {
            bone: points[np.unique((points @ _DIRECTIONS.T).argmax(axis=0))]
            for bone, points in flesh.items()
            if bone in _BODY
        }
        self._feet = [bone for bone in sided(*LEG[1:]) if bone in self._points]
        self.has_soles = bool(self._feet)
        if not self.has_soles:
            self._points |= (soles := _soles(humanoid))
            self._feet = list(soles)

    def feet(self, figure: Figure) -> Floats:
        """The height of the lowest point below the knees, at each moment."""
        return self._lowest(figure, self._feet)

    def body(self, figure: Figure) -> Floats:
        """The same for all but the arms, whose props would hold the figure up."""
        return self._lowest(figure, self._points)

    def seat(self, figure: Figure) -> Floats:
        """The same for the hips, which a figure sits or lies on. A long robe does not count."""
        pelvis = figure.pelvis[:, 1]
        if "hips" not in self._points:
            return pelvis - _BARE_SEAT * self.leg_length
        return self._lowest(figure, ["hips"]).clip(min=pelvis - _DEEPEST_SEAT * self.leg_length)

    def leg(self, figure: Figure, side: str) -> Floats:
        """The same for one leg, below its knee."""
        bones = [bone for bone in self._feet if bone.startswith(side)]
        return self._lowest(figure, bones) if bones else figure.places[side + "LowerLeg"][:, 1]

    def standing_seat(self) -> float:
        """How far the seat is above the soles in a T-pose."""
        figure = figure_from(self._humanoid, {"hips": np.eye(3)[None]})
        return float((self.seat(figure) - self.feet(figure))[0])

    def floor(self) -> float:
        """The height of the ground that the model was made to stand on."""
        humanoid = self._humanoid
        lowest = float(self.feet(figure_in(humanoid, humanoid.skeleton.rest_world[None]))[0])
        is_mid_stride = not humanoid.rests_neutral and abs(lowest) < 0.4 * humanoid.leg_length
        return 0.0 if is_mid_stride else lowest

    def _lowest(self, figure: Figure, bones: Iterable[str]) -> Floats:
        heights = [
            (figure.turns[bone][:, 1] @ self._points[bone].T).min(axis=1)
            + figure.places[bone][:, 1]
            for bone in bones
        ]
        lowest: Floats = np.min(heights, axis=0)
        return lowest


def lift_for(
    figure: Figure, own: Contacts, actor: Figure, theirs: Contacts, scale: float
) -> Floats:
    """How far to raise a figure at each moment, so that its feet are as high as the actor's."""
    feet, leg, joints = theirs.feet(actor), theirs.leg_length, _lowest_joint(actor)
    floor, ground = _floor_in(actor, theirs), own.floor()
    heights = (feet - floor) / leg
    heights = np.where(heights < 2 * _TOUCHING, np.maximum(2 * (heights - _TOUCHING), 0), heights)
    by_feet = ground + scale * leg * heights - own.feet(figure)
    # In a handstand, or lying with the legs up, it is the hips that follow the actor's.
    by_hips = ground + scale * (actor.pelvis[:, 1] - floor) - figure.pelvis[:, 1]
    share = np.clip((feet - joints) / (0.3 * leg), 0, 1)
    lift: Floats = np.maximum(by_feet + share * (by_hips - by_feet), ground - own.body(figure))
    return lift


def grounded(
    figure: Figure, own: Contacts, actor: Figure, theirs: Contacts, scale: float, times: Floats
) -> Figure:
    """Bends the knees of a figure raised by `lift_for`, where its hips cannot follow its feet.

    That is where other proportions would jolt the hips, and where the actor sits or lies.
    """
    floor, ground = _floor_in(actor, theirs), own.floor()
    soles = own.feet(figure)

    offset = figure.pelvis[:, 1] - scale * actor.pelvis[:, 1]
    jolt, least = offset - _smoothed(offset, times), _LEAST_JOLT * own.leg_length
    jolt -= jolt.clip(-least, least)
    height = (theirs.seat(actor) - floor) / max(theirs.standing_seat(), 0.1 * theirs.leg_length)
    resting = np.interp(height, _RESTING, (1, 0))
    clearance = np.interp(height, (0, *_RESTING), (0, 0, _RESTING[1])) * own.standing_seat()
    excess = np.maximum(own.seat(figure) - ground - clearance, 0)
    drop = jolt + resting * (excess - jolt)

    figure = figure.moved(-drop[:, None] * Y)
    for side in SIDES:
        rise = np.maximum(jolt * (1 - resting), ground - own.leg(figure, side))
        figure = with_ankle_raised(figure, side, rise)
    # A leg that could not reach brings the hips back.
    missed = (soles - own.feet(figure)) * (1 - resting)
    return figure.moved(np.maximum(missed, ground - own.body(figure))[:, None] * Y)


def _smoothed(values: Floats, times: Floats) -> Floats:
    """The mean over a short window. A clip that ends as it starts is taken to repeat."""
    if (seconds := times[-1] - times[0]) <= 0:
        return values
    near = times[:, None] + np.linspace(-_JOLT_SECONDS, _JOLT_SECONDS, 13)
    if abs(values[-1] - values[0]) <= 0.02 * np.ptp(values):
        near = times[0] + (near - times[0]) % seconds
    smoothed: Floats = np.interp(near, times, values).mean(axis=1)
    return smoothed


def _lowest_joint(figure: Figure) -> Floats:
    lowest: Floats = np.min([place[:, 1] for place in figure.places.values()], axis=0)
    return lowest


def _floor_in(actor: Figure, contacts: Contacts) -> float:
    """The floor of a clip. A bare skeleton's rest pose says little, so its feet are watched."""
    lowest = np.minimum(contacts.feet(actor), _lowest_joint(actor))
    is_standing = actor.turns["hips"][:, 1, 1] > 0.8
    seen = float(np.quantile(lowest[is_standing] if is_standing.any() else lowest, 0.15))
    margin, made_on = _FLOOR_ERROR * contacts.leg_length, contacts.floor()
    # A model that starts on its own floor, or never stands, may sink into it as it falls.
    starts_there = abs(lowest[0] - made_on) < _TOUCHING * contacts.leg_length
    if contacts.has_soles and seen < made_on and (starts_there or not is_standing.any()):
        return made_on
    likely = [each for each in (made_on, 0.0) if each < seen + margin]
    if likely and seen - max(likely) > margin:  # The whole clip is in the air, as in a fall.
        return max(likely)
    return max(seen, made_on) if contacts.has_soles and made_on in likely else seen


def _soles(humanoid: Humanoid) -> dict[str, Floats]:
    """For a bare skeleton: a point under each ankle and toe joint, level with the lowest joint."""
    places = figure_from(humanoid, {"hips": np.eye(3)[None]}).places
    joints: dict[str, list[Floats]] = {}
    for side in SIDES:
        present = [side + part for part in LEG[1:] if side + part in places]
        joints |= {bone: [np.zeros(3)] for bone in present[1:] or present}
        tips = humanoid.skeleton.children[humanoid.rows[present[-1]]]
        joints[present[-1]] += [humanoid.offset(tip, present[-1]) for tip in tips]
    sole = min(places[bone][0, 1] + point[1] for bone, each in joints.items() for point in each)
    return {
        bone: np.array([(x, sole - places[bone][0, 1], z) for x, _, z in each])
        for bone, each in joints.items()
    }
