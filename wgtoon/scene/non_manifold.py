"""Decides which faces continue each other, where three or more share an edge."""

import math

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers
from wgtoon.scene.groups import batches
from wgtoon.scene.triangles import corners_of, cross, inner, unit

_TURN = 2 * math.pi
_SAME_ANGLE = 2e-3
# Comparing every two faces would take quadratic time, so more than this are paired in groups.
_MOST_FACES = 8


def pair_round_edges(
    positions: Floats, places: Integers, corners: Integers, face_counts: Integers
) -> Integers:
    """Rows of two indices into `corners`: faces that run along one edge in opposite directions.

    `corners` lists the faces edge by edge, each starting with the two ends of the edge.
    """
    forward = places[corners[:, 0]] < places[corners[:, 1]]
    order, starts, counts = _in_small_groups(forward, face_counts)
    pairs = []
    for count in np.flatnonzero(np.bincount(counts)).tolist():
        alike = starts[counts == count]
        for rows in batches(len(alike)):
            members = order[alike[rows, None] + np.arange(count)]
            costs = _costs(positions, corners[members], forward[members])
            pairs += _cheapest_pairs(costs, members)
    return np.concatenate(pairs)


def _in_small_groups(forward: Flags, counts: Integers) -> tuple[Integers, Integers, Integers]:
    """An order in which the two directions take turns, and the start and size of each group."""
    starts = np.cumsum(counts) - counts
    if counts.max() <= _MOST_FACES:
        return np.arange(len(forward)), starts, counts
    edges = np.repeat(np.arange(len(counts)), counts)
    rank = np.arange(len(edges)) - starts[edges]
    forward_before: Integers = np.cumsum(forward) - forward
    forward_before -= forward_before[starts][edges]
    order = np.lexsort([np.where(forward, forward_before, rank - forward_before), edges])
    starts = np.flatnonzero(rank % _MOST_FACES == 0)
    return order, starts, np.diff(starts, append=len(edges))


def _costs(positions: Floats, corners: Integers, forward: Flags) -> Floats:
    """As (edge, forward face, backward face). It is infinite for any other two."""
    start, end, tip = corners_of(positions, corners.reshape(-1, 3)).swapaxes(0, 1)
    shape = (3, *forward.shape)
    axis = unit((end - start).reshape(shape)[..., :1])[0] * np.where(forward[:, :1], 1, -1)
    spokes = cross(axis, (tip - start).reshape(shape))
    angles = np.arctan2(
        inner(axis, cross(spokes[..., :1], spokes)), inner(spokes[..., :1], spokes)
    ).astype(np.float32)
    # The wedge from a face's back round to each other face. Two that touch have none between them.
    wedges = (angles[:, :, None] - angles[:, None] - _SAME_ANGLE) % _TURN + _SAME_ANGLE
    usable = forward[:, :, None] & ~forward[:, None]

    # Where solids touch, the next face behind each one closes the wedge, and belongs with it.
    nearest = np.where(usable, wedges, np.inf).min(axis=2, keepdims=True)
    blocked = forward[:, :, None] & forward[:, None] & (wedges < nearest - 2 * _SAME_ANGLE)
    are_solids = ~blocked.any(axis=(1, 2)) & (2 * forward.sum(axis=1) == forward.shape[1])
    # Anywhere else, as at a fin or where cards cross, the smoothest continuation is the best.
    costs = np.where(are_solids[:, None, None], wedges, np.abs(wedges - math.pi))
    # Faces that share their vertices were modelled as one surface, unless one is the other's back.
    shared = (corners[:, :, None, 0] == corners[:, None, :, 1]) & (wedges < _TURN - _SAME_ANGLE)
    shared &= corners[:, :, None, 1] == corners[:, None, :, 0]
    # Layers that lie on each other tie, and then pair in the order of the file.
    order = np.arange(forward.shape[1]) * _SAME_ANGLE
    return np.where(usable, costs - 2 * _TURN * shared + order + order[:, None], np.inf)


def _cheapest_pairs(costs: Floats, members: Integers) -> list[Integers]:
    edges, count = np.arange(len(members)), members.shape[1]
    pairs: list[Integers] = [np.zeros((0, 2), np.intp)]
    for _ in range(count // 2):
        first, second = np.divmod(costs.reshape(len(edges), -1).argmin(axis=1), count)
        found = np.isfinite(costs[edges, first, second])
        pairs.append(np.column_stack([members[edges, first], members[edges, second]])[found])
        costs[edges, first], costs[edges, :, second] = np.inf, np.inf
    return pairs
