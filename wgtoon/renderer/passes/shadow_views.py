"""Chooses the size of the shadow maps, and the views that each light's are drawn from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats, lengths
from wgtoon.renderer.projection import axes_along
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Light, PointLight, Sun

_TEXELS_PER_PIXEL = 1.3
# A scene that needs texels this much coarser than the image asks for gets a second, sharp view.
_MOST_COARSENING = 2.1
_CUBE = np.array([(1.0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
_MARGIN = 1.02
_LEAST_SIDE = 256


class Casters(NamedTuple):
    """A bounding sphere for each mesh that casts shadows."""

    centers: Floats
    radii: Floats


class ShadowView(NamedTuple):
    matrix: Floats
    """From the world to its clip space, with reversed depth."""
    eye: tuple[float, ...]
    """The light's position and 1, or the direction to it and 0."""
    texel: float
    """In world units; for a lamp, per unit of distance."""


def largest_side(image_size: tuple[float, float], lights: Sequence[Light]) -> int:
    """It follows the image's side, so that small sprites are not slowed by their shadows."""
    count = sum(2 if isinstance(each, Sun) else 6 for each in lights if each.shadows)
    most = 4096 if count <= 2 else 2048 if count <= 7 else 1024 if count <= 24 else 512
    return min(max(math.ceil(2 * max(image_size) / 128) * 128, _LEAST_SIDE), most)


def texel_wanted(camera: Camera, focus: Vector, image_size: tuple[float, float]) -> float:
    """The same all round an orbit, so that a still scene's shadow map is drawn once."""
    distance = 1 if camera.fov is None else math.dist(camera.position, focus)
    pixel = 2 * camera.half_height(image_size[0] / image_size[1]) * distance / image_size[1]
    return _rounded_up(pixel / _TEXELS_PER_PIXEL / 2**0.25)


def shadow_views(
    lights: Sequence[Light], casters: Casters, texel: float, side: int, focus: Vector
) -> tuple[int, list[list[ShadowView]]]:
    """The side that the maps need, which is at most `side`, and each light's views."""
    casting = [each for each in lights if each.shadows and casters.radii.any()]
    boxes = {each: _box(each, casters) for each in casting if isinstance(each, Sun)}
    if boxes and len(boxes) == len(set(casting)):
        widest = max(float((high - low)[:2].max()) for _, low, high in boxes.values())
        needed = _rounded_up(max(widest * _MARGIN / texel, _LEAST_SIDE))
        side = min(side, math.ceil(needed / 128) * 128)

    def views_of(light: Light) -> list[ShadowView]:
        if isinstance(light, Sun):
            return _sun_views(*boxes[light], texel, side, np.array(focus))
        assert isinstance(light, PointLight)
        return _lamp_views(np.array(light.position), casters, side)

    return side, [views_of(each) if each in casting else [] for each in lights]


def _box(sun: Sun, casters: Casters) -> tuple[Floats, Floats, Floats]:
    """The sun's axes, and the least and greatest corner of the casters along them."""
    axes = axes_along(np.array(sun.direction))
    centers = axes @ casters.centers.T
    return axes, (centers - casters.radii).min(axis=1), (centers + casters.radii).max(axis=1)


def _sun_views(
    axes: Floats, low: Floats, high: Floats, texel: float, side: int, focus: Floats
) -> list[ShadowView]:
    whole = _rounded_up(float((high - low)[:2].max()) * _MARGIN / side)

    def view(middle: Floats, step: float) -> ShadowView:
        # Texels keep their places in the world, so a still part's shadow does not crawl.
        snapped = np.rint(middle[:2] / step) * step
        depth = high[2] - low[2]
        matrix = np.eye(4)
        matrix[:2] = np.column_stack([axes[:2], -snapped]) * 2 / (step * side)
        matrix[2] = np.append(axes[2], 0.1 * depth - low[2]) / (1.2 * depth)
        return ShadowView(matrix, (*axes[2].tolist(), 0), step)

    if whole <= _MOST_COARSENING * texel:
        return [view((low + high) / 2, max(whole, texel))]
    return [view(axes @ focus, texel * 2**0.5), view((low + high) / 2, whole)]


def _lamp_views(position: Floats, casters: Casters, side: int) -> list[ShadowView]:
    center = casters.radii @ casters.centers / casters.radii.sum()
    radius = float((lengths(casters.centers - center) + casters.radii).max())

    def view(back: Floats, spread: float, near: float) -> ShadowView:
        axes = axes_along(back)
        rows = np.column_stack([axes, -axes @ position])
        matrix = np.vstack([rows[:2] / (spread * _MARGIN), (0, 0, 0, near), -rows[2]])
        return ShadowView(matrix, (*position.tolist(), 1), 2 * spread * _MARGIN / side)

    offset = position - center
    if (distance := float(np.linalg.norm(offset))) > 1.3 * radius:
        spread = radius / math.sqrt(distance**2 - radius**2)
        return [view(offset / distance, spread, 0.5 * (distance - radius))]
    return [view(-ahead, 1, 1e-3 * radius) for ahead in _CUBE]


def _rounded_up(length: float) -> float:
    """To one of two steps an octave."""
    return float(2 ** (math.ceil(2 * math.log2(max(length, 1e-30)) - 1e-6) / 2))
