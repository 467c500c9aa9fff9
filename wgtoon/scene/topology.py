"""Which triangles touch, judged by position, so that seams in UVs or normals do not count.

Half-edge `3 * face + corner` runs from that corner to the next one.
"""

import numpy as np

from wgtoon.arrays import Floats, Integers, box_of, dot

_GRID_BITS = 21
NO_TWIN = -1


def next_half_edge(half_edges: Integers) -> Integers:
    return np.where(half_edges % 3 == 2, half_edges - 2, half_edges + 1)


def find_twins(positions: Floats, faces: Integers) -> Integers:
    """For each half-edge, the one that runs back along it in a neighbouring face, or NO_TWIN."""
    _, place_of = np.unique(_grid_cells(positions), return_inverse=True)
    corners = place_of[faces]
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    collapsed = (starts == ends).reshape(-1, 3).any(axis=1)
    usable = np.flatnonzero(~np.repeat(collapsed, 3))
    starts, ends = starts[usable], ends[usable]

    keys = (np.minimum(starts, ends) * len(positions) + np.maximum(starts, ends)) * 2
    keys += starts > ends
    order = np.argsort(keys)
    keys, usable = keys[order], usable[order]

    # Each edge is a run of forward half-edges and then backward ones: pair them from the ends in.
    run_starts = np.flatnonzero(np.diff(keys >> 1, prepend=-1))
    run_lengths = np.diff(run_starts, append=len(keys))
    partners = np.repeat(2 * run_starts + run_lengths - 1, run_lengths) - np.arange(len(keys))
    twins = np.full(faces.size, NO_TWIN, np.int32)
    twins[usable] = np.where(keys != keys[partners], usable[partners], NO_TWIN)
    return twins


def is_solid(positions: Floats, faces: Integers) -> bool:
    """Whether the surface is closed and faces outwards, so that no back face can be seen."""
    if not len(faces):
        return False
    # Each edge of a closed surface is walked once each way, so an antisymmetric hash sums to zero.
    first = _scrambled(_grid_cells(positions).astype(np.uint64))
    starts, ends = first[faces], _scrambled(first)[faces]
    if (starts * np.roll(ends, -1, axis=1) - np.roll(starts, -1, axis=1) * ends).sum():
        return False
    a, b, c = ((positions - positions[0]).take(corner, axis=0) for corner in faces.T)
    return bool(dot(a.astype(np.float64), np.cross(b - a, c - a)).sum() > 0)


def _grid_cells(positions: Floats) -> Integers:
    """One number per position, equal where positions differ only by rounding."""
    if not len(positions):
        return np.zeros(0, np.int64)
    low, high = box_of(positions)
    scale = (2**_GRID_BITS - 2) / max(float((high - low).max()), 1e-30)
    # An uneven offset keeps cell borders off the planes of symmetry, where seams usually lie.
    x, y, z = ((positions - low) * scale + 0.382).astype(np.int64).T
    cells: Integers = (x << 2 * _GRID_BITS) | (y << _GRID_BITS) | z
    return cells


def _scrambled(values: Integers) -> Integers:
    for _ in range(2):
        values = (values ^ (values >> 31)) * np.uint64(0x9E3779B97F4A7C15)
    return values
