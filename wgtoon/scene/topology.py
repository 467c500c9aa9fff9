"""Which triangles touch, judged by position, so that seams in UVs or normals do not count.

Half-edge `3 * face + corner` runs from that corner to the next one.
"""

import math
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers
from wgtoon.scene.groups import (
    Columns,
    as_columns,
    connected,
    first_with_key,
    numbered_batches,
    renumber,
)
from wgtoon.scene.groups import batches as batches
from wgtoon.scene.non_manifold import pair_round_edges
from wgtoon.scene.origin import bulk_of
from wgtoon.scene.triangles import corners_of, cross, inner

NO_TWIN = -1
_CELLS_ACROSS = 2**21


class Adjacency(NamedTuple):
    """The half-edges, by how many share an edge. Those of collapsed faces are in no list."""

    twins: Integers
    """Only for edges with two faces that are wound alike; NO_TWIN elsewhere."""
    open: Integers
    """Those that are alone on their edge."""
    clashes: Integers
    """Rows of two that are alone on an edge and run the same way: one face is wound backwards."""
    non_manifold: Integers
    """Those on edges with three faces or more, edge by edge."""
    face_counts: Integers
    """How many lie on each of those edges."""


def next_half_edge(half_edges: Integers) -> Integers:
    following = half_edges + 1
    return np.where(following // 3 * 3 == following, half_edges - 2, following)


def places_of(positions: Floats) -> Integers:
    """For each position, the first that differs from it only by rounding."""
    low, high = bulk_of([positions])
    scale = _CELLS_ACROSS / max(math.dist(low, high), 1e-30)

    def cells(rows: Integers) -> Columns:
        # An uneven offset keeps cell borders off round numbers, where seams usually lie.
        return as_columns(np.floor(positions.take(rows, axis=0) * np.float64(scale) + 0.382))

    return first_with_key(len(positions), cells)


def is_collapsed(corner_places: Integers) -> Flags:
    """Which faces have two corners in one place."""
    a, b, c = corner_places.T
    collapsed: Flags = (a == b) | (b == c) | (c == a)
    return collapsed


def find_adjacency(places: Integers, faces: Integers) -> Adjacency:
    starts = np.empty(faces.size, np.int32)
    for rows, numbers in numbered_batches(len(faces)):
        corners = places.take(faces[rows])
        # Places that no other corner has keep a collapsed face apart from all others.
        if (collapsed := is_collapsed(corners)).any():
            corners[collapsed] = -3 * numbers[collapsed, None] - (1, 2, 3)
        starts.reshape(-1, 3)[rows] = corners

    def ends(half_edges: Integers) -> Columns:
        start, end = starts.take(half_edges), starts.take(next_half_edge(half_edges))
        return [np.minimum(start, end).astype(np.int64) << 32 ^ np.maximum(start, end)]

    # Each half-edge points to the first on its edge, and the first is made to point back.
    twins = first_with_key(len(starts), ends)
    is_crowded = np.zeros(len(starts), bool)
    clashes = [np.zeros((0, 2), np.int32)]
    for rows, numbers in numbered_batches(len(starts)):
        later = numbers[is_later := twins[rows] != numbers]
        twins[rows] = np.where(is_later, twins[rows], NO_TWIN)
        first = twins.take(later)
        was_taken = twins.take(first) != NO_TWIN
        twins[first] = later
        is_crowded[first[was_taken | (twins.take(first) != later)]] = True
        same_way = starts.take(first) == starts.take(later)
        clashes.append(np.array([first[same_way], later[same_way]]).T)
    alone = np.flatnonzero(twins == NO_TWIN).astype(np.int32)
    alone = alone[starts[alone] >= 0]

    crowded: Integers = alone[:0]
    counts: Integers = alone[:0]
    if is_crowded.any():
        crowded = np.flatnonzero(is_crowded | (is_crowded[twins] & (twins != NO_TWIN)))
        edges = np.minimum(crowded, twins[crowded])
        crowded, counts = (
            crowded[np.argsort(edges, kind="stable")],
            np.unique(edges, return_counts=True)[1],
        )
    clashing = np.concatenate(clashes)
    clashing = clashing[~is_crowded[clashing[:, 0]]]
    twins[crowded], twins[clashing] = NO_TWIN, NO_TWIN
    return Adjacency(twins, alone, clashing, crowded, counts)


def all_twins(positions: Floats, places: Integers, faces: Integers, found: Adjacency) -> Integers:
    """For each half-edge, the one that runs back along it in a neighbouring face, or NO_TWIN."""
    if not len(found.non_manifold):
        return found.twins
    twins = found.twins.copy()
    ahead = next_half_edge(found.non_manifold)
    corners = np.column_stack([found.non_manifold, ahead, next_half_edge(ahead)])
    pairs = pair_round_edges(positions, places, faces.ravel()[corners], found.face_counts)
    first, second = found.non_manifold[pairs.T]
    twins[first], twins[second] = second, first
    return twins


def find_patches(twins: Integers) -> tuple[Integers, int]:
    """Numbers the groups of faces that twins join, and counts them."""
    across = twins.reshape(-1, 3)
    # Each face first joins its earliest neighbour, which leaves few links to hold in memory.
    patches = np.arange(len(across), dtype=np.int32)
    for rows, numbers in numbered_batches(len(across)):
        for each in across[rows].T:
            np.minimum(patches[rows], np.where(each < 0, numbers, each // 3), out=patches[rows])
        while not np.array_equal(further := patches.take(patches[rows]), patches[rows]):
            patches[rows] = further
    count = int(renumber(patches, len(patches)).sum())
    links = [np.zeros((2, 0), np.int32)]
    for rows in batches(len(across)):
        for each in across[rows].T:
            own, other = patches[rows], patches.take(each // 3)
            apart = (own < other) & (each != NO_TWIN)
            links.append(np.array([own[apart], other[apart]]))
    roots = connected(count, *np.concatenate(links, axis=1))
    count = int(renumber(roots, count).sum())
    return roots[patches], count


def is_solid(positions: Floats, faces: Integers, twins: Integers) -> bool:
    """Whether every shell is closed and faces outwards, so that no back face can be seen."""
    if not len(faces) or twins.min() == NO_TWIN:
        return False
    shells, count = find_patches(twins)
    volumes, bounds = np.zeros((2, count))
    for rows in batches(len(faces)):
        a, b, c = corners_of(positions, faces[rows]).swapaxes(0, 1)
        cones = inner(a, cross(b - a, c - a))
        np.add.at(volumes, shells[rows], cones)
        np.add.at(bounds, shells[rows], np.abs(cones))
    # A sheet with a face for each side has no volume, and hides its back faces all the same.
    return bool((volumes >= -1e-9 * bounds).all())
