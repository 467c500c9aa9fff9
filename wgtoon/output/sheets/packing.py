"""Lays a sheet's frames out in one image: in a grid, or trimmed and packed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Image, Integers

# The search tries this many placements in all, so it tries fewer widths for more frames.
_PLACEMENTS = 3000
_MOST_WIDTHS = 48
_LONGEST_SHAPE = 2.0


class Frame(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    left: int = 0
    top: int = 0
    """With `left`, how much of its cell was trimmed away."""


class Atlas(NamedTuple):
    size: tuple[int, int]
    frames: list[Frame]

    def image_of(self, cells: Image) -> Image:
        image = np.zeros((self.size[1], self.size[0], 4), np.uint8)
        for cell, (x, y, width, height, left, top) in zip(cells, self.frames, strict=True):
            image[y : y + height, x : x + width] = cell[top : top + height, left : left + width]
        return image


def grid_size(row_lengths: Sequence[int], cell: tuple[int, int]) -> tuple[int, int]:
    return _checked(max(row_lengths) * cell[0], len(row_lengths) * cell[1])


def grid(row_lengths: Sequence[int], cell: tuple[int, int]) -> Atlas:
    frames = [
        Frame(column * cell[0], row * cell[1], *cell)
        for row, length in enumerate(row_lengths)
        for column in range(length)
    ]
    return Atlas(grid_size(row_lengths, cell), frames)


def packed(layers: Sequence[Image], padding: int) -> Atlas:
    """`layers` are stacks of cells, such as colours and normals, that are to share one layout."""
    numbers: dict[object, int] = {}
    trims = []
    for cells in zip(*layers, strict=True):
        seen = cells[0][..., 3] > 0
        across, down = (np.flatnonzero(seen.any(axis=axis)).tolist() or [0] for axis in (0, 1))
        box = np.s_[down[0] : down[-1] + 1, across[0] : across[-1] + 1]
        size = across[-1] + 1 - across[0], down[-1] + 1 - down[0]
        key = size, *(each[box].tobytes() for each in cells)
        trims.append((numbers.setdefault(key, len(numbers)), (*size, across[0], down[0])))
    sizes = np.zeros((len(numbers), 2), np.int64)
    for number, trim in trims:
        sizes[number] = trim[:2]
    places = _tightest(sizes + padding)
    frames = [Frame._make((*places[number].tolist(), *trim)) for number, trim in trims]
    return Atlas(_checked(*(places + sizes).max(axis=0).tolist()), frames)


def _checked(width: int, height: int) -> tuple[int, int]:
    limits.enforce(width, limits.IMAGE_SIDE, "pixels across the sheet")
    limits.enforce(height, limits.IMAGE_SIDE, "pixels down the sheet")
    return width, height


def _tightest(sizes: Integers) -> Integers:
    """Each rectangle's corner, for the width that wastes least without making a long strip."""
    order = np.lexsort((-sizes[:, 0], -sizes[:, 1]))
    side, widest = math.sqrt(sizes.prod(axis=1).sum()), sizes[:, 0].max()
    tries = min(max(_PLACEMENTS // len(sizes), 2), _MOST_WIDTHS)
    spread = 1.1 + 4 / math.sqrt(len(sizes))
    widths = np.maximum(np.geomspace(side / spread, side * spread, tries + 2)[1:-1], widest)

    def cost(places: Integers) -> float:
        width, height = (places + sizes[order]).max(axis=0).tolist()
        shape = max(width / height, height / width, _LONGEST_SHAPE) / _LONGEST_SHAPE
        return float(width * height * shape**0.1)

    layouts = (_skyline(sizes[order], int(each)) for each in np.unique(np.ceil(widths)))
    return min(layouts, key=cost)[order.argsort()]


def _skyline(sizes: Integers, width: int) -> Integers:
    """Puts each rectangle as near the top as the outline of those before it allows."""
    starts, levels, places = np.array([0, width]), np.array([0, 0]), []
    for across, down in sizes.tolist():
        first = np.flatnonzero(starts + across <= width)
        last = starts.searchsorted(starts[first] + across)
        tops = np.maximum.reduceat(levels, np.stack([first, last], axis=1).ravel())[::2]
        at = int(tops.argmin())
        x, y, end = int(starts[at]), int(tops[at]), int(last[at])
        places.append((x, y))
        # The last stretch that it lies on may reach on past it.
        rest = int(starts[end] > x + across)
        starts = np.concatenate([starts[:at], [x, x + across][: 1 + rest], starts[end:]])
        levels = np.concatenate(
            [levels[:at], [y + down, levels[end - 1]][: 1 + rest], levels[end:]]
        )
    return np.array(places)
