"""Lossless animated WebP. Frames are joined here because Pillow would hold them all in memory."""

import io
import struct
from collections.abc import Iterable
from pathlib import Path

import PIL.Image

from wgsl.support.errors import InvalidValueError
from wgsl.support.files import replacing
from wgtoon.core.arrays import Image
from wgtoon.output.films.background import in_background
from wgtoon.output.films.changes import changed_box, with_previous
from wgtoon.output.films.timing import ticks_of

# Browsers show a frame of 10 milliseconds or less for 100.
_FASTEST = 90
_RIFF_HEADER_BYTES = 12
_LONGEST_SIDE = 16383
_ANIMATED_WITH_ALPHA, _REPLACES_CANVAS = b"\x12\0\0\0", b"\x02"


def write_webp(frames: Iterable[Image], path: Path, fps: float) -> None:
    if fps > _FASTEST:
        raise InvalidValueError(
            f"A WebP plays at most {_FASTEST} frames a second, not {fps:g}. Use WebM for more."
        )

    def encode(numbered: tuple[int, tuple[Image | None, Image]]) -> bytes:
        index, (previous, image) = numbered
        height, width, _ = image.shape
        if max(width, height) > _LONGEST_SIDE:
            raise InvalidValueError(f"A WebP is at most {_LONGEST_SIDE} pixels along a side.")
        still, box = io.BytesIO(), changed_box(previous, image)
        part = PIL.Image.fromarray(image[box])
        # The next method takes six times as long, for a file that is a sixth smaller.
        part.save(still, "WEBP", lossless=True, quality=24, method=0)
        corner = _three_bytes(box.columns.start // 2, box.rows.start // 2)
        size = _three_bytes(part.width - 1, part.height - 1)
        place = corner + size + _three_bytes(ticks_of(index, 1000 / fps))
        frame = _chunk(b"ANMF", place + _REPLACES_CANVAS + still.getvalue()[_RIFF_HEADER_BYTES:])
        header = _chunk(b"VP8X", _ANIMATED_WITH_ALPHA + size) + _chunk(b"ANIM", bytes(6))
        return frame if index else header + frame

    with replacing(path) as scratch, scratch.open("wb") as file:
        file.seek(_RIFF_HEADER_BYTES)
        for encoded in in_background(encode, enumerate(with_previous(frames))):
            file.write(encoded)
            if (length := file.tell()) >= 2**32:
                raise InvalidValueError("A WebP holds at most 4 GiB. Use WebM, or fewer frames.")
        file.seek(0)
        file.write(b"RIFF" + struct.pack("<I", length - 8) + b"WEBP")


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _three_bytes(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
