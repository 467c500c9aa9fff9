"""Groups weighted points, such as colours, round a few centres."""

import numpy as np

from wgtoon.core.arrays import Floats, Integers, sum_by

_MOST_CELLS = 400
_ROUNDS = 6
_CROWDING_CELL, _AREA_POWER = 0.08, 0.6
# BLAS shares a larger product between threads, which takes longer than one this thin.
_CHUNK = 1 << 12


def cluster(points: Floats, weights: Floats, most: int, finest: float = 0.0) -> Integers:
    """Each point's group, of at most `most`. Groups whose centres are within `finest` are joined.

    Ward's method gives the groups, so the result needs no seed, and k-means then refines them.
    """
    labels = _cells(points, max(_MOST_CELLS, 3 * most))
    labels = _merged(*means_of(labels, points, weights), most, finest)[labels]
    for _ in range(_ROUNDS):
        labels = _renumbered(nearest(points, means_of(labels, points, weights)[0]))
    return labels


def balanced(points: Floats, weights: Floats) -> Floats:
    """Makes a large area count for less than its size, so that a gem or an eye keeps its colour."""
    keys = np.floor(points / _CROWDING_CELL).astype(np.int64) @ 1024 ** np.arange(points.shape[1])
    cells = np.unique(keys, return_inverse=True)[1]
    return weights * np.bincount(cells, weights)[cells] ** (_AREA_POWER - 1)


def means_of(labels: Integers, points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each group's centre and weight."""
    totals = np.bincount(labels, weights).astype(np.float64)
    return sum_by(labels, points * weights[:, None], len(totals)) / totals[:, None], totals


def nearest(points: Floats, centers: Floats) -> Integers:
    centers = centers.astype(points.dtype)
    offsets, axes = (centers**2).sum(axis=1), np.ascontiguousarray(-2 * centers.T)
    chunks = (points[at : at + _CHUNK] for at in range(0, max(len(points), 1), _CHUNK))
    return np.concatenate([(each @ axes + offsets).argmin(axis=1) for each in chunks])


def _renumbered(labels: Integers) -> Integers:
    numbers: Integers = np.cumsum(np.bincount(labels) > 0) - 1
    return numbers[labels]


def _cells(points: Floats, most: int) -> Integers:
    """The cells of the finest grid that has few enough of them in use."""
    if len(points) <= most:
        return np.arange(len(points))
    places = points - points.min(axis=0)
    side = float(places.max()) / 64 + 1e-9
    while True:
        keys = (places / side).astype(np.int64) @ 128 ** np.arange(points.shape[1])
        used, labels = np.unique(keys, return_inverse=True)
        if len(used) <= most:
            return labels
        side *= max((len(used) / most) ** (1 / 3), 1.1)


def _merged(centers: Floats, weights: Floats, most: int, finest: float) -> Integers:
    count = len(centers)
    labels, alive = np.arange(count), np.ones(count, bool)

    def costs_of(index: int) -> Floats:
        squares = ((centers - centers[index]) ** 2).sum(axis=1)
        costs = squares * weights * weights[index] / (weights + weights[index])
        # Pairs that are too near come first, and keep their order.
        costs = np.where(squares < finest**2, -1 / (1e-9 + costs), costs)
        return np.where(alive & (np.arange(count) != index), costs, np.inf)

    costs = np.array([costs_of(index) for index in range(count)])
    for left in range(count, 1, -1):
        kept, gone = divmod(int(costs.argmin()), count)
        if left <= most and costs[kept, gone] >= 0:
            break
        pair = [kept, gone]
        centers[kept] = weights[pair] @ centers[pair] / weights[pair].sum()
        weights[kept] += weights[gone]
        labels[labels == gone], alive[gone] = kept, False
        costs[kept] = costs[:, kept] = costs_of(kept)
        costs[gone] = costs[:, gone] = np.inf
    return _renumbered(labels)
