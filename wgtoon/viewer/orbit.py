"""The camera that the pointer moves, and the sun that it drags."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wgsl.params.values import Vector
from wgtoon.looks.look import Look
from wgtoon.output.cameras import moved
from wgtoon.scene.camera import DEFAULT_YAW, Camera, orbit_axes
from wgtoon.scene.framing import DEFAULT_PITCH
from wgtoon.scene.scene import Scene

_DEGREES_PER_POINT = 0.4
_ZOOM_PER_NOTCH = 1.15
_MOST_ZOOM = 200.0


@dataclass(frozen=True)
class Orbit:
    """Its fields are the camera options of `wgtoon render`, so a command can reproduce it."""

    yaw: float = DEFAULT_YAW
    pitch: float = DEFAULT_PITCH
    orthographic: bool = False
    zoom: float = 1.0
    target: Vector | None = None

    def framed(self) -> "Orbit":
        return Orbit(self.yaw, self.pitch, self.orthographic)

    def turned(self, right: float, down: float) -> "Orbit":
        """Turns the model with the pointer. Angles are rounded, so that they are easy to type."""
        yaw = math.remainder(self.yaw - right * _DEGREES_PER_POINT, 360)
        pitch = min(max(self.pitch + down * _DEGREES_PER_POINT, -90), 90)
        return replace(self, yaw=round(yaw, 1), pitch=round(pitch, 1))

    def zoomed(self, notches: float) -> "Orbit":
        zoom = self.zoom * _ZOOM_PER_NOTCH ** min(max(notches, -50), 50)
        return replace(self, zoom=round(min(max(zoom, 1 / _MOST_ZOOM), _MOST_ZOOM), 9))

    def panned(self, camera: Camera, right: float, down: float, size: tuple[int, int]) -> "Orbit":
        """Pans so that a point at the target's depth stays under the pointer."""
        depth = 1.0 if camera.height else math.dist(camera.position, camera.target)
        per_point = 2 * camera.half_height(size[0] / size[1]) * depth / size[1]
        axes = np.array(camera.axes())
        return replace(self, target=_vector(camera.target + per_point * ((-right, down, 0) @ axes)))

    def camera(
        self, scene: Scene, clip: str | None, look: Look | None = None, **subject: Any
    ) -> Camera:
        """`subject` holds more keywords for `Camera.fit`."""
        fitted = Camera.fit(scene, self.yaw, self.pitch, self.orthographic, clip, look, **subject)
        return moved(fitted, self.zoom, self.target)


def angles_of(direction: Vector) -> tuple[float, float]:
    """Yaw and pitch, as a camera looking from that direction would have."""
    x, y, z = direction
    return math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def dragged(direction: Vector, right: float, down: float) -> Vector:
    """A direction on the camera's side of the model moves the way that the pointer does."""
    orbit = Orbit(*angles_of(direction)).turned(-right, -down)
    return direction_at(orbit.yaw, orbit.pitch)


def direction_at(yaw: float, pitch: float) -> Vector:
    # The pitch stops short of vertical, where the yaw could not be recovered.
    return orbit_axes(yaw, min(max(pitch, -89.9), 89.9)).back


def _vector(array: np.ndarray) -> Vector:
    x, y, z = array.tolist()
    return x, y, z
