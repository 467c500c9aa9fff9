"""Numbered frames in a folder."""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import staging
from wgsl.support.outputs import check_output_paths
from wgtoon.core.arrays import Image
from wgtoon.output.films.background import in_background

_HEADER_BYTES = 33
_TEXT = b"tEXtSoftware\0wgtoon"
# Frames carry this chunk, so that a later film replaces them and nobody else's.
_SIGNATURE = struct.pack(">I", len(_TEXT) - 4) + _TEXT + struct.pack(">I", zlib.crc32(_TEXT))
# An EXR's comments, and a TIFF's Software tag, lie near the start.
_MARKS = {".exr": b"comments\0string\0\x06\0\0\0wgtoon", ".tiff": b"wgtoon\0"}
_MARKED_BYTES = 4096


class Series(NamedTuple):
    """Files such as `frame_0000.png`."""

    prefix: str
    suffix: str

    def files_in(self, folder: Path) -> list[Path]:
        """Letter case is ignored, because it is on macOS and Windows."""
        pattern = re.compile(rf"{re.escape(self.prefix)}\d+{re.escape(self.suffix)}", re.IGNORECASE)
        return [each for each in folder.glob("*") if pattern.fullmatch(each.name)]

    def scratch(self, stage: Path, index: int) -> Path:
        return stage / f"{self.prefix}{index}"


PICTURES = Series("frame_", ".png")


def exr_series(path: Path) -> Series:
    return Series(f"{path.stem}.", ".exr")


@contextmanager
def numbering(
    folder: Path, written: Sequence[Series], others: Iterable[Series] = ()
) -> Iterator[Path]:
    """Yields a folder for `Series.scratch`. The frames appear only once all are drawn.

    They replace the whole of an earlier film, and so do away with its frames of `others`.
    """
    with staging(folder) as stage:
        earlier = [path for each in written for path in each.files_in(folder)]
        check_output_paths(earlier)
        for path in earlier:
            if not is_signed(path):
                raise InvalidValueError(
                    f"{path} was not written by wgtoon, or has been edited. Choose another folder."
                )
        earlier += [path for each in others for path in each.files_in(folder) if is_signed(path)]
        yield stage
        for series in written:
            count = len(Series(series.prefix, "").files_in(stage))
            digits = max(len(str(count - 1)), 4)
            for index in range(count):
                name = f"{series.prefix}{index:0{digits}}{series.suffix}"
                series.scratch(stage, index).rename(stage / name)
        stale = [path for path in earlier if not (stage / path.name).exists()]
    for path in stale:
        with suppress(WgtoonError, OSError):
            check_output_paths([path])
            path.unlink()


def write_sequence(frames: Iterable[Image], folder: Path, _fps: float) -> None:
    def encode(numbered: tuple[int, Image]) -> None:
        PICTURES.scratch(stage, numbered[0]).write_bytes(signed_png(numbered[1]))

    with (
        numbering(folder, [PICTURES]) as stage,
        closing(in_background(encode, enumerate(frames))) as encoded,
    ):
        for _ in encoded:
            pass


def signed_png(image: Image) -> bytes:
    import fpng

    png: bytes = fpng.from_ndarray(image)
    return png[:_HEADER_BYTES] + _SIGNATURE + png[_HEADER_BYTES:]


def frame_files(output: Path) -> list[Path]:
    """The pictures of a film that is a folder, or that is named by an EXR file."""
    if output.suffix.lower() == ".exr" and not output.is_dir():
        return exr_series(output).files_in(output.parent)
    return PICTURES.files_in(output)


def is_signed(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_MARKED_BYTES)
        mark = _MARKS.get(path.suffix.lower())
        return mark in start if mark else start[_HEADER_BYTES:].startswith(_SIGNATURE)
    return False
