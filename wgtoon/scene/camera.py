"""Perspective and orthographic cameras."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from wgsl.params.values import Vector, VectorLike, as_number, as_positive, as_vector
from wgsl.support.errors import InvalidValueError
from wgtoon.looks.look import LookLike
from wgtoon.scene.rigs.expressions import ExpressionLike

if TYPE_CHECKING:
    from wgtoon.scene.scene import Scene

DEFAULT_YAW = -28.0
MARGIN = 1.1
"""How much larger than the model a fitted view is."""


class Axes(NamedTuple):
    right: Vector
    up: Vector
    back: Vector
    """From the target towards the camera."""


@dataclass(frozen=True)
class Camera:
    """Make one with `perspective`, `orthographic` or `fit`. Clip planes are automatic."""

    position: Vector
    target: Vector
    up: Vector
    fov: float | None = None
    """Vertical, in degrees. None for an orthographic camera."""
    height: float | None = None
    """In world units. None for a perspective camera."""
    least_aspect: float = 0.0
    """An image narrower than this zooms out, so that the sides are not cut off."""
    padding: float = 0.0
    """Pixels kept clear for the outline, by zooming out in an image too small to have them."""

    def __post_init__(self) -> None:
        if (self.fov is None) == (self.height is None):
            raise InvalidValueError("A camera has either a fov or a height.")
        if self.position == self.target:
            raise InvalidValueError("A camera's position and target must differ.")
        if not any(self.up):
            raise InvalidValueError("A camera's up cannot be zero.")

    @classmethod
    def perspective(
        cls, position: VectorLike, target: VectorLike, fov: float = 30, up: VectorLike = (0, 1, 0)
    ) -> "Camera":
        return cls(*_placement(position, target, up), fov=as_number(fov, "fov", 1e-3, 179))

    @classmethod
    def orthographic(
        cls, position: VectorLike, target: VectorLike, height: float, up: VectorLike = (0, 1, 0)
    ) -> "Camera":
        return cls(*_placement(position, target, up), height=as_positive(height, "height"))

    @classmethod
    def fit(
        cls,
        scene: "Scene",
        yaw: float | None = None,
        pitch: float | None = None,
        orthographic: bool = False,
        clip: str | None = None,
        look: LookLike = None,
        *,
        frame: str | None = None,
        time: float | None = None,
        expression: ExpressionLike = None,
    ) -> "Camera":
        """Frames the model, but not its sky, over the whole of `clip`, at one scale for every yaw.

        Yaw 0 looks at the front and 90 from +X; a positive pitch looks down. With no yaw, it is a
        three-quarter view, framed tightly for that side alone. With no pitch, a flatter model is
        seen from higher up. Given a `look` with a ground, it frames the shadow too.

        Args:
            frame: "face", "bust", "full", or a glob of nodes, meshes or materials.
            time: Frames this moment of the clip alone.
            expression: Allows for morph targets that change the model's size.
        """
        from wgtoon.scene.framing import fit_camera

        wanted = {"clip": clip, "frame": frame, "time": time, "expression": expression}
        return fit_camera(scene, yaw, pitch, orthographic, look, **wanted)

    def padded_for(self, size: tuple[int, int]) -> "Camera":
        zoom = 1 / (MARGIN * max(1 - 2 * self.padding / min(size), 0.5))
        if zoom <= 1:
            return self
        fov = self.fov and math.degrees(2 * math.atan(zoom * math.tan(math.radians(self.fov) / 2)))
        return replace(self, fov=fov, height=self.height and zoom * self.height, padding=0.0)

    def axes(self) -> Axes:
        back = _unit(along(self.position, self.target, -1))
        # Looking straight along `up` is a natural top view; put the model's front at the bottom.
        for up in (_unit(self.up), (0.0, 0.0, -back[1]), (0.0, 1.0, 0.0)):
            if math.hypot(*(side := _cross(up, back))) > 1e-9:
                break
        right = _unit(side)
        return Axes(right, _cross(back, right), back)

    def half_height(self, aspect: float) -> float:
        """Of the view: in world units if orthographic, else per unit of distance."""
        half = self.height / 2 if self.height else math.tan(math.radians(self.fov or 0) / 2)
        return half * max(1.0, self.least_aspect / aspect)


def orbit_axes(yaw: float, pitch: float) -> Axes:
    turn, tilt = math.radians(yaw), math.radians(pitch)
    right = (math.cos(turn), 0.0, -math.sin(turn))
    back = (math.sin(turn) * math.cos(tilt), math.sin(tilt), math.cos(turn) * math.cos(tilt))
    return Axes(right, _cross(back, right), back)


def _placement(position: object, target: object, up: object) -> tuple[Vector, Vector, Vector]:
    return as_vector(position, "position"), as_vector(target, "target"), as_vector(up, "up")


# These use plain floats, because each frame makes a camera and NumPy is slow on three numbers.
def along(start: Vector, step: Vector, count: float) -> Vector:
    return start[0] + step[0] * count, start[1] + step[1] * count, start[2] + step[2] * count


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return vector[0] / length, vector[1] / length, vector[2] / length
