"""GIF with one palette and no dithering, so flat colours stay flat and nothing flickers."""

import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL import GifImagePlugin

from wgsl.errors import InvalidValueError
from wgsl.files import replacing
from wgtoon.arrays import Image
from wgtoon.films.background import in_background
from wgtoon.films.palette import CLEAR, Palette, runs_of
from wgtoon.films.timing import ticks_of

# Browsers stretch any delay under two hundredths of a second to ten.
_FASTEST = 50
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP, _WIPE = 1, 2


def write_gif(frames: Iterable[Image], path: Path, fps: float) -> None:
    if fps > _FASTEST:
        raise InvalidValueError(f"A GIF plays at most {_FASTEST} frames a second, not {fps:g}.")
    palette, shape, count = Palette(), (0, 0), 0
    # The palette needs every frame first. They wait on disk, so that memory stays flat.
    with replacing(path) as scratch, tempfile.TemporaryFile(dir=scratch.parent) as spool:
        for shape, runs in in_background(lambda image: (image.shape[:2], runs_of(image)), frames):  # noqa: B007
            palette.count(*runs)
            np.save(spool, runs)
            count += 1
        colors = palette.settle()

        def encode(numbered: tuple[int, NDArray[np.uint32]]) -> bytes:
            index, (run_colors, lengths) = numbered
            indices = np.repeat(palette.index(run_colors), lengths).reshape(shape)
            clear = {"transparency": CLEAR} if palette.has_clear else {}
            pieces = GifImagePlugin.getdata(
                PIL.Image.fromarray(indices),
                duration=10 * ticks_of(index, 100 / fps),
                disposal=_WIPE if palette.has_clear else _KEEP,
                **clear,  # type: ignore[arg-type]
            )
            encoded = b"".join(pieces)
            pieces.clear()  # Pillow leaves this list in a reference cycle.
            return encoded

        with scratch.open("wb") as file:
            screen = struct.pack("<HHBBB", shape[1], shape[0], 0xF7, CLEAR, 0)
            file.write(b"GIF89a" + screen + colors + _LOOP_FOR_EVER)
            file.writelines(in_background(encode, enumerate(_unspool(spool, count))))
            file.write(b";")


def _unspool(spool: IO[bytes], count: int) -> Iterator[NDArray[np.uint32]]:
    spool.seek(0)
    return (np.load(spool) for _ in range(count))
