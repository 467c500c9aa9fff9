"""Where the ground lies, and where shadows fall on it."""

import math
from typing import NamedTuple

import numpy as np

from wgsl.params.effects import Ground
from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats
from wgtoon.looks.look import Look
from wgtoon.scene.lights import Light, PointLight, Sun, key_light_first
from wgtoon.scene.points import posed_points
from wgtoon.scene.scene import Scene

# A light lower than this sine would throw a shadow too long to hold.
_LOWEST_LIGHT = 0.02


class Shadow(NamedTuple):
    height: float
    slant: tuple[float, float]


def shadow_of(scene: Scene, look: Look | None) -> Shadow | None:
    """Where the shadow falls on the look's ground. None if there is no ground or no shadow."""
    if not (look and look.ground):
        return None
    height, (x, _, z) = _height(scene, look.ground), scene.rest_pose().subject_sphere.center
    slant = _slant(key_light_first(scene.lights)[0], (x, height, z))
    return Shadow(height, slant) if slant else None


def with_shadow(points: Floats, shadow: Shadow | None, longest: float = math.inf) -> Floats:
    """The points, and where their shadows fall. `longest` cuts a shadow short, in heights."""
    if shadow is None:
        return points
    x, z = np.array(shadow.slant) / max(math.hypot(*shadow.slant) / longest, 1)
    heights = np.maximum(points[:, 1:2] - shadow.height, 0)
    return np.concatenate([points, points - heights * (x, 1, z)])


def _height(scene: Scene, ground: Ground) -> float:
    if not ground.follows_model:
        return ground.height
    pose = scene.rest_pose()
    if pose.lowest is None:
        pose.lowest = min((float(each[:, 1].min()) for each in posed_points(pose)), default=0.0)
    return pose.lowest + ground.height


def _slant(light: Light, foot: Vector) -> tuple[float, float] | None:
    """How far a ray towards the light moves along x and z for each unit that it rises."""
    if isinstance(light, Sun):
        x, y, z = light.direction
    else:
        assert isinstance(light, PointLight)
        x, y, z = (a - b for a, b in zip(light.position, foot, strict=True))
    return (x / y, z / y) if light.shadows and y > _LOWEST_LIGHT * (abs(x) + abs(z)) else None
