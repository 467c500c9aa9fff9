"""Finds the vertices of open edges that lie on other open edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, box_of, dot, lengths
from wgtoon.scene.groups import batches, ranges
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.topology import next_half_edge

REACH = 8
"""Contacts are listed up to this many times the draft's tolerance."""

_BITS = 20
_FEW_PAIRS = 2**12
_MOST_POINTS_PER_PIECE = 48
# A tangle that would need more work than this for each edge is left as it is.
_MOST_WORK_PER_EDGE, _SPARE_WORK = 200, 2**21
_MOST_CONTACTS_PER_EDGE = 16
_SPREAD = (np.arange(1024)[:, None] >> np.arange(10) & 1) @ 8 ** np.arange(10)


class Contacts(NamedTuple):
    edges: Integers
    """Indices into `adjacency.open`."""
    corners: Integers
    """Rows of the edge's two ends, and then the vertex that lies on it."""
    shares: Floats
    """How far along the edge the vertex is, from 0 to 1."""
    distances: Floats
    lengths: Floats

    def chosen(self, rows: Flags | Integers) -> "Contacts":
        return Contacts._make(each[rows] for each in self)


def find_contacts(draft: Draft) -> Contacts:
    """They are in order of edge, and then along it. An edge's own ends are not listed."""
    border, vertices = draft.adjacency.open, draft.faces.ravel()
    ends = np.column_stack([vertices[border], vertices[next_half_edge(border)]])
    found = [Contacts(border[:0], draft.faces[:0], *np.zeros((3, 0), np.float32))]
    if not len(border):
        return found[0]
    vertex_at = np.full(len(draft.places), -1, np.int32)
    vertex_at[draft.places[ends]] = ends
    points = vertex_at[vertex_at >= 0]

    work, count, most_work = 0, 0, _MOST_WORK_PER_EDGE * len(ends) + _SPARE_WORK
    for edges, near, cost in _candidates(draft, ends, points):
        found.append(_touching(draft, ends, edges, near))
        work, count = work + cost, count + len(found[-1].edges)
        if work > most_work or count > _MOST_CONTACTS_PER_EDGE * len(ends):
            return found[0]
    joined = Contacts(*map(np.concatenate, zip(*found, strict=True)))
    if not count:
        return joined
    once = np.unique(joined.edges.astype(np.int64) << 32 | joined.corners[:, 2], True)[1]
    order = once[np.lexsort([joined.shares[once], joined.edges[once]])]
    return joined.chosen(order)


def _touching(draft: Draft, ends: Integers, edges: Integers, near: Integers) -> Contacts:
    """Those of the pairs of an edge and a vertex that are within reach of each other."""
    corners = np.column_stack([ends.take(edges, axis=0), near.astype(np.uint32)])
    first, second, own = draft.places.take(corners.T)
    others = np.flatnonzero((own != first) & (own != second))
    start, end, point = draft.positions.take(corners.take(others, axis=0).T, axis=0)
    steps, offsets = end - start, point - start
    squares = np.maximum(dot(steps, steps), 1e-36)
    shares = np.clip(dot(offsets, steps), 0, squares) / squares
    distances, sizes = lengths(offsets - steps * shares[:, None]), np.sqrt(squares)
    close = np.flatnonzero(distances <= REACH * draft.tolerance(sizes))
    chosen = others[close]
    return Contacts(edges[chosen], corners[chosen], shares[close], distances[close], sizes[close])


def _candidates(
    draft: Draft, ends: Integers, points: Integers
) -> Iterator[tuple[Integers, Integers, int]]:
    """Pairs of an edge and a point that may touch, with the work that finding them took.

    The points are put in Morton order, so that each cell of an octree is one run of them. An edge
    is halved until the cells round each piece hold few points.
    """
    if (count := len(ends) * len(points)) <= _FEW_PAIRS:
        edges, near = np.divmod(np.arange(count), len(points))
        yield edges, points[near], 0
        return
    low, high = box_of(draft.positions[points])
    scale = (2**_BITS - 1) / float((high - low).max())

    def on_grid(vertices: Integers) -> Floats:
        scaled: Floats = (draft.positions.take(vertices, axis=0) - low).T * scale
        return np.ascontiguousarray(scaled)

    codes = np.empty(len(points), np.int64)
    for rows in batches(len(points)):
        codes[rows] = _spread(on_grid(points[rows]).astype(np.int32)).sum(axis=0)
    order = np.argsort(codes)
    codes, points = codes[order], points[order]

    for rows in batches(len(ends)):
        start, end = on_grid(ends[rows, 0]), on_grid(ends[rows, 1])
        margins = REACH * scale * draft.tolerance(lengths((end - start).T) / scale)
        pending: list[tuple[Integers, Floats, Floats]] = [(np.arange(len(margins)), start, end)]
        while pending:
            edges, start, end = pending.pop()
            pieces, firsts, counts = _runs_round(codes, start, end, margins[edges])
            can_shrink = np.abs(end - start).max(axis=0) > np.maximum(margins[edges], 1)
            halved = can_shrink & (np.bincount(pieces, counts, len(edges)) > _MOST_POINTS_PER_PIECE)
            counts[halved[pieces]] = 0
            for runs in _by_total(counts):
                near = points.take(ranges(firsts[runs], counts[runs]))
                yield np.repeat(edges[pieces[runs]] + rows.start, counts[runs]), near, len(near)
            yield edges[:0], points[:0], _MOST_POINTS_PER_PIECE * len(edges) // 4
            edges, start, end = edges[halved], start[:, halved], end[:, halved]
            middle = (start + end) / 2
            start, end = np.hstack([start, middle]), np.hstack([middle, end])
            edges = np.tile(edges, 2)
            pending += [(edges[at], start[:, at], end[:, at]) for at in batches(len(edges))]


def _runs_round(
    codes: Integers, start: Floats, end: Floats, margins: Floats
) -> tuple[Integers, Integers, Integers]:
    """For each of the up to 8 cells round a piece: the piece, its first point and their count."""
    low, high = (
        np.clip(each, 0, 2**_BITS - 1).astype(np.int32)
        for each in (np.minimum(start, end) - margins, np.maximum(start, end) + margins)
    )
    levels = np.frexp((high - low).max(axis=0))[1]
    lowest, highest = (_spread(each >> levels << levels) for each in (low, high))
    pieces, cells = np.arange(len(levels)), lowest.sum(axis=0)
    for steps in highest - lowest:
        crossing = np.flatnonzero(steps.take(pieces))
        cells = np.concatenate([cells, cells[crossing] + steps[pieces[crossing]]])
        pieces = np.concatenate([pieces, pieces[crossing]])
    firsts = codes.searchsorted(cells)
    return pieces, firsts, codes.searchsorted(cells + (np.int64(1) << 3 * levels[pieces])) - firsts


def _spread(cells: Integers) -> Integers:
    """As (axis, point): each coordinate's share of the Morton code."""
    spread: Integers = _SPREAD.take(cells & 1023) | _SPREAD.take(cells >> 10) << 30
    return spread << np.arange(3)[:, None]


def _by_total(counts: Integers) -> Iterator[slice]:
    """Slices whose counts add up to about one batch."""
    totals = np.cumsum(counts)
    stops = totals.searchsorted([rows.stop for rows in batches(int(totals[-1]))], "right").tolist()
    return (slice(*each) for each in zip([0, *stops], stops, strict=False) if each[0] < each[1])
