"""Curved surfaces as grids of points, in which each row is a closed ring."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wgtoon.core.arrays import Floats, Integers, normalized

Surface: TypeAlias = Callable[[Floats], Floats]
"""Maps (longitude, latitude) in degrees to points in space. (0, 0) is the front."""


class Shape(NamedTuple):
    """Points and normals, each (rings, sides, 3). Zero normals ask for flat facets."""

    points: Floats
    normals: Floats

    def placed(
        self, at: ArrayLike = 0, size: ArrayLike = 1, turn: ArrayLike = (0, 0, 0)
    ) -> "Shape":
        """Scaled, then turned as by `rotation`, then moved."""
        scale, axes = np.asarray(size), rotation(turn).T
        normals = normalized(self.normals / scale @ axes)
        return Shape(self.points * scale @ axes + np.asarray(at), normals)

    def mirrored(self) -> "Shape":
        return Shape(*(grid[:, ::-1] * (-1, 1, 1) for grid in self))

    def band(self, start: float, end: float) -> "Shape":
        """The rings between two fractions of the way along, to be painted on their own."""
        first, last = (round(each * (len(self.points) - 1)) for each in (start, end))
        return Shape(*(grid[first : last + 1] for grid in self))

    def slid(self, rings: Floats) -> "Shape":
        """The same surface with each side's points slid along it, so that bands can zigzag."""
        count, sides = len(self.points), np.arange(len(rings))
        row = np.arange(count)[:, None] + np.sin(np.linspace(0, np.pi, count))[:, None] * rings
        low = np.clip(row.astype(int), 0, count - 2)
        mix = (row - low)[..., None]
        return Shape(*(grid[low, sides] * (1 - mix) + grid[low + 1, sides] * mix for grid in self))

    def faceted(self) -> "Shape":
        return Shape(self.points, np.zeros_like(self.normals))

    def faces(self) -> Integers:
        index = np.arange(self.points.size // 3).reshape(self.points.shape[:2])
        beside = np.roll(index, -1, axis=1)
        corners = index[:-1], beside[:-1], beside[1:], index[:-1], beside[1:], index[1:]
        return np.stack(corners, axis=-1).reshape(-1, 3)


def rotation(degrees: ArrayLike) -> Floats:
    """Turns about X, then Y, then Z."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    matrix: Floats = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]) @ about_y @ about_x
    return matrix


def circle(sides: int, lobes: int = 0, depth: float = 0) -> Floats:
    """Anticlockwise (x, y) points. With `lobes`, the radius swings by `depth`."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    radius = 1 + depth * np.cos(lobes * angles)
    return np.hstack([radius * np.cos(angles), radius * np.sin(angles)])


def bezier(controls: ArrayLike, steps: int = 20) -> Floats:
    """Rows that run from the first control to the last, drawn towards those between."""
    table = np.asarray(controls, float)
    t, degree = np.linspace(0, 1, steps + 1), len(table) - 1
    weights = [comb(degree, k) * t**k * (1 - t) ** (degree - k) for k in range(degree + 1)]
    curve: Floats = np.stack(weights, axis=1) @ table
    return curve


def smooth(points: Floats) -> Shape:
    """Normals from the grid's own slopes, which keeps the edges of light bands clean."""
    around = np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)
    normals = normalized(np.cross(around, np.gradient(points, axis=0, edge_order=2)))
    for end, inner in (0, 1), (-1, -2):
        if np.abs(around[end]).max() < 1e-9:  # A pole has no slope around it.
            normals[end] = normalized(normals[inner].mean(axis=0))
    return Shape(points, normals)


def lathe(profile: ArrayLike, sides: int = 40, lobes: int = 0, depth: float = 0) -> Shape:
    """Spins (radius, height) rows, listed from the bottom up, about Y."""
    radius, height = np.asarray(profile, float).T[..., None]
    x, z = circle(sides, lobes, depth).T
    return smooth(np.stack(np.broadcast_arrays(radius * x, height, radius * -z), axis=-1))


def ball(at: ArrayLike, size: ArrayLike, sides: int = 20) -> Shape:
    return sheet(sphere, globe(sides, sides // 2)).placed(at, size)


def ring(radius: float, thickness: float, sides: int = 40) -> Shape:
    return lathe(circle(16)[np.arange(17) % 16] * thickness + (radius, 0), sides)


def tube(path: Floats, sides: int = 20, across: ArrayLike = (0, 0, 1)) -> Shape:
    """Sweeps a circle along (x, y, z, radius) rows, which must never head along `across`."""
    ahead = normalized(np.gradient(path[:, :3], axis=0))
    side = normalized(np.cross(ahead, np.asarray(across, float)))
    rings = circle(sides) @ np.stack([side, np.cross(ahead, side)], axis=1)
    return smooth(path[:, None, :3] + path[:, None, 3:] * rings)


def sphere(angles: Floats) -> Floats:
    lon, lat = np.radians(angles[..., 0]), np.radians(angles[..., 1])
    return np.stack([np.cos(lat) * np.sin(lon), np.sin(lat), np.cos(lat) * np.cos(lon)], axis=-1)


def globe(sides: int, steps: int) -> Floats:
    """The angles that cover a whole surface, from its south pole up."""
    lon = np.linspace(-180, 180, sides, endpoint=False)
    return np.stack(np.meshgrid(lon, np.linspace(-90, 90, steps + 1)), axis=-1)


def sheet(surface: Surface, angles: Floats, lift: ArrayLike = 0) -> Shape:
    """Part of a surface, with each ring raised from it by `lift`."""
    off_poles = np.clip(angles, (-360, -89.9), (360, 89.9))
    east, north = (surface(off_poles + by) - surface(off_poles - by) for by in np.eye(2) * 1e-3)
    normals = normalized(np.cross(east, north))
    return Shape(surface(angles) + np.reshape(lift, (-1, 1, 1)) * normals, normals)


def spot(surface: Surface, at: ArrayLike, size: ArrayLike, layer: int) -> Shape:
    """An oval painted on a surface. Its rim slopes away underneath, where it gets no outline."""
    radii = np.array([1, 1, 0.67, 0.33, 0])[:, None, None] * np.asarray(size)
    radii[0] += 10
    return sheet(surface, circle(28) * radii + np.asarray(at), [-0.02] + [0.0008 * layer] * 4)
