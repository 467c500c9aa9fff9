"""Joins short strokes end to end into chains."""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Floats, Integers, dot, lengths, normalized

_FREE = -1
# In pixels. A mesh's edges meet exactly, and lines that were found in the image only nearly.
_GAPS = (0.02, 0.6, 1.3)
_RIVALS, _ROUNDS = 4, 3
_SHELL_ID = 0x3FFF


class Chains(NamedTuple):
    """Polylines, one after another, with a row for each point."""

    points: Floats
    """In the middle of the ink."""
    widths: Floats
    strokes: Integers
    """The stroke that each point belongs to."""
    numbers: Integers
    """The chain that it belongs to."""


def chained(strokes: NDArray[Any]) -> Chains:
    """`strokes` are rows of `STROKE`. Its ends are numbered 2i for the start and 2i + 1."""
    ends = np.stack([strokes["start"], strokes["end"]], axis=1).astype(float)
    along = normalized(ends[:, 1] - ends[:, 0])
    leaving = np.stack([-along, along], axis=1).reshape(-1, 2)
    shells = np.repeat(strokes["mark"] & _SHELL_ID, 2)
    partners = np.full(2 * len(strokes), _FREE)
    for gap in _GAPS:
        _pair(partners, ends.reshape(-1, 2), leaving, shells, gap)
    entries, numbers = _walk(partners)
    order = np.column_stack([entries, entries ^ 1]).ravel()

    # A contour's ink lies outside its edge, and a path is stroked on both sides.
    outwards = along[:, ::-1] * (-1, 1) * (0.5 - strokes["inset"][:, None])
    widths = strokes["widths"].astype(float).ravel()
    offsets = np.repeat(outwards, 2, axis=0) * widths[:, None]
    points = ends.reshape(-1, 2)
    other = np.where(partners == _FREE, np.arange(len(partners)), partners)
    # The two ends at a joint become one point, as far out as each was.
    reach = (lengths(offsets) + lengths(offsets[other]))[:, None] / 2
    mean = (offsets + offsets[other]) / 2
    stretch = np.minimum(reach / np.maximum(lengths(mean)[:, None], 1e-9), 1.5)
    joints = (points + points[other]) / 2 + mean * stretch

    numbers = np.repeat(numbers, 2)
    kept = np.tile([False, True], len(entries)) | (np.diff(numbers, prepend=-1) != 0)
    order = order[kept]
    return Chains(joints[order], ((widths + widths[other]) / 2)[order], order // 2, numbers[kept])


def _pair(
    partners: Integers, points: Floats, leaving: Floats, shells: Integers, gap: float
) -> None:
    """Joins free ends that are within `gap`, the nearest and the straightest first."""
    free = np.flatnonzero(partners == _FREE)
    found = []
    # Two near points share a cell in at least one of four staggered grids.
    for shift in itertools.product((0, 0.5), repeat=2):
        cells = np.floor(points[free] / (2 * gap) + shift).astype(np.int64) @ (2**32, 1)
        order = np.argsort(cells, kind="stable")
        cells, sorted_ends = cells[order], free[order]
        for step in range(1, _RIVALS + 1):
            shared = np.flatnonzero(cells[:-step] == cells[step:])
            found.append(np.column_stack([sorted_ends[shared], sorted_ends[shared + step]]))
    first, second = np.concatenate(found).T
    apart = lengths(points[first] - points[second]) / gap
    turn = 1 + dot(leaving[first], leaving[second])
    is_exact = gap == _GAPS[0]
    usable = (first // 2 != second // 2) & (apart <= 1) & (turn < (1.8 if is_exact else 0.9))
    usable &= shells[first] == shells[second]
    order = np.flatnonzero(usable)[np.argsort((apart + turn)[usable], kind="stable")]
    first, second = first[order], second[order]
    for _ in range(_ROUNDS):
        ranks = np.arange(len(first))
        best = np.full(len(partners), len(first))
        np.minimum.at(best, first, ranks)
        np.minimum.at(best, second, ranks)
        agreed = (best[first] == ranks) & (best[second] == ranks)
        partners[first[agreed]], partners[second[agreed]] = second[agreed], first[agreed]
        left = (partners[first] == _FREE) & (partners[second] == _FREE)
        first, second = first[left], second[left]


def _walk(partners: Integers) -> tuple[Integers, Integers]:
    """The end by which each stroke is entered, in order, and the number of its chain."""
    following, seen = partners.tolist(), bytearray(len(partners) // 2)
    entries, numbers = [], []
    # Open chains start at a free end. What is left after them is loops.
    starts = itertools.chain(np.flatnonzero(partners == _FREE).tolist(), range(0, len(partners), 2))
    for number, entry in enumerate(starts):
        while entry != _FREE and not seen[entry // 2]:
            seen[entry // 2] = True
            entries.append(entry)
            numbers.append(number)
            entry = following[entry ^ 1]
    return np.array(entries, np.intp), np.array(numbers, np.intp)
