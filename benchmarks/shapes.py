"""The bumpy icospheres that every contender draws."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_GOLDEN = (1 + 5**0.5) / 2
_BUMP_HEIGHT, _BUMP_FREQUENCY = 0.12, 5.0
RADIUS = 1 + _BUMP_HEIGHT


class Shape(NamedTuple):
    positions: Floats
    normals: Floats
    faces: NDArray[np.uint32]


def bumpy_icosphere(subdivisions: int) -> Shape:
    """A closed surface of 20 * 4**subdivisions triangles, within `RADIUS` of the origin."""
    points, faces = _icosahedron()
    for _ in range(subdivisions):
        points, faces = _subdivided(points, faces)
    # Vertices in order of first use, as a model exporter leaves them.
    order = np.argsort(np.unique(faces, return_index=True)[1])
    points, faces = points[order], np.argsort(order)[faces]

    sines, cosines = np.sin(_BUMP_FREQUENCY * points), np.cos(_BUMP_FREQUENCY * points)
    radii = 1 + _BUMP_HEIGHT * sines.prod(axis=1, keepdims=True)
    slope = _BUMP_HEIGHT * _BUMP_FREQUENCY * cosines * np.roll(sines, 1, 1) * np.roll(sines, 2, 1)
    slope -= points * (slope * points).sum(axis=1, keepdims=True)
    normals = _unit(points - slope / radii)
    return Shape(
        (points * radii).astype(np.float32), normals.astype(np.float32), faces.astype(np.uint32)
    )


def _icosahedron() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    corners = [(0, short, long) for short in (-1, 1) for long in (-_GOLDEN, _GOLDEN)]
    points = np.concatenate([np.roll(corners, turn, axis=1) for turn in range(3)])
    adjacent = np.isclose(np.linalg.norm(points[:, None] - points, axis=2), 2)
    faces = [
        (a, b, c) if np.linalg.det(points[[a, b, c]]) > 0 else (a, c, b)
        for a, b, c in itertools.combinations(range(12), 3)
        if adjacent[a, b] and adjacent[b, c] and adjacent[c, a]
    ]
    return _unit(points), np.array(faces)


def _subdivided(
    points: NDArray[np.float64], faces: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    count, following = len(points), np.roll(faces, -1, axis=1)
    keys = np.minimum(faces, following) * count + np.maximum(faces, following)
    edges, edge_of = np.unique(keys, return_inverse=True)
    middles = _unit(points[edges // count] + points[edges % count])
    (a, b, c), (ab, bc, ca) = faces.T, count + edge_of.reshape(-1, 3).T
    quarters = np.stack([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca], axis=1)
    return np.concatenate([points, middles]), quarters.reshape(-1, 3)


def _unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
