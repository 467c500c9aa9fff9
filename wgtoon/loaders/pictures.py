"""Decodes a model's images, once it is known that all of them fit."""

import io
import os
import struct
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np
import PIL.Image

from wgsl.params.textures import FORMATS, LONGEST_SIDE, Picture
from wgsl.support.errors import InvalidValueError, MissingToolError
from wgtoon.core.workers import Job, run_together
from wgtoon.loaders.unpack_budget import UnpackBudget

_KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n"
# More would raise the peak in memory, since each holds a second copy of its picture.
_DECODERS = min(os.cpu_count() or 1, 4)


def reserve_picture(data: bytes, name: str, budget: UnpackBudget) -> None:
    """Charges an image's decoded size to the budget, reading only its header."""
    width, height = _size(data)
    if max(width, height) > LONGEST_SIDE:
        raise InvalidValueError(
            f"The texture {name} is {width} x {height} pixels. The limit is {LONGEST_SIDE} a side."
        )
    budget.spend(4 * width * height)


def decode_pictures(names: Mapping[bytes, str]) -> dict[bytes, Job[Picture]]:
    """Side by side, since Pillow lets go of Python's lock."""
    works = (partial(_decode, data, name) for data, name in names.items())
    # Threads that each set this filter would otherwise undo it for one another.
    with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
        return dict(zip(names, run_together(works, _DECODERS), strict=True))


def _decode(data: bytes, name: str) -> Picture:
    picture = _transcode(data, name) if data.startswith(_KTX2) else Picture.decode(data, name)
    hash(picture)  # Every use needs its checksum, which is best worked out on this thread.
    return picture


def _size(data: bytes) -> tuple[int, int]:
    """Zero if the header is damaged, which decoding will report."""
    if data.startswith(_KTX2):
        width, height = struct.unpack("<II", data[20:28].ljust(8, b"\0"))
        return width, height
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(Exception),
    ):
        return PIL.Image.open(io.BytesIO(data), formats=FORMATS).size
    return 0, 0


def _transcode(data: bytes, name: str) -> Picture:
    try:
        import opengl_basisu
    except ImportError:
        raise MissingToolError(
            f'The texture {name} is KTX2, which needs an extra: pip install "wgtoon[ktx2]"'
        ) from None
    try:
        return Picture(np.asarray(opengl_basisu.open(data).transcode("rgba8").data, np.uint8))
    except opengl_basisu.BasisuError as error:
        raise InvalidValueError(f"The texture {name} cannot be read: {error}.") from None
