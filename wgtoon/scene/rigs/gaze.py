"""Turns a line of sight into eye rotations or expression weights, as VRM's lookAt defines."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from wgsl.params.values import Vector, as_number, items_of
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats
from wgtoon.scene.rotations import X, Y, about

GazeLike: TypeAlias = Literal["camera"] | Iterable[float] | None
Gaze: TypeAlias = tuple[float, ...]
"""Degrees to the character's left and upwards; or the three coordinates of a point to look at."""


class RangeMap(NamedTuple):
    most_input: float
    most_output: float

    def __call__(self, degrees: float) -> float:
        share = min(abs(degrees) / max(self.most_input, 1e-3), 1.0)
        return math.copysign(share, degrees) * self.most_output


class LookAt(NamedTuple):
    """The defaults suit eye bones in a file that says nothing of how far they may turn."""

    moves_bones: bool = True
    offset: Vector | None = None
    """Of the point between the eyes, in the head node's own space."""
    inner: RangeMap = RangeMap(30, 30)
    outer: RangeMap = RangeMap(30, 30)
    down: RangeMap = RangeMap(20, 20)
    up: RangeMap = RangeMap(20, 20)

    def eye_rotations(self, left: float, up: float) -> dict[str, Floats]:
        """In the head's frame: x to its left, y up and z ahead."""
        tilt = about(X, -(self.up if up > 0 else self.down)(up))
        maps = (self.outer, self.inner) if left > 0 else (self.inner, self.outer)
        return {
            eye: about(Y, turn(left)) @ tilt
            for eye, turn in zip(("leftEye", "rightEye"), maps, strict=True)
        }

    def weights(self, left: float, up: float) -> list[tuple[str, float]]:
        return [
            ("lookLeft", self.outer(max(left, 0))),
            ("lookRight", self.outer(max(-left, 0))),
            ("lookUp", self.up(max(up, 0))),
            ("lookDown", self.down(max(-up, 0))),
        ]


def angles_towards(direction: Floats) -> tuple[float, float]:
    """Degrees left and up, for a direction in the head's frame."""
    x, y, z = direction.tolist()
    return math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def as_gaze(value: object) -> Gaze | None:
    if value is None:
        return None
    if len(items := items_of(value)) not in (2, 3):
        raise InvalidValueError(
            f'A gaze is "camera", two angles (left, up), or a point (x, y, z), not {value!r}.'
        )
    return tuple(as_number(each, "gaze") for each in items)
