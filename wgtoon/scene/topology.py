"""Which triangles touch, judged by position, so that seams in UVs or normals do not count.

Half-edge `3 * face + corner` runs from that corner to the next one.
"""

from collections.abc import Iterator

import numpy as np

from wgtoon.core.arrays import Floats, Integers, box_of, dot

_GRID_BITS = 21
NO_TWIN = -1
_ROWS_AT_ONCE = 2**15


def batches(count: int) -> Iterator[slice]:
    """Slices of rows, sized so that temporary arrays stay in the processor's cache."""
    return (slice(at, at + _ROWS_AT_ONCE) for at in range(0, count, _ROWS_AT_ONCE))


def next_half_edge(half_edges: Integers) -> Integers:
    return np.where(half_edges % 3 == 2, half_edges - 2, half_edges + 1)


def find_twins(positions: Floats, faces: Integers) -> Integers:
    """For each half-edge, the one that runs back along it in a neighbouring face, or NO_TWIN."""
    keys = _edge_keys(positions, faces)
    order = np.argsort(keys, kind="stable").astype(np.int32)
    keys.sort()

    # Each edge is a run of forward half-edges and then backward ones: pair them from the ends in.
    twins = np.empty(faces.size, np.int32)
    for rows in batches(len(keys)):
        own = keys[rows]
        first, end = keys.searchsorted(own & ~1), keys.searchsorted(own | 1, side="right")
        partners = first + end - 1 - np.arange(rows.start, rows.start + len(own))
        twins[order[rows]] = np.where(own != keys[partners], order[partners], NO_TWIN)
    return twins


def places_of(positions: Floats) -> Integers:
    """A number below their count for each position, equal where they differ only by rounding."""
    place_of = _grid_cells(positions)
    places = np.sort(place_of)
    for rows in batches(len(places)):
        place_of[rows] = places.searchsorted(place_of[rows])
    return place_of


def _edge_keys(positions: Floats, faces: Integers) -> Integers:
    """A number for each half-edge's edge, with its direction in the last bit; 0 if degenerate."""
    place_of = places_of(positions)
    keys = np.empty(faces.shape, np.int64)
    for rows in batches(len(faces)):
        starts = place_of[faces[rows]]
        ends = np.roll(starts, -1, axis=1)
        edges = np.minimum(starts, ends) * len(positions) + np.maximum(starts, ends)
        keys[rows] = (2 * edges + (starts > ends)) * (starts != ends).all(axis=1, keepdims=True)
    return keys.ravel()


def is_solid(positions: Floats, faces: Integers) -> bool:
    """Whether the surface is closed and faces outwards, so that no back face can be seen."""
    if not len(faces):
        return False
    # Each edge of a closed surface is walked once each way, so an antisymmetric hash sums to zero.
    first = _scrambled(_grid_cells(positions).astype(np.uint64))
    second, balance, volume = _scrambled(first), 0, 0.0
    for rows in batches(len(faces)):
        starts, ends = first[faces[rows]], second[faces[rows]]
        crossed = starts * np.roll(ends, -1, axis=1) - np.roll(starts, -1, axis=1) * ends
        balance += int(crossed.sum())
        a, b, c = (positions.take(corner, axis=0) - positions[0] for corner in faces[rows].T)
        volume += float(dot(a.astype(np.float64), np.cross(b - a, c - a)).sum())
    return balance % 2**64 == 0 and volume > 0


def _grid_cells(positions: Floats) -> Integers:
    """One number per position, equal where positions differ only by rounding."""
    if not len(positions):
        return np.zeros(0, np.int64)
    low, high = box_of(positions)
    scale = (2**_GRID_BITS - 2) / max(float((high - low).max()), 1e-30)
    # An uneven offset keeps cell borders off the planes of symmetry, where seams usually lie.
    cells = np.empty(len(positions), np.int64)
    for rows in batches(len(positions)):
        x, y, z = ((positions[rows] - low) * scale + 0.382).astype(np.int64).T
        cells[rows] = (x << 2 * _GRID_BITS) | (y << _GRID_BITS) | z
    return cells


def _scrambled(values: Integers) -> Integers:
    for _ in range(2):
        values = (values ^ (values >> 31)) * np.uint64(0x9E3779B97F4A7C15)
    return values
