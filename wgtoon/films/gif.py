"""GIF with one palette and no dithering, so flat colours stay flat and nothing flickers."""

import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL import GifImagePlugin

from wgsl.errors import InvalidValueError
from wgsl.files import replacing
from wgtoon.arrays import Floats, Image, Integers
from wgtoon.films.background import in_background
from wgtoon.films.changes import Box, box_round, changed_box, with_previous
from wgtoon.films.palette import CLEAR, Palette, runs_of, tally_of
from wgtoon.films.timing import ticks_of

# Browsers stretch any delay under two hundredths of a second to ten.
_FASTEST = 50
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP, _WIPE = 1, 2


def write_gif(frames: Iterable[Image], path: Path, fps: float) -> None:
    if fps > _FASTEST:
        raise InvalidValueError(f"A GIF plays at most {_FASTEST} frames a second, not {fps:g}.")
    palette, shape = Palette(), (0, 0)
    boxes: list[tuple[Box, Box]] = []
    # The palette needs every frame first. They wait on disk, so that memory stays flat.
    with replacing(path) as scratch, tempfile.TemporaryFile(dir=scratch.parent) as spool:
        for survey in in_background(_survey, with_previous(frames)):
            palette.count(*survey.tally)
            np.save(spool, survey.runs)
            boxes.append((survey.changed, survey.visible))
            shape = survey.shape
        colors = palette.settle()

        def encode(numbered: tuple[int, NDArray[np.uint32]]) -> bytes:
            index, (run_colors, lengths) = numbered
            indices = np.repeat(palette.index(run_colors), lengths).reshape(shape)
            clear = {"transparency": CLEAR} if palette.has_clear else {}
            # A frame cannot make a pixel clear again, so a film with any starts afresh each time.
            changed, visible = boxes[index]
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
            file.writelines(in_background(encode, enumerate(_unspool(spool, len(boxes)))))
            file.write(b";")


class _Survey(NamedTuple):
    shape: tuple[int, int]
    runs: tuple[Integers, Integers]
    tally: tuple[Integers, Floats]
    changed: Box
    visible: Box


def _survey(pair: tuple[Image | None, Image]) -> _Survey:
    image = pair[1]
    runs, visible = runs_of(image), box_round(image[..., 3] > 127)
    return _Survey(image.shape[:2], runs, tally_of(*runs), changed_box(*pair), visible)


def _unspool(spool: IO[bytes], count: int) -> Iterator[NDArray[np.uint32]]:
    spool.seek(0)
    return (np.load(spool) for _ in range(count))
