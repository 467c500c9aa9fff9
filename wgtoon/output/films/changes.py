"""The part of a frame that needs encoding."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Image


class Box(NamedTuple):
    rows: slice
    columns: slice


def with_previous(frames: Iterable[Image]) -> Iterator[tuple[Image | None, Image]]:
    previous = None
    for image in frames:
        yield previous, image
        previous = image


def changed_box(previous: Image | None, image: Image) -> Box:
    if previous is None:
        return Box(slice(0, image.shape[0]), slice(0, image.shape[1]))
    return box_round((previous.view(np.uint32) != image.view(np.uint32))[..., 0])


def box_round(marked: Flags) -> Box:
    """The bounding box. It is never empty, and starts at even coordinates as WebP demands."""

    def span(flags: Flags) -> slice:
        places = np.flatnonzero(flags).tolist() or [0]
        return slice(places[0] & ~1, places[-1] + 1)

    return Box(*(span(np.logical_or.reduce(marked, axis)) for axis in (1, 0)))
