"""GIF with one palette and no dithering, so flat colours stay flat and nothing flickers."""

import pickle
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import PIL.Image
from PIL import GifImagePlugin

from wgsl.support.errors import InvalidValueError
from wgsl.support.files import replacing
from wgtoon.core.arrays import Image, Integers
from wgtoon.output.films.background import in_background
from wgtoon.output.films.changes import Box, box_round, changed_box, with_previous
from wgtoon.output.films.palette import CLEAR, Palette, runs_of
from wgtoon.output.films.timing import ticks_of

# Browsers stretch any delay under two hundredths of a second to ten.
_FASTEST = 50
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP, _WIPE = 1, 2


class _Frame(NamedTuple):
    shape: tuple[int, int]
    runs: tuple[Integers, Integers]
    changed: Box
    visible: Box


def write_gif(frames: Iterable[Image], path: Path, fps: float) -> None:
    if fps > _FASTEST:
        raise InvalidValueError(f"A GIF plays at most {_FASTEST} frames a second, not {fps:g}.")
    palette, shape, count = Palette(), (0, 0), 0
    # The palette needs every frame first. They wait on disk, so that memory stays flat.
    with replacing(path) as scratch, tempfile.TemporaryFile(dir=scratch.parent) as spool:
        for frame in in_background(_survey, with_previous(frames)):
            palette.count(*frame.runs)
            pickle.dump(frame, spool)
            shape, count = frame.shape, count + 1
        colors = palette.build()

        def encode(numbered: tuple[int, _Frame]) -> bytes:
            index, (_, (run_colors, lengths), changed, visible) = numbered
            indices = np.repeat(palette.index(run_colors), lengths).reshape(shape)
            clear = {"transparency": CLEAR} if palette.has_clear else {}
            # A frame cannot make a pixel clear again, so a film with any starts afresh each time.
            box = visible if palette.has_clear and index else changed
            pieces = GifImagePlugin.getdata(
                PIL.Image.fromarray(indices[box]),
                offset=(box.columns.start, box.rows.start),
                duration=10 * ticks_of(index, 100 / fps),
                disposal=_WIPE if palette.has_clear else _KEEP,
                **clear,
            )
            encoded = b"".join(pieces)
            pieces.clear()  # Pillow leaves this list in a reference cycle.
            return encoded

        with scratch.open("wb") as file:
            screen = struct.pack("<HHBBB", shape[1], shape[0], 0xF7, CLEAR, 0)
            file.write(b"GIF89a" + screen + colors + _LOOP_FOR_EVER)
            file.writelines(in_background(encode, enumerate(_unspool(spool, count))))
            file.write(b";")


def _survey(pair: tuple[Image | None, Image]) -> _Frame:
    image = pair[1]
    runs, visible = runs_of(image), box_round(image[..., 3] > 127)
    return _Frame(image.shape[:2], runs, changed_box(*pair), visible)


def _unspool(spool: IO[bytes], count: int) -> Iterator[_Frame]:
    spool.seek(0)
    return (pickle.load(spool) for _ in range(count))
