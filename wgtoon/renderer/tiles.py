"""Cuts an image that is too large for one texture into windows, and joins their pixels."""

from collections.abc import Iterator

import numpy as np

from wgtoon.core.arrays import Image
from wgtoon.renderer.lens import Window

# Four samples of colour and depth at this size already take half a gigabyte.
_LONGEST_TILE = 4096
# Interior lines look this far for a border.
_OVERLAP = 16


def windows_of(size: tuple[int, int], longest_texture: int) -> list[Window]:
    """All the same size. Corners are even, so that pixels pair up as in an untiled image."""
    whole = Window.whole(size)
    # Interior lines are found at twice the size.
    longest = min(_LONGEST_TILE, longest_texture // 2)
    (width, lefts), (height, tops) = (_cuts(side, longest) for side in size)
    return [whole._replace(corner=(x, y), size=(width, height)) for y in tops for x in lefts]


def joined(tiles: Iterator[Image], windows: list[Window]) -> Image:
    width, height = windows[0].image_size
    image: Image | None = None
    for window, tile in zip(windows, tiles, strict=False):
        image = np.empty((height, width, tile.shape[2]), np.uint8) if image is None else image
        # Later tiles lie over earlier ones, less the margin whose neighbours they could not see.
        (x, y), (skip_x, skip_y) = window.corner, (_OVERLAP if at else 0 for at in window.corner)
        kept = tile[skip_y : height - y, skip_x : width - x]
        image[y + skip_y : y + len(tile), x + skip_x : x + tile.shape[1]] = kept
    assert image is not None
    return image


def _cuts(length: int, longest: int) -> tuple[int, list[int]]:
    if length <= longest:
        return length, [0]
    count = -(-(length - 2 * _OVERLAP) // (longest - 2 * _OVERLAP))
    step = -(-(length - 2 * _OVERLAP) // (2 * count)) * 2
    return step + 2 * _OVERLAP, [index * step for index in range(count)]
