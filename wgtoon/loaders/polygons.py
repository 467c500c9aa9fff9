"""Cuts polygons into triangles."""

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Flags, Floats, Integers
from wgtoon.scene.groups import batches, first_equal, hashed
from wgtoon.scene.triangles import corners_of, cross, inner

MOST_CONCAVE_CORNERS = 16_384


def triangulate(positions: Floats, vertices: Integers, sizes: Integers) -> Integers:
    """Rows of three indices into `vertices`, which lists the corners of one polygon after another.

    A polygon of n corners gives n - 2 triangles, in the order of the polygons. Polygons that lie
    on each other are cut alike, so that their triangles do too.
    """
    counts = np.maximum(sizes - 2, 0)
    limits.enforce(int(counts.sum()), limits.SCENE_TRIANGLES, "triangles in one scene")
    if (sizes == 3).all():
        return np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
    first_corners, first_rows = (np.cumsum(x, dtype=np.int32) - x for x in (sizes, counts))
    triangles = np.empty((counts.sum(), 3), np.int32)
    places = first_equal(positions)
    for size in np.unique(sizes[sizes > 2]).tolist():
        alike = np.flatnonzero(sizes == size)
        starts, rows = first_corners[alike, None], first_rows[alike, None]
        around, cuts = np.arange(size), np.arange(size - 2)
        keys = np.empty(len(alike), np.uint64)
        for batch in batches(len(alike)):
            outlines = vertices.take(starts[batch] + around)
            triangles[rows[batch] + cuts] = starts[batch, :, None] + _cut(positions, outlines)
            keys[batch] = hashed([places.take(outlines.T).ravel()]).reshape(size, -1).sum(axis=0)
        if size == 3:
            continue
        originals = first_equal(keys)
        copies = np.flatnonzero(originals != np.arange(len(alike)))
        for batch in batches(len(copies)):
            own, first = copies[batch], originals[copies[batch]]
            same, corners = _cut_alike(
                places[vertices[starts[own] + around]],
                places[vertices[starts[first] + around]],
                triangles[rows[first] + cuts] - starts[first, :, None],
            )
            triangles[rows[own[same]] + cuts] = starts[own[same], :, None] + corners[same]
    return triangles


def _cut_alike(own: Integers, original: Integers, cuts: Integers) -> tuple[Flags, Integers]:
    """Which outlines are their original's, from any start and either way round; and their cuts."""
    polygons, size = np.arange(len(own))[:, None], own.shape[1]
    shifts = (own == original[:, :1]).argmax(axis=1)[:, None]
    is_reversed = own[polygons, (shifts + 1) % size] != original[:, 1:2]
    matching = (shifts + np.where(is_reversed, -1, 1) * np.arange(size)) % size
    cuts = np.where(is_reversed[..., None], cuts[..., (0, 2, 1)], cuts)
    same: Flags = np.asarray((own[polygons, matching] == original).all(axis=1))
    return same, matching[polygons[..., None], cuts]


def _cut(positions: Floats, outlines: Integers) -> Integers:
    """(polygons, n) vertices to (polygons, n - 2, 3) corners."""
    size = outlines.shape[1]
    fan: Integers = np.outer(np.arange(size - 2), (0, 1, 1)) + np.arange(3)
    if size == 3:
        return fan
    points = corners_of(positions, outlines)
    points -= points[:, :1].copy()
    following = np.roll(points, -1, axis=1)
    normals, sides = cross(points, following).sum(axis=1), following - points
    reflex = inner(cross(np.roll(sides, 1, axis=1), sides), normals[:, None]) < 0
    if not reflex.any():
        return fan
    # A fan from the only reflex corner stays inside the polygon.
    triangles: Integers = (fan + reflex.argmax(axis=0)[:, None, None]) % size
    if size > 4:
        for at in np.flatnonzero(reflex.sum(axis=0) > 1).tolist():
            triangles[at] = _clip_ears(points[..., at].T, normals[:, at])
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
