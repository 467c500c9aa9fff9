"""Cuts polygons into triangles."""

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, dot

MOST_CONCAVE_CORNERS = 16_384


def triangulate(positions: Floats, vertices: Integers, sizes: Integers) -> Integers:
    """Rows of three indices into `vertices`, which lists the corners of one polygon after another.

    A polygon of n corners gives n - 2 triangles, in the order of the polygons.
    """
    counts = np.maximum(sizes - 2, 0)
    limits.enforce(int(counts.sum()), limits.MESH_TRIANGLES, "triangles in one mesh")
    if (sizes == 3).all():
        return np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
    first_corners, first_rows = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    triangles = np.empty((counts.sum(), 3), np.int32)
    for size in np.unique(sizes[sizes > 2]).tolist():
        alike = np.flatnonzero(sizes == size)
        starts = first_corners[alike, None]
        outlines = positions[vertices[starts + np.arange(size)]]
        rows = first_rows[alike, None] + np.arange(size - 2)
        triangles[rows] = starts[..., None] + _cut(outlines)
    return triangles


def _cut(outlines: Floats) -> Integers:
    """(polygons, n, 3) points to (polygons, n - 2, 3) corners."""
    size = outlines.shape[1]
    points = outlines - outlines[:, :1]
    points /= np.maximum(np.abs(points).max(axis=(1, 2), keepdims=True), 1e-30)
    following = np.roll(points, -1, axis=1)
    normals = np.cross(points, following).sum(axis=1)
    sides = following - points
    turns = dot(np.cross(np.roll(sides, 1, axis=1), sides), normals[:, None])
    reflex = turns < 0
    fan = np.arange(size - 2)[:, None] * (0, 1, 1) + (0, 1, 2)
    # A fan from the only reflex corner stays inside the polygon.
    triangles: Integers = (fan + reflex.argmax(axis=1)[:, None, None]) % size
    if size > 4:
        for at in np.flatnonzero(reflex.sum(axis=1) > 1).tolist():
            triangles[at] = _clip_ears(points[at], normals[at])
    return triangles


def _clip_ears(points: Floats, normal: Floats) -> Integers:
    import mapbox_earcut

    limits.enforce(len(points), MOST_CONCAVE_CORNERS, "corners in one concave polygon")
    flat = np.delete(points, np.abs(normal).argmax(), axis=1).astype(np.float64, order="C")
    found = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    a, b, c = points[found.T]
    if np.cross(b - a, c - a).sum(axis=0) @ normal < 0:
        found = found[:, ::-1]
    # Corners that lie in a straight line give no triangle; empty ones keep the count.
    triangles = np.zeros((len(points) - 2, 3), np.int64)
    triangles[: len(found)] = found[: len(triangles)]
    return triangles
