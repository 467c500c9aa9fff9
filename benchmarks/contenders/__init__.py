"""One module per contender, each with a `prepare(stage, full, backend)` that gives a `Prepared`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Contender = Literal["wgtoon", "panda3d", "pygfx", "pygfx_tuned", "pyrender", "limit"]
Image = NDArray[np.uint8]


class Prepared(NamedTuple):
    adapter: str
    frames: Callable[[Iterable[int]], Iterator[Image]]
    """Gives the numbered frames: RGBA, top row first, each an array that the caller owns."""


def wgpu_adapter_name(adapter: Any) -> str:
    return f"{adapter.info['device']}, {adapter.info['backend_type']}"
