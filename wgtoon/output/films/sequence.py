"""Numbered PNGs in a folder."""

import re
import struct
import zlib
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wgsl.support.errors import InvalidValueError
from wgsl.support.files import staging
from wgsl.support.outputs import check_output_paths
from wgtoon.core.arrays import Image
from wgtoon.output.films.background import in_background

_HEADER_BYTES = 33
_TEXT = b"tEXtSoftware\0wgtoon"
# Frames carry this chunk, so that a later film replaces them and nobody else's.
_SIGNATURE = struct.pack(">I", len(_TEXT) - 4) + _TEXT + struct.pack(">I", zlib.crc32(_TEXT))


def write_sequence(frames: Iterable[Image], folder: Path, _fps: float) -> None:
    """The frames appear only once all are drawn, and replace the whole of an earlier film."""
    import fpng

    def encode(numbered: tuple[int, Image]) -> None:
        png = fpng.from_ndarray(numbered[1])
        signed = png[:_HEADER_BYTES] + _SIGNATURE + png[_HEADER_BYTES:]
        (stage / str(numbered[0])).write_bytes(signed)

    with staging(folder) as stage:
        earlier = _earlier_frames(folder)
        with closing(in_background(encode, enumerate(frames))) as encoded:
            count = sum(1 for _ in encoded)
        digits = max(len(str(count - 1)), 4)
        for index in range(count):
            (stage / str(index)).rename(stage / f"frame_{index:0{digits}}.png")
        stale = [path for path in earlier if not (stage / path.name).exists()]
    for path in stale:
        path.unlink()


def frame_files(folder: Path) -> list[Path]:
    """Letter case is ignored, because it is on macOS and Windows."""
    return [each for each in folder.glob("*") if re.fullmatch(r"(?i)frame_\d+\.png", each.name)]


def _earlier_frames(folder: Path) -> list[Path]:
    check_output_paths(found := frame_files(folder))
    for path in found:
        with path.open("rb") as file:
            if not file.read(_HEADER_BYTES + len(_SIGNATURE)).endswith(_SIGNATURE):
                raise InvalidValueError(
                    f"{path} was not written by wgtoon, or has been edited. Choose another folder."
                )
    return found
