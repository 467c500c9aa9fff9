"""Chooses the views that each light's shadow map is drawn from."""

import math

import numpy as np

from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Light, PointLight, Sun
from wgtoon.scene.pose import Pose

_TEXELS_PER_PIXEL = 1.3
# A scene that needs texels this much coarser than the image asks for gets a second, sharp view.
_MOST_COARSENING = 2.1
_CUBE = np.array([(1.0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
_MARGIN = 1.02


def side_for(image_size: tuple[int, int], view_count: int) -> int:
    """A shadow map's side. It follows the image's, so small sprites are not slowed by it."""
    most = (
        4096 if view_count <= 2 else 2048 if view_count <= 7 else 1024 if view_count <= 24 else 512
    )
    return min(max(-(-2 * max(image_size) // 128) * 128, 256), most)


def texel_wanted(camera: Camera, focus: Vector, image_size: tuple[int, int]) -> float:
    """The same all round an orbit, so that a still scene's shadow map is drawn once."""
    distance = 1 if camera.fov is None else math.dist(camera.position, focus)
    pixel = 2 * camera.half_height(image_size[0] / image_size[1]) * distance / image_size[1]
    return _rounded_up(pixel / _TEXELS_PER_PIXEL / 2**0.25)


def views_of(light: Light, pose: Pose, texel: float, side: int, focus: Floats) -> list[Floats]:
    """Matrices from the world to each view's clip space, with reversed depth."""
    if not (light.shadows and pose.sphere.radius):
        return []
    if isinstance(light, Sun):
        return _sun_views(np.array(light.direction), pose, texel, side, focus)
    assert isinstance(light, PointLight)
    position, radius = np.array(light.position), pose.sphere.radius
    offset = position - pose.sphere.center
    if (distance := float(np.linalg.norm(offset))) > 1.3 * radius:
        spread = radius / math.sqrt(distance**2 - radius**2)
        return [_perspective(position, offset / distance, spread, 0.5 * (distance - radius))]
    return [_perspective(position, -ahead, 1, 1e-3 * radius) for ahead in _CUBE]


def _sun_views(
    direction: Floats, pose: Pose, texel: float, side: int, focus: Floats
) -> list[Floats]:
    axes = _axes(direction)
    centers = axes @ pose.centers.T
    low, high = (centers - pose.radii).min(axis=1), (centers + pose.radii).max(axis=1)
    whole = _rounded_up(float((high - low)[:2].max()) * _MARGIN / side)

    def view(middle: Floats, step: float) -> Floats:
        # Texels keep their places in the world, so a still part's shadow does not crawl.
        snapped = np.rint(middle[:2] / step) * step
        depth = high[2] - low[2]
        matrix = np.eye(4)
        matrix[:2] = np.column_stack([axes[:2], -snapped]) * 2 / (step * side)
        matrix[2] = np.append(direction, 0.1 * depth - low[2]) / (1.2 * depth)
        return matrix

    if whole <= _MOST_COARSENING * texel:
        return [view((low + high) / 2, max(whole, texel))]
    return [view(axes @ focus, texel * 2**0.5), view((low + high) / 2, whole)]


def _perspective(position: Floats, back: Floats, spread: float, near: float) -> Floats:
    axes = _axes(back)
    view = np.column_stack([axes, -axes @ position])
    return np.vstack([view[:2] / (spread * _MARGIN), (0, 0, 0, near), -view[2]])


def _axes(back: Floats) -> Floats:
    x, y, z = back.tolist()
    level = math.hypot(x, z)
    rx, rz = (z / level, -x / level) if level > 1e-6 else (1.0, 0.0)
    return np.array([(rx, 0, rz), (y * rz, z * rx - x * rz, -y * rx), (x, y, z)])


def _rounded_up(length: float) -> float:
    """To one of two steps an octave."""
    return float(2 ** (math.ceil(2 * math.log2(max(length, 1e-30)) - 1e-6) / 2))
