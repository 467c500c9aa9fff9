"""A camera's projection, and the pixels that the scene can cover under it."""

import math
from collections.abc import Sequence

import numpy as np

from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats
from wgtoon.renderer.tiles import Tile
from wgtoon.scene.camera import Camera
from wgtoon.scene.pose import Sphere

# With the camera among the geometry, the near plane is this share of the distance to the target.
_NEAREST = 1e-3
_STRIDE_IN_VIEWS = 8


Rectangle = tuple[int, int, int, int]
"""Left, top, width and height."""
Span = tuple[float, float, float, float]
"""Left, bottom, right and top: in the world's units, or under perspective at a distance of 1."""
EVERYWHERE: Span = (-math.inf, -math.inf, math.inf, math.inf)


def origin_for(camera: Camera) -> Vector:
    """A point near what the camera looks at. Positions reach the GPU relative to it.

    It is the world's own origin unless 32-bit floats would be too coarse that far from there.
    """
    reach = camera.height or math.dist(camera.position, camera.target)
    stride = 2.0 ** math.ceil(math.log2(_STRIDE_IN_VIEWS * reach))
    x, y, z = camera.target
    return stride * round(x / stride), stride * round(y / stride), stride * round(z / stride)


def relative(point: Vector, origin: Vector) -> Vector:
    return point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]


def projection_of(
    camera: Camera, tile: Tile, spheres: Sequence[Sphere]
) -> tuple[list[float], tuple[float, ...], float]:
    """The matrix, the eye and the pixel size, as the Lens of lib/hull.wgsl defines them.

    Depth is reversed and spans `spheres`, so it does not depend on how far away they are.
    """
    right, up, back = camera.axes()
    half_height = camera.half_height(tile.aspect)

    def measure(axis: Sequence[float], scale: float) -> tuple[float, ...]:
        """The row that gives a point's scaled offset from the camera along an axis."""
        x, y, z = axis[0] * scale, axis[1] * scale, axis[2] * scale
        return x, y, z, -(x * camera.position[0] + y * camera.position[1] + z * camera.position[2])

    ahead = measure(back, -1)
    spans = [
        (ahead[0] * x + ahead[1] * y + ahead[2] * z + ahead[3], radius)
        for (x, y, z), radius in spheres
    ]
    nearest = min(middle - radius for middle, radius in spans)
    w: tuple[float, ...]
    if camera.fov is None:
        slack = 0.1 * (half_height + spheres[0].radius)
        near = max(nearest - slack, 0)
        depth_range = max(max(middle + radius for middle, radius in spans) + slack - near, slack)
        *slope, offset = measure(back, 1 / depth_range)
        depth, w = (*slope, offset + 1 + near / depth_range), (0.0, 0.0, 0.0, 1.0)
        eye = (*back, 0.0)
    else:
        least = _NEAREST * min(
            math.dist(camera.position, camera.target), spheres[0].radius or math.inf
        )
        depth, w = (0.0, 0.0, 0.0, max(0.5 * nearest, least)), ahead
        eye = (*camera.position, 1.0)

    rows = [
        measure(right, 1 / (half_height * tile.aspect)),
        measure(up, 1 / half_height),
        depth,
        w,
    ]
    if tile.size != tile.image_size:
        for axis, sign in ((0, 1), (1, -1)):
            corner, side, whole = (each[axis] for each in tile[:3])
            shift = sign * (2 * corner + side - whole)
            rows[axis] = tuple(
                (a * whole - b * shift) / side for a, b in zip(rows[axis], w, strict=True)
            )
    columns = [row[at] for at in range(4) for row in rows]
    return columns, eye, 2 * half_height / tile.image_size[1]


def axes_along(back: Floats) -> Floats:
    """Right, up and `back`, as rows, for a view from a light."""
    x, y, z = back.tolist()
    level = math.hypot(x, z)
    rx, rz = (z / level, -x / level) if level > 1e-6 else (1.0, 0.0)
    return np.array([(rx, 0, rz), (y * rz, z * rx - x * rz, -y * rx), (x, y, z)])


def span_of_sphere(camera: Camera, sphere: Sphere) -> Span:
    offset = [a - b for a, b in zip(sphere.center, camera.position, strict=True)]
    x, y, back = (sum(a * b for a, b in zip(offset, axis, strict=True)) for axis in camera.axes())
    radius = sphere.radius
    if camera.fov is None:
        return x - radius, y - radius, x + radius, y + radius
    if -back <= 1.05 * radius:
        return EVERYWHERE

    def tangent(across: float, sign: int) -> float:
        reach = radius * math.sqrt(across**2 + back**2 - radius**2)
        return (sign * reach - across * back) / (back**2 - radius**2)

    return tangent(x, -1), tangent(y, -1), tangent(x, 1), tangent(y, 1)


def span_of_points(camera: Camera, points: Floats, reach: float) -> Span:
    """Of the convex hull of `points`, grown by `reach`."""
    seen = np.array(camera.axes()) @ (points - camera.position).T
    depths = 1.0 if camera.fov is None else -seen[2]
    if np.min(depths) <= 0:
        return EVERYWHERE
    # A stroke has one width along a piece, so its far end may be as wide as its near one.
    places, margin = seen[:2] / depths, reach / np.min(depths)
    left, bottom = (places.min(axis=1) - margin).tolist()
    right, top = (places.max(axis=1) + margin).tolist()
    return left, bottom, right, top


def pixels_of(camera: Camera, tile: Tile, span: Span, margin: float) -> Rectangle:
    """Those of a tile that lie within `margin` of a span."""
    half_height = camera.half_height(tile.aspect)

    def along(axis: int, *ends: float) -> tuple[int, int]:
        middle = tile.image_size[axis] / 2 - tile.corner[axis]
        # A shrunken view's sides are rounded, so its texels are not quite square.
        scale = tile.image_size[axis] / 2 / half_height / (1 if axis else tile.aspect)
        low, high = (
            int(min(max(middle + end * scale + sign * (margin + 2), 0), tile.size[axis]))
            for end, sign in zip(ends, (-1, 1), strict=True)
        )
        return low, max(high - low, 0)

    (left, width), (top, height) = along(0, span[0], span[2]), along(1, -span[3], -span[1])
    return left, top, width, height
