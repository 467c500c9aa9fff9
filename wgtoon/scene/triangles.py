"""Measures triangles. Vectors here have their axis first, which is the layout NumPy is quick at."""

import numpy as np

from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.groups import batches

_TINY = np.finfo(np.float64).tiny


def corners_of(vectors: Floats, faces: Integers) -> Floats:
    """The vertices' vectors as (axis, corner, face)."""
    return vectors.take(faces.T, axis=0).transpose(2, 0, 1).astype(np.float64, order="C")


def sides_of(positions: Floats, faces: Integers) -> Floats:
    """As (axis, corner, face): the step from each corner to the next."""
    corners = corners_of(positions, faces)
    return corners.take((1, 2, 0), axis=1) - corners


def spans_of(sides: Floats) -> Floats:
    """Each face's normal times twice its area."""
    return cross(sides[:, 0], sides[:, 1])


def angles_of(sides: Floats, areas: Floats) -> Floats:
    """As (corner, face). The `areas` are the lengths of the spans."""
    cosines = -inner(sides, sides.take((2, 0, 1), axis=1))
    angles: Floats = np.arctan2(areas, cosines)
    return angles


def face_normals(positions: Floats, faces: Integers) -> tuple[Floats, Floats]:
    """A row for each face's unit normal, and twice each face's area."""
    normals, areas = np.empty(faces.shape, np.float32), np.empty(len(faces))
    for rows in batches(len(faces)):
        directions, areas[rows] = unit(spans_of(sides_of(positions, faces[rows])))
        normals[rows] = directions.T
    return normals, areas


def inner(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("i...,i...->...", first, second)
    return products


def cross(first: Floats, second: Floats) -> Floats:
    (a, b, c), (x, y, z) = first, second
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def unit(vectors: Floats) -> tuple[Floats, Floats]:
    """Their directions and their lengths. Zero stays zero."""
    sizes = np.sqrt(inner(vectors, vectors))
    return vectors * np.where(sizes > 0, 1 / (sizes + _TINY), 0), sizes
