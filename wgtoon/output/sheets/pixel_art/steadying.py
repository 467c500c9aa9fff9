"""Keeps a row of frames from flickering."""

import itertools
from functools import reduce

import numpy as np

from wgtoon.core.arrays import Flags, Integers, lengths
from wgtoon.core.oklab import to_oklab
from wgtoon.output.sheets.pixel_art.neighbours import AROUND, SIDES, count_of, neighbours

CLEAR, FILL, INK = range(3)
"""The kinds of pixel."""

_SHIFTS = ((0, 0), *AROUND)
_WINDOW, _MOST_CHANGES = 7, 3
# A larger change of colour is meant, as when an eye closes.
_LARGEST_CHANGE = 0.22


def steady(colors: Integers, kinds: Integers, loops: bool) -> None:
    """Changes both in place. Frames that were equal stay so."""
    firsts: dict[bytes, int] = {}
    twins = [firsts.setdefault(each.tobytes(), at) for at, each in enumerate(colors)]
    for before, at in itertools.pairwise(range(len(colors))):
        if twins[at] == at:
            _follow(colors[at], kinds[at], colors[before], kinds[before])
        else:
            colors[at], kinds[at] = colors[twins[at]], kinds[twins[at]]
    uses = np.bincount(twins)
    for at in range(len(colors)) if loops else range(1, len(colors) - 1):
        if len(colors) > 2 and uses[twins[at]] == 1:
            _remove_blinks(colors, kinds, at)


def _follow(colors: Integers, kinds: Integers, before: Integers, kinds_before: Integers) -> None:
    """Where a patch is the last frame's but for a pixel or three, it becomes the last frame's."""
    shifted = neighbours(before, _SHIFTS)
    changes = _sums_round(shifted != colors)
    best = changes.argmin(axis=0)[None]
    earlier = np.take_along_axis(shifted, best, 0)[0]
    was_fill = np.take_along_axis(neighbours(kinds_before, _SHIFTS), best, 0)[0] == FILL
    at = (changes.min(axis=0) <= _MOST_CHANGES) & (earlier != colors) & was_fill & (kinds == FILL)
    old, new = (to_oklab(each[at][:, None].view(np.uint8)) for each in (earlier, colors))
    colors[at] = np.where(lengths(old - new) < _LARGEST_CHANGE, earlier[at], colors[at])


def _sums_round(flags: Flags) -> Integers:
    height, width = flags.shape[1:]
    padded = np.pad(flags.view(np.uint8), [(0, 0), *[(_WINDOW // 2,) * 2] * 2])
    rows = reduce(np.add, (padded[:, at : at + height] for at in range(_WINDOW)))
    sums: Integers = reduce(np.add, (rows[:, :, at : at + width] for at in range(_WINDOW)))
    return sums


def _remove_blinks(colors: Integers, kinds: Integers, at: int) -> None:
    """Puts back the pixels that change for this frame alone, one or two at a place."""
    before, after = at - 1, (at + 1) % len(colors)
    differs = (colors[at] != colors[before]) & (colors[at] != colors[after])
    crowded = differs & (count_of(differs, AROUND) > 1)
    is_small = ~crowded & (count_of(crowded, AROUND) == 0)
    is_inside = (kinds[at] != CLEAR) & (count_of(kinds[at] != CLEAR, SIDES) == 4)
    blinks = differs & is_small & (colors[before] == colors[after])
    blinks &= (kinds[at] == kinds[before]) | (is_inside & (kinds[before] == FILL))
    colors[at][blinks], kinds[at][blinks] = colors[before][blinks], kinds[before][blinks]
