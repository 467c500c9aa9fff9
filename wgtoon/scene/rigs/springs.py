"""Spring bones and their colliders, stepped as VRMC_springBone's reference algorithm does."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats, Integers, normalized
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import inverted, transposed, turned
from wgtoon.scene.tree import inherited, with_ancestors

_TINY = 1e-30


class Collider(NamedTuple):
    """A capsule, or a sphere if its ends coincide, in its node's space."""

    row: int
    offset: Vector
    tail: Vector
    radius: float
    inside: bool = False
    """Whether it holds joints in, instead of keeping them out."""
    normal: Vector | None = None
    """With this, it is a plane through `offset`."""


class Joint(NamedTuple):
    row: int
    tail: Vector
    """In the joint's own space."""
    stiffness: float
    gravity: Vector
    drag: float
    hit_radius: float
    center: int
    """The row whose movement causes no swinging. Row 0 stands for the world."""
    colliders: tuple[int, ...]


class State(NamedTuple):
    """Where the tails are, and were one step before, each in the space of its centre."""

    current: Floats
    previous: Floats


class _Level(NamedTuple):
    """The joints that have the same number of spring joints above them."""

    joints: slice
    colliders: Integers
    reaches: Floats
    """(joints, colliders): how close a tail may come to each, or NaN if they ignore each other."""


