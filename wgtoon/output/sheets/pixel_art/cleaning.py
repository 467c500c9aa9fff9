"""Removes noise and orphan pixels from a row of frames whose colours are already few."""

from typing import TypeAlias

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Image, Integers, lengths
from wgtoon.core.oklab import to_oklab
from wgtoon.output.sheets.pixel_art.neighbours import AROUND, SIDES, count_of, neighbours, phases
from wgtoon.output.sheets.pixel_art.steadying import CLEAR, FILL, INK, steady

_Places: TypeAlias = tuple[Integers, ...]

# An orphan that is this much darker or lighter than all round it is a detail, such as an eye.
_DETAIL_CONTRAST = 0.27
# Between colours that are nearer than this, a ragged border is only noise.
_NEAR_COLORS = 0.11
_MOST_ROUNDS = 4


def clean(frames: Image, is_fill: Flags, is_ink: Flags, lightness: Floats, loops: bool) -> None:
    """Changes `frames` in place. `lightness` is each pixel's mean before it was reduced."""
    colors = frames.view(np.uint32)[..., 0]
    kinds = (FILL * is_fill + INK * is_ink).astype(np.uint8)
    for _ in range(2):
        _smooth_borders(colors, kinds)
    _remove_orphans(colors, kinds, lightness)
    if len(frames) > 1:
        steady(colors, kinds, loops)
        _remove_orphans(colors, kinds, lightness)


def _smooth_borders(colors: Integers, kinds: Integers) -> None:
    """A pixel that hangs on by one side takes a like colour that has most of its neighbours."""
    loose = (neighbours(colors, SIDES) == colors).sum(axis=0) < 2
    # All change together, so that the result does not depend on where a part lies.
    at, beside = _with_neighbours(loose & (kinds == FILL))
    others, is_fill = colors[beside], kinds[beside] == FILL
    votes = (others[:, :, None] == others[:, None]).sum(axis=2) * is_fill
    commonest = others[np.arange(len(others)), votes.argmax(axis=1)]
    is_near = lengths(_lab(commonest) - _lab(colors[at])) < _NEAR_COLORS
    is_most = votes.max(axis=1) > np.maximum(0.55 * is_fill.sum(axis=1), 2)
    colors[at] = np.where(is_near & is_most, commonest, colors[at])


def _with_neighbours(chosen: Flags) -> tuple[_Places, _Places]:
    chosen[:, [0, -1]] = chosen[:, :, [0, -1]] = False
    down, across = np.transpose(AROUND)
    frames, rows, columns = at = np.nonzero(chosen)
    beside = frames[:, None], rows[:, None] + down, columns[:, None] + across
    return at, tuple(np.broadcast_arrays(*beside))


def _lab(colors: Integers) -> Floats:
    return to_oklab(colors[..., None].view(np.uint8))


def _remove_orphans(colors: Integers, kinds: Integers, lightness: Floats) -> None:
    for _ in range(_MOST_ROUNDS):
        orphans = (kinds != CLEAR) & ~(neighbours(colors, AROUND) == colors).any(axis=0)
        # Orphans that touch take turns.
        crowded = orphans & (count_of(orphans, AROUND) > 0)
        turns = [orphans & ~crowded, *(crowded & each for each in phases(colors.shape))]
        if not sum(_adopt(colors, kinds, lightness, *_with_neighbours(each)) for each in turns):
            break


def _adopt(
    colors: Integers, kinds: Integers, lightness: Floats, at: _Places, beside: _Places
) -> int:
    """An orphan takes a neighbour's colour. A detail gives its own to a neighbour instead."""
    own, others = colors[at], colors[beside]
    is_alone = ~(others == own[:, None]).any(axis=1) & (kinds[beside] != CLEAR).any(axis=1)
    lab, labs = _lab(own), _lab(others)
    differences = lengths(labs - lab[:, None])
    is_kin = kinds[beside] == kinds[at][:, None]
    shares = (others[:, :, None] == others[:, None]).mean(axis=2)
    best = (differences - 0.15 * shares + 10 * ~is_kin + 100 * (kinds[beside] == CLEAR)).argmin(
        axis=1
    )

    contrast = lab[:, None, 0] - labs[..., 0]
    is_detail = (np.where(is_kin, np.abs(contrast), 1) > _DETAIL_CONTRAST).all(axis=1)
    is_detail &= is_alone & (kinds[at] == FILL) & (is_kin.sum(axis=1) > 4)
    # It grows to the side where the drawing had the most of it, and else up or down.
    pull = (lightness[beside] - labs[..., 0]) / np.where(contrast == 0, 1, contrast)
    side = np.where(is_kin, pull + 0.1 * (np.arange(8) % 2), -np.inf)[:, :4].argmax(axis=1)
    is_detail &= is_kin[np.arange(len(own)), side]
    colors[tuple(each[is_detail, side[is_detail]] for each in beside)] = own[is_detail]

    adopted = np.flatnonzero(is_alone & ~is_detail)
    here, there = (
        tuple(each[adopted] for each in at),
        tuple(each[adopted, best[adopted]] for each in beside),
    )
    colors[here], kinds[here] = colors[there], kinds[there]
    return int(is_alone.sum())
