"""The edges of a mesh that can ever be inked or smoothed, in the form that shaders read."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, dot, lengths, normalized
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.shells import Shells, find_shells
from wgtoon.scene.topology import NO_TWIN, batches, next_half_edge, places_of

VERTEX_BITS = 23
EDGE_FLAGS = {
    name: 1 << VERTEX_BITS + at
    for at, name in enumerate(("OPEN", "HARD", "SEAM", "BORDER", "LOOSE_START", "LOOSE_END"))
}
"""Above the first vertex's index. An open edge has one face, and a hard one two normals. Along a
seam the colour can jump. A border lies between two parts, and is listed for each. No other crease
or open edge carries on from a loose end."""

SAME_NORMAL = math.cos(math.radians(10))
FLAT = 2e-5
# With fewer, as on a pyramid or an icosahedron, every edge is meant to be seen.
FEWEST_FACET_EDGES = 31
FACET_SHARE = 0.7
STEEPEST_FACET = math.radians(75)
LEAST_CREASE = math.radians(20)


class Edges(NamedTuple):
    rows: Integers
    """An edge's two vertices, then the third of its face and of the face across it."""
    part_starts: list[int]
    """Where each part's rows begin, and where the last one's end."""
    shells: Shells
    faceted: Flags
    """For each shell: whether it is round and flat-shaded, like low-poly foliage."""
    outline_lengths: Floats
    """For each shell: the length of its seams and open edges, plus its contour's mean length."""
    expected_count: float
    """About how many of the edges are drawn from one side."""


def find_edges(geometry: Geometry, first_faces: Sequence[int], deforms: bool) -> Edges:
    """`first_faces` are where the mesh's parts begin. Flat edges are kept only if it `deforms`."""
    positions, faces, twins = geometry.positions, geometry.faces, geometry.twins
    spans, bends = _bends(positions, faces, twins)
    shells = find_shells(positions, faces, twins, spans)
    del spans

    starts = [3 * each for each in first_faces]
    listed = twins > np.arange(len(twins), dtype=np.int32)
    listed |= twins == NO_TWIN
    borders = np.zeros(len(twins), bool)
    if len(starts) > 1:
        parts = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff([*starts, len(twins)]))
        borders = (parts != parts[twins]) & (twins != NO_TWIN)
    own = np.flatnonzero(listed | borders).astype(np.int32)
    is_open, bends, borders = twins[own] == NO_TWIN, bends[own], borders[own]
    other, corners = np.where(is_open, own, twins[own]), faces.ravel()
    ahead, other_ahead = next_half_edge(own), next_half_edge(other)
    rows = np.column_stack(
        [corners[each] for each in (own, ahead, next_half_edge(ahead), next_half_edge(other_ahead))]
    )
    hard, seam = _splits(geometry, rows[:, :2], corners[other_ahead], corners[other], ~is_open)
    features = is_open | seam | borders
    loose = _loose_ends(positions, rows[:, :2], is_open | (hard & (bends > LEAST_CREASE)))

    # From a random side, an edge is on the contour with a chance of its bend over half a turn.
    chances = np.where(features, 1, bends / math.pi)
    sizes = lengths(positions.take(rows[:, 0], axis=0) - positions.take(rows[:, 1], axis=0))
    owners, count = shells.of_vertices[rows[:, 0]], len(shells.areas)
    outlines = np.bincount(owners, chances * sizes, count)
    # Things built from quads do not count, since a third of their edges are flat diagonals.
    facets = np.bincount(owners, hard & (bends < STEEPEST_FACET), count)
    faceted = (facets >= FEWEST_FACET_EDGES) & (
        facets > FACET_SHARE * np.bincount(owners, ~is_open, count)
    )

    flags = (is_open, hard, seam | borders, borders, *loose.T)
    for bit, flagged in zip(EDGE_FLAGS.values(), flags, strict=True):
        rows[flagged, 0] |= np.uint32(bit)
    if not deforms:
        kept = features | (bends > FLAT)
        rows, own = rows[kept], own[kept]
    part_starts = own.searchsorted([*starts, len(twins)]).tolist()
    return Edges(rows, part_starts, shells, faceted, outlines.astype(float), float(chances.sum()))


def _bends(positions: Floats, faces: Integers, twins: Integers) -> tuple[Floats, Floats]:
    """Each face's cross product, and the angle across each half-edge."""
    spans, normals = np.empty(faces.shape), np.empty(faces.shape, np.float32)
    for rows in batches(len(faces)):
        a, b, c = (positions.take(each, axis=0).astype(np.float64) for each in faces[rows].T)
        spans[rows] = np.cross(b - a, c - a)
        normals[rows] = normalized(spans[rows])
    bends = np.empty(faces.shape, np.float32)
    for rows in batches(len(faces)):
        across = normals.take(twins.reshape(-1, 3)[rows] // 3, axis=0)
        # The chord keeps small angles, which a cosine would round away.
        bends[rows] = 2 * np.arcsin(np.minimum(lengths(normals[rows, None] - across) / 2, 1))
    return spans, bends.ravel()


def _splits(
    geometry: Geometry,
    ends: Integers,
    starts_across: Integers,
    ends_across: Integers,
    shared: Flags,
) -> tuple[Flags, Flags]:
    """Which edges' two faces disagree about the normal, and which about anything visible."""
    hard, seam = np.zeros((2, len(ends)), bool)
    for own, other in zip(ends.T, (starts_across, ends_across), strict=True):
        split = np.flatnonzero(shared & (own != other))
        first, second = own[split], other[split]
        hard[split] |= dot(geometry.normals[first], geometry.normals[second]) < SAME_NORMAL
        for values in (geometry.uvs, geometry.colors):
            if values is not None:
                seam[split] |= (values[first] != values[second]).any(axis=1)
    return hard, seam | hard


def _loose_ends(positions: Floats, ends: Integers, lines: Flags) -> Flags:
    """For both ends of each edge, whether it is the only one of `lines` that reaches there."""
    loose = np.zeros(ends.shape, bool)
    places = places_of(positions.take(ends[lines].ravel(), axis=0))
    loose[lines] = (np.bincount(places)[places] == 1).reshape(-1, 2)
    return loose
