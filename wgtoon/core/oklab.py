"""Björn Ottosson's Oklab, in which equal distances look about equally different."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import srgb_to_linear
from wgtoon.core.arrays import Floats

# BLAS would share a larger product between threads, which is slower.
_CHUNK = 1 << 14
_LINEAR = np.array([srgb_to_linear(level / 255) for level in range(256)], np.float32)
_BETWEEN_LEVELS = np.array([srgb_to_linear((level + 0.5) / 255) for level in range(255)])
_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    np.float32,
).T.copy()
_OPPONENTS = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    np.float32,
).T.copy()


def decoded(srgb: NDArray[np.uint8]) -> Floats:
    """Bytes of sRGB, in linear light."""
    return _LINEAR.take(srgb)


def encoded(linear: NDArray[Any]) -> NDArray[np.uint8]:
    return _BETWEEN_LEVELS.searchsorted(linear).astype(np.uint8)


def to_oklab(srgb: NDArray[np.uint8]) -> Floats:
    """The first three bytes along the last axis, as lightness and two axes of colour."""
    lab = decoded(srgb[..., :3]).reshape(-1, 3)
    for at in range(0, len(lab), _CHUNK):
        lab[at : at + _CHUNK] = np.cbrt(lab[at : at + _CHUNK] @ _CONES) @ _OPPONENTS
    return lab.reshape(*srgb.shape[:-1], 3)


def from_oklab(lab: Floats) -> NDArray[np.uint8]:
    return encoded((lab @ np.linalg.inv(_OPPONENTS)) ** 3 @ np.linalg.inv(_CONES))
