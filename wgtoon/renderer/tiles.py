"""Cuts an image that is too large for one texture into tiles, and joins their pixels."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Image

# The ink's eight bytes a texel then fill the largest buffer that every adapter can bind.
_LONGEST_TILE = 4096
MOST_TEXELS = _LONGEST_TILE**2
# Ink scales with the image's height, and so does the distance over which it thins.
_MARGIN_SHARE, _LEAST_MARGIN = 1 / 10, 32


class Tile(NamedTuple):
    """The part of an image that is being drawn, in pixels."""

    corner: tuple[int, int]
    size: tuple[int, int]
    image_size: tuple[float, float]
    aspect: float

    @classmethod
    def whole(cls, size: tuple[int, int]) -> "Tile":
        return cls((0, 0), size, size, size[0] / size[1])

    def magnified(self, factor: float) -> "Tile":
        """With a factor of 1.5 the image may end in half a texel, which the tile covers whole."""
        (x, y), (width, height), (across, down) = self[:3]
        corner = round(x * factor), round(y * factor)
        size = math.ceil(width * factor), math.ceil(height * factor)
        return Tile(corner, size, (across * factor, down * factor), self.aspect)

    def overview(self, longest: int) -> "Tile":
        """The whole image, shrunk if need be: for effects that reach across tiles."""
        factor = math.ceil(max(self.image_size) / longest)
        size = math.ceil(self.image_size[0] / factor), math.ceil(self.image_size[1] / factor)
        return Tile((0, 0), size, size, self.aspect)


def tiles_of(size: tuple[int, int], longest_texture: int) -> list[Tile]:
    """All the same size. Corners are even, so that pixels pair up as in an untiled image."""
    whole = Tile.whole(size)
    # Interior lines are found at twice the size.
    longest = min(_LONGEST_TILE, longest_texture // 2)
    margin = max(int(min(_MARGIN_SHARE * size[1], longest / 5)) // 2 * 2, _LEAST_MARGIN)
    (width, lefts), (height, tops) = (_cuts(side, longest, margin) for side in size)
    return [whole._replace(corner=(x, y), size=(width, height)) for y in tops for x in lefts]


def joined(pieces: Iterator[Image], tiles: list[Tile]) -> Image:
    width, height = map(int, tiles[0].image_size)
    margins = margins_of(tiles)
    image: Image | None = None
    for tile, piece in zip(tiles, pieces, strict=False):
        image = np.empty((height, width, piece.shape[2]), np.uint8) if image is None else image
        # Later tiles lie over earlier ones, less the margin whose neighbours they could not see.
        x, y = tile.corner
        skip_x, skip_y = margins[0] * bool(x), margins[1] * bool(y)
        kept = piece[skip_y : height - y, skip_x : width - x]
        image[y + skip_y : y + len(piece), x + skip_x : x + piece.shape[1]] = kept
    assert image is not None
    return image


def margins_of(tiles: list[Tile]) -> list[int]:
    """Across and down. Neighbours overlap by two margins."""
    steps = (sorted({tile.corner[axis] for tile in tiles})[:2][-1] for axis in (0, 1))
    return [(side - step) // 2 for side, step in zip(tiles[0].size, steps, strict=True)]


def _cuts(length: int, longest: int, margin: int) -> tuple[int, list[int]]:
    if length <= longest:
        return length, [0]
    count = -(-(length - 2 * margin) // (longest - 2 * margin))
    step = -(-(length - 2 * margin) // (2 * count)) * 2
    return step + 2 * margin, [index * step for index in range(count)]
