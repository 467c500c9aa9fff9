"""One palette for a whole GIF. Colours are packed as 0xBBGGRR."""

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from wgtoon.core.arrays import Floats, Image, Integers

CLEAR = 255
"""The palette index of transparent pixels."""
_CLEAR_COLOR = 1 << 24
# The commonest colours are kept exactly; the other entries are shared among edges and gradients.
_EXACT_ENTRIES = 128
_MOST_SAMPLES = 1 << 14
_CHUNK = 256
"""So few colours' distances stay in the processor's cache, and wake none of BLAS's threads."""


class Palette:
    """Call `count` for every frame, then `build` once, and then `index` for each frame."""

    def __init__(self) -> None:
        self._counts = np.zeros(_CLEAR_COLOR + 1, np.float32)
        self._indices = np.full(_CLEAR_COLOR + 1, CLEAR, np.uint8)

    def count(self, colors: Integers, lengths: Integers) -> None:
        np.add.at(self._counts, colors, lengths.astype(np.float32))

    @property
    def has_clear(self) -> bool:
        return bool(self._counts[_CLEAR_COLOR])

    def build(self) -> bytes:
        """Chooses the entries, and gives them as 256 RGB triples."""
        seen = np.flatnonzero(self._counts[:_CLEAR_COLOR] > 0)
        seen = seen[np.argsort(-self._counts[seen], kind="stable")]
        rgb = seen.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        entries = rgb
        if len(seen) > CLEAR:
            # A flat colour has far more pixels than the others, which no step of a gradient has.
            counts = self._counts[seen]
            exact = min(int((counts > 4 * counts[CLEAR]).sum()), _EXACT_ENTRIES)
            shared = _representatives(rgb[exact:], np.sqrt(counts[exact:]), CLEAR - exact)
            entries = np.concatenate([rgb[:exact], shared])
        targets = entries.astype(np.float32)
        squares = (targets**2).sum(axis=1)
        for start in range(0, len(seen), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            distances = squares - 2 * rgb[chunk].astype(np.float32) @ targets.T
            self._indices[seen[chunk]] = distances.argmin(axis=1)
        return entries.tobytes().ljust(3 * 256, b"\0")

    def index(self, colors: Integers) -> NDArray[np.uint8]:
        return self._indices[colors]


def runs_of(image: Image) -> tuple[Integers, Integers]:
    """The image as runs of one colour, which toon frames have few of: colours and lengths."""
    pixels = np.ascontiguousarray(image).view("<u4").ravel()
    starts = np.flatnonzero(np.concatenate([[True], pixels[1:] != pixels[:-1]]))
    colors = np.where(pixels[starts] >> 31, pixels[starts] & 0xFFFFFF, _CLEAR_COLOR)
    return colors.astype(np.uint32), np.diff(starts, append=len(pixels)).astype(np.uint32)


def _representatives(rgb: NDArray[np.uint8], weights: Floats, count: int) -> NDArray[np.uint8]:
    totals = np.cumsum(weights, dtype=np.float64)
    sample = rgb[totals.searchsorted(np.linspace(0, totals[-1], _MOST_SAMPLES, endpoint=False))]
    reduced = PIL.Image.fromarray(sample[None]).quantize(count, PIL.Image.Quantize.MAXCOVERAGE, 2)
    return np.array(reduced.getpalette() or [], np.uint8).reshape(-1, 3)[:count]