class Springs:
    def __init__(
        self, joints: Sequence[Joint], colliders: Sequence[Collider], skeleton: Skeleton
    ) -> None:
        by_row = {joint.row: joint for joint in joints if any(joint.tail)}
        labels = np.full(len(skeleton.parents), -1)
        labels[list(by_row)] = list(by_row)
        above = inherited(labels, skeleton.climbs)[skeleton.parents].tolist()
        depths, levels = {-1: -1}, defaultdict(list)
        for row in sorted(by_row):
            depths[row] = depths[above[row]] + 1
            levels[depths[row]].append(by_row[row])
        self._joints = ordered = [joint for level in levels.values() for joint in level]
        numbers = {joint.row: at for at, joint in enumerate(ordered)}

        self.rows = np.array([joint.row for joint in ordered], np.intp)
        self.tails = np.array([joint.tail for joint in ordered], np.float64).reshape(-1, 3)
        self._above = np.array([numbers.get(above[row], -1) for row in numbers], np.intp)
        self._centers = np.array([joint.center for joint in ordered], np.intp)
        self._stiffness = np.array([[joint.stiffness] for joint in ordered])
        self._gravity = np.array([joint.gravity for joint in ordered])
        self._inertia = np.array([[1 - joint.drag] for joint in ordered])

        self._colliders = list(colliders)
        self._collider_rows = np.array([each.row for each in colliders], np.intp)
        ends = [
            (*each.offset, 1, *each.tail, 1, *(each.normal or (0, 0, 0)), 0) for each in colliders
        ]
        self._collider_ends = np.array(ends, np.float64).reshape(-1, 3, 4).swapaxes(1, 2)
        self._is_plain = np.array([not (each.inside or each.normal) for each in colliders], bool)
        self._has_capsules = any(each.offset != each.tail for each in colliders)
        self._levels = [self._level(each, numbers[each[0].row]) for each in levels.values()]

        used = np.zeros(len(skeleton.parents), bool)
        used[np.concatenate([self.rows, self._centers, self._collider_rows])] = True
        self.inputs = with_ancestors(used, skeleton.climbs)
        """The rows whose transforms the result depends on."""

    def _level(self, joints: Sequence[Joint], first: int) -> _Level:
        used = sorted({each for joint in joints for each in joint.colliders})
        reaches = np.full((len(joints), len(used)), np.nan)
        for at, joint in enumerate(joints):
            radii = [self._colliders[each].radius + joint.hit_radius for each in joint.colliders]
            reaches[at, np.searchsorted(used, joint.colliders)] = radii
        # Other shapes are always looked at closely, which an infinite reach ensures.
        reaches[:, ~self._is_plain[used]] += np.inf
        return _Level(slice(first, first + len(joints)), np.array(used, np.intp), reaches)

    def at_rest(self, world: Floats) -> State:
        """For joints that have not swung, given the world matrices of one moment."""
        spaces = np.linalg.pinv(world[self._centers]) @ world[self.rows]
        tails = turned(spaces[:, :3, :3], self.tails) + spaces[:, :3, 3]
        return State(tails, tails)

    def run(self, state: State, worlds: Floats, seconds: float) -> tuple[State, Floats]:
        """Takes a step of `seconds` to each of the (steps, rows, 4, 4) poses that ignore springs.

        Also gives each tail's direction after each step, in the space of its unswung joint.
        """
        own, centers = worlds[:, self.rows], worlds[:, self._centers]
        unique, places = np.unique(self._centers, return_inverse=True)
        to_centers = inverted(worlds[:, unique])[:, places]
        hanging = np.flatnonzero(self._above >= 0)
        own[:, hanging] = inverted(own[:, self._above[hanging]]) @ own[:, hanging]
        shapes = (worlds[:, self._collider_rows, :3] @ self._collider_ends).swapaxes(2, 3)
        shapes[:, :, 1] -= shapes[:, :, 0]

        current, previous = state
        stiffness, fall = self._stiffness * seconds, self._gravity * seconds
        swung, tails = np.empty(own.shape[1:]), np.empty(self.tails.shape)
        bases, bones = np.empty((*own.shape[:2], 3, 3)), np.empty((*own.shape[:2], 3))
        for step in range(len(worlds)):
            coasting = current + (current - previous) * self._inertia
            free = turned(centers[step, :, :3, :3], coasting) + centers[step, :, :3, 3] + fall
            for depth, level in enumerate(self._levels):
                joints = level.joints
                base = own[step, joints]
                base = swung[self._above[joints]] @ base if depth else base
                linear, heads = base[:, :3, :3], base[:, :3, 3]
                unswung = turned(linear, self.tails[joints])
                length = _lengths(unswung)
                bone = free[joints] - heads + unswung * (stiffness[joints] / length)
                bone *= length / _lengths(bone)
                if len(level.colliders):
                    self._collide(level, heads, bone, shapes[step])
                tails[joints], bases[step, joints], bones[step, joints] = heads + bone, linear, bone
                if level is not self._levels[-1]:
                    swung[joints] = base
                    swung[joints, :3, :3] = _swing(linear, unswung / length, bone / length)
            previous = current
            current = turned(to_centers[step, :, :3, :3], tails) + to_centers[step, :, :3, 3]
        return State(current, previous), normalized(turned(transposed(bases), bones))

    def _collide(self, level: _Level, heads: Floats, bones: Floats, shapes: Floats) -> None:
        """Pushes bones out, in place. Only the few tails that touch anything are handled singly."""
        starts, spans = shapes[level.colliders, 0], shapes[level.colliders, 1]
        offsets = (heads + bones)[:, None] - starts
        if self._has_capsules:
            shares = (np.vecdot(offsets, spans) / (np.vecdot(spans, spans) + _TINY)).clip(0, 1)
            offsets -= shares[..., None] * spans
        touching = _lengths(offsets)[..., 0] < level.reaches
        if touching.any():
            listed = shapes.tolist()
            for at in np.flatnonzero(touching.any(axis=1)).tolist():
                joint = self._joints[level.joints.start + at]
                bones[at] = self._pushed(joint, heads[at].tolist(), bones[at].tolist(), listed)

    def _pushed(
        self, joint: Joint, head: list[float], bone: list[float], shapes: list[list[list[float]]]
    ) -> Vector:
        """Each collider acts in turn, on the result of the one before."""
        (hx, hy, hz), (x, y, z), length = head, bone, math.hypot(*bone)
        for index in joint.colliders:
            collider, ((sx, sy, sz), (ax, ay, az), normal) = self._colliders[index], shapes[index]
            dx, dy, dz = hx + x - sx, hy + y - sy, hz + z - sz
            if ax or ay or az:
                share = (dx * ax + dy * ay + dz * az) / (ax * ax + ay * ay + az * az + _TINY)
                share = min(max(share, 0.0), 1.0)
                dx, dy, dz = dx - share * ax, dy - share * ay, dz - share * az
            if collider.normal:
                size = math.hypot(*normal) + _TINY
                height = (dx * normal[0] + dy * normal[1] + dz * normal[2]) / size
                (dx, dy, dz), depth = normal, joint.hit_radius - height
            elif collider.inside:
                size = -math.hypot(dx, dy, dz) - _TINY
                depth = -size + joint.hit_radius - collider.radius
            else:
                size = math.hypot(dx, dy, dz) + _TINY
                depth = collider.radius + joint.hit_radius - size
            if depth > 0:
                x, y, z = x + dx * depth / size, y + dy * depth / size, z + dz * depth / size
                shrink = length / (math.hypot(x, y, z) + _TINY)
                x, y, z = x * shrink, y * shrink, z * shrink
        return x, y, z


def _lengths(vectors: Floats) -> Floats:
    """As a column, and never zero. On a few vectors this is twice as quick as `lengths`."""
    found: Floats = np.sqrt(np.vecdot(vectors, vectors) + _TINY)[..., None]
    return found


def _swing(linear: Floats, start: Floats, end: Floats) -> Floats:
    """Turns each matrix by the smallest rotation between unit vectors, as two reflections."""
    for mirror in ((start + end) / _lengths(start + end), end):
        linear = linear - 2 * mirror[:, :, None] * (mirror[:, None] @ linear)
    return linear
