"""Turns chains of points into a few smooth curves, each of one width."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, dot, lengths, normalized
from wgtoon.output.vectors.chains import Chains

# In pixels: how far a curve may stray from the points, and bulge between two that are kept.
_TOLERANCE, _BULGE = 0.2, 0.3
_COSINE_OF_CORNER = 0.8
# A path ends where its width has changed by this many pixels plus this share.
_WIDTH_STEP, _WIDTH_SHARE = 0.35, 0.25


class Curve(NamedTuple):
    controls: Floats
    """Of cubic Bézier segments: the first point, then three for each."""
    width: float
    length: float
    stroke: int
    """One from its middle, for its colour."""


def curves_of(chains: Chains, even_width: bool = False) -> Iterator[Curve]:
    if not len(chains.points):
        return
    points, widths = chains.points, chains.widths
    is_last = np.diff(chains.numbers, append=-1) != 0
    ends = is_last | np.roll(is_last, 1)
    steps = lengths(np.roll(points, -1, axis=0) - points) * ~is_last
    # Lines that were found in the image come a pixel at a time, and jitter.
    is_dense = (np.maximum(steps, np.roll(steps, 1)) < 1.6) & ~ends
    for _ in range(2):
        points = np.where(is_dense[:, None], _blurred(points), points)
        widths = np.where(is_dense, _blurred(widths), widths)
    travelled = np.cumsum(steps) - steps
    areas = np.cumsum(each := steps * (widths + np.roll(widths, -1)) / 2) - each

    def uneven(before: Integers, after: Integers) -> Floats:
        mean = (areas[after] - areas[before]) / np.maximum(
            travelled[after] - travelled[before], 1e-9
        )
        errors = 2 * np.abs(widths - mean) / (_WIDTH_STEP + _WIDTH_SHARE * mean)
        # Cutting near the middle halves a taper, where cutting at the worst point would shave it.
        index = np.arange(len(widths))
        central = np.minimum(index - before, after - index) / np.maximum(after - before, 1)
        scores: Floats = np.where(errors > 1, 1.01 + central, 0)
        return scores

    def off_chord(before: Integers, after: Integers) -> Floats:
        chords, offsets = points[after] - points[before], points - points[before]
        along = (dot(offsets, chords) / np.maximum(dot(chords, chords), 1e-12)).clip(0, 1)
        return lengths(offsets - along[:, None] * chords) / _TOLERANCE

    cuts = ends if even_width else _subdivided(ends, uneven)
    kept = np.flatnonzero(_subdivided(cuts, off_chord))
    controls = _controls(points[kept], ends[kept])
    places = np.flatnonzero(cuts[kept]).tolist()
    for first, last in pairwise(places):
        start, end = kept[first], kept[last]
        if (length := float(travelled[end] - travelled[start])) > 0:
            width = float(areas[end] - areas[start]) / length
            stroke = int(chains.strokes[(start + end + 1) // 2])
            yield Curve(controls[3 * first : 3 * last + 1], width, length, stroke)


def _blurred(values: Floats) -> Floats:
    mixed: Floats = (np.roll(values, 1, axis=0) + 2 * values + np.roll(values, -1, axis=0)) / 4
    return mixed


def _subdivided(kept: Flags, errors_of: Callable[[Integers, Integers], Floats]) -> Flags:
    """Ramer-Douglas-Peucker on every span at once: keeps each one's worst point until all fit.

    `errors_of` is given the kept points before and after each point. Up to 1 fits.
    """
    kept, index = kept.copy(), np.arange(len(kept))
    while True:
        starts = np.flatnonzero(kept)
        spans = np.cumsum(kept) - 1
        after = np.where(kept, index, starts[np.minimum(spans + 1, len(starts) - 1)])
        errors = errors_of(starts[spans], after) * ~kept
        worst = np.flatnonzero(
            (errors > 1) & (errors == np.maximum.reduceat(errors, starts)[spans])
        )
        if not len(worst):
            return kept
        kept[worst[np.diff(spans[worst], prepend=-1) != 0]] = True


def _controls(points: Floats, ends: Flags) -> Floats:
    """Each point, then the two handles on the way to the next. Corners stay sharp."""
    chords = np.roll(points, -1, axis=0) - points
    ahead = normalized(chords)
    behind = np.roll(ahead, 1, axis=0)
    is_smooth = ((dot(ahead, behind) > _COSINE_OF_CORNER) & ~ends)[:, None]
    tangents = normalized(ahead + behind)

    def handle(way: Floats) -> Floats:
        sine = np.sqrt(np.maximum(1 - dot(way, ahead) ** 2, 1e-12))
        offset: Floats = way * np.minimum(lengths(chords) / 3, _BULGE / 0.75 / sine)[:, None]
        return offset

    leaving = handle(np.where(is_smooth, tangents, ahead))
    arriving = handle(np.roll(np.where(is_smooth, tangents, behind), -1, axis=0))
    return np.stack([points, points + leaving, points + chords - arriving], axis=1).reshape(-1, 2)
