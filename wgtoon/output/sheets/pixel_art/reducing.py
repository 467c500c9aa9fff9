"""Chooses one of each pixel's samples, so that no colour is mixed and nothing thin is lost."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags, Floats, Image, Integers
from wgtoon.core.oklab import to_oklab
from wgtoon.output.sheets.pixel_art.neighbours import (
    AROUND,
    CORNERS,
    SIDES,
    count_of,
    neighbours,
    phases,
    runs_round,
)

FAR = np.float32(1e9)
# In pixels. A surface that is further than this behind another is a different thing.
_LAYER_DEPTH = 2.5
_FAINTEST = 16
_ALIKE = 0.08
# Eyes and other drawn marks are darker than what is round them, and get a larger vote.
_MARK_CONTRAST, _MARK_VOTE = 0.2, 2.2


class Samples(NamedTuple):
    """A drawing with several samples along each pixel, and an empty pixel or more on each side."""

    color: Image
    depth: Floats
    """In pixels' widths. It is FAR where there is no solid surface."""
    factor: int


class Reduced(NamedTuple):
    covered: Flags
    rows: Integers
    columns: Integers
    """With `rows`, the sample that each pixel shows."""
    depth: Floats
    lightness: Floats
    """The mean over each pixel's samples."""
    is_thin: Flags


def reduce(samples: Samples) -> Reduced:
    color, factor = samples.color, samples.factor
    seen = color[..., 3] >= _FAINTEST
    # A hairline is drawn round every part, for those that are too thin to hit a sample.
    is_hairline = (color[..., 3] == 255) & (samples.depth == FAR)
    depth = _by_pixel(_with_missing_depths(samples.depth, seen), factor)
    solid = _by_pixel(seen & ~is_hairline, factor)

    solid_depth = np.where(solid, depth, FAR)
    ordered = np.sort(solid_depth, axis=2)
    shown = ordered[..., (factor**2 - 1) // 2]
    is_thin = _ridges(depth, shown)
    covered = smoothed((shown < FAR) | is_thin, is_thin, solid.mean(axis=2))
    nearest = np.where(ordered[..., 0] < FAR, ordered[..., 0], depth.min(axis=2))
    shown = np.where(is_thin | (shown == FAR), nearest, shown)
    covered &= shown < FAR

    voters = np.abs(solid_depth - shown[..., None]) < _LAYER_DEPTH
    voters |= (depth < FAR) & ~voters.any(axis=2, keepdims=True)
    lab = to_oklab(_by_pixel(color, factor)[covered])
    lightness = np.zeros(covered.shape, np.float32)
    lightness[covered] = lab[..., 0].mean(axis=1, where=voters[covered])
    around = neighbours(lightness, AROUND).sum(axis=0) / np.maximum(count_of(covered, AROUND), 1)
    chosen = np.zeros(covered.shape, np.intp)
    chosen[covered] = _vote(lab, voters[covered], around[covered], factor)

    rows, columns = np.indices(covered.shape) * factor + np.divmod(chosen, factor)
    shown = np.take_along_axis(depth, chosen[..., None], 2)[..., 0]
    return Reduced(covered, rows, columns, np.where(covered, shown, FAR), lightness, is_thin)


def _by_pixel(values: NDArray[Any], factor: int) -> NDArray[Any]:
    """(rows, columns, samples, ...)."""
    height, width, *rest = values.shape
    blocks = values.reshape(height // factor, factor, width // factor, factor, *rest)
    return blocks.swapaxes(1, 2).reshape(height // factor, width // factor, factor**2, *rest)


def _with_missing_depths(depth: Floats, seen: Flags) -> Floats:
    """Hairlines and glass have none. They take a neighbour's, or else lie behind everything."""
    beside = neighbours(depth, SIDES, FAR).min(axis=0)
    behind = depth.max(where=depth < FAR, initial=0)
    return np.where(seen, np.where(depth < FAR, depth, np.where(beside < FAR, beside, behind)), FAR)


def _ridges(depth: Floats, shown: Floats) -> Flags:
    """The pixels that have most of a thin part, in their row or their column, but under half."""
    nearest = depth.min(axis=2)
    rows, columns = np.nonzero((nearest < FAR) & (nearest < shown - _LAYER_DEPTH))
    limit = nearest[rows, columns, None] + _LAYER_DEPTH
    steps = np.arange(-2, 3)[:, None]
    ridges = np.zeros(shown.shape, bool)
    for down, across in ((0, 1), (1, 0)):
        there = depth[
            (rows + down * steps).clip(0, shown.shape[0] - 1),
            (columns + across * steps).clip(0, shown.shape[1] - 1),
        ]
        first, before, own, after, last = (there < limit).mean(axis=2)
        is_narrow = np.maximum(np.minimum(first, before), np.minimum(after, last)) <= own / 4
        ridges[rows, columns] |= is_narrow & (own >= before) & (own > after)
    # A lone one is the corner of something larger, or a speck, unless it bridges a gap.
    is_body = shown < FAR
    ridges &= (count_of(ridges, AROUND) > 0) | (~is_body & (runs_round(is_body) > 1))
    for phase in phases(ridges.shape):
        line = ridges | is_body
        ridges &= ~(phase & ~is_body & (runs_round(line) == 1) & (count_of(line, AROUND) == 2))
    return ridges


def smoothed(covered: Flags, is_thin: Flags, coverage: Floats) -> Flags:
    """Removes specks, and the single pixels that stick out of an edge or bite into it."""
    sides, corners = neighbours(covered, SIDES), neighbours(covered, CORNERS)
    count = sides.sum(axis=0)
    on_flat_edge = (sides & corners & np.roll(corners, 1, axis=0)).any(axis=0)
    is_nub = (count == 1) & on_flat_edge & (coverage < 0.8) & ~is_thin
    is_speck = (count == 0) & ~corners.any(axis=0) & (covered.sum() > 4)
    is_notch = (count >= 3) & (coverage > 0.2)
    kept: Flags = (covered & ~is_nub & ~is_speck) | is_notch
    return kept


def _vote(lab: Floats, voters: Flags, around: Floats, factor: int) -> Integers:
    """For each pixel, the sample that most others are like. The middle wins a tie."""
    weights = voters * np.where(lab[..., 0] < around[:, None] - _MARK_CONTRAST, _MARK_VOTE, 1)
    off_center = np.hypot(*(np.indices((factor, factor)) - (factor - 1) / 2)).ravel()
    weights = (weights * (1 - 0.05 * off_center)).astype(np.float32)
    offsets = lab - lab[:, :1]
    norms = (offsets**2).sum(axis=2)
    squares = norms[:, :, None] + norms[:, None] - 2 * offsets @ offsets.swapaxes(1, 2)
    support = (np.maximum(1 - squares / _ALIKE**2, 0) @ weights[..., None])[..., 0]
    # Rounding keeps the choice among equal colours from hanging on the last bit.
    chosen: Integers = np.where(voters, support.round(2) - 1e-3 * off_center, -1).argmax(axis=1)
    return chosen
