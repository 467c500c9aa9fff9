"""Cuts an image that is too large for one texture into tiles, and joins their pixels."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Image

# Four samples of colour and depth at this size already take half a gigabyte.
_LONGEST_TILE = 4096
# Interior lines look this far for a border.
_OVERLAP = 16


class Tile(NamedTuple):
    """The part of an image that is being drawn, in pixels."""

    corner: tuple[int, int]
    size: tuple[int, int]
    image_size: tuple[int, int]
    aspect: float

    @classmethod
    def whole(cls, size: tuple[int, int]) -> "Tile":
        return cls((0, 0), size, size, size[0] / size[1])

    def magnified(self, factor: int) -> "Tile":
        corner, size, image_size = ((x * factor, y * factor) for x, y in self[:3])
        return Tile(corner, size, image_size, self.aspect)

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
    (width, lefts), (height, tops) = (_cuts(side, longest) for side in size)
    return [whole._replace(corner=(x, y), size=(width, height)) for y in tops for x in lefts]


def joined(pieces: Iterator[Image], tiles: list[Tile]) -> Image:
    width, height = tiles[0].image_size
    image: Image | None = None
    for tile, piece in zip(tiles, pieces, strict=False):
        image = np.empty((height, width, piece.shape[2]), np.uint8) if image is None else image
        # Later tiles lie over earlier ones, less the margin whose neighbours they could not see.
        (x, y), (skip_x, skip_y) = tile.corner, (_OVERLAP if at else 0 for at in tile.corner)
        kept = piece[skip_y : height - y, skip_x : width - x]
        image[y + skip_y : y + len(piece), x + skip_x : x + piece.shape[1]] = kept
    assert image is not None
    return image


def _cuts(length: int, longest: int) -> tuple[int, list[int]]:
    if length <= longest:
        return length, [0]
    count = -(-(length - 2 * _OVERLAP) // (longest - 2 * _OVERLAP))
    step = -(-(length - 2 * _OVERLAP) // (2 * count)) * 2
    return step + 2 * _OVERLAP, [index * step for index in range(count)]
