"""Each `with_` module has a `prepare(stage, mode, backend)` that gives a `Prepared`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Contender = Literal["wgtoon", "single", "baseline", "panda3d", "pygfx", "blender", "bare"]
Image = NDArray[np.uint8]


class Prepared(NamedTuple):
    adapter: str
    frames: Callable[[Iterable[int]], Iterator[Image]]
    """Gives the numbered frames: RGBA, top row first, each an array that the caller owns."""
