"""Writes a film's layers as numbered frames, or each frame as one EXR file."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.outputs import check_output_paths
from wgtoon.core.arrays import Image
from wgtoon.output.films.background import in_background
from wgtoon.output.films.sequence import (
    PICTURES,
    Series,
    exr_series,
    is_signed,
    numbering,
    signed_png,
)
from wgtoon.output.layers.drawing import LAYER_NAMES, PICTURE, Drawn
from wgtoon.output.layers.encoding import KEYED, color_key, depth_tiff, image_of, suffix_of
from wgtoon.output.layers.exr import ExrWriter

_SERIES = {PICTURE: PICTURES} | {name: Series(f"{name}_", suffix_of(name)) for name in LAYER_NAMES}


def layer_files(folder: Path, names: Iterable[str]) -> list[Path]:
    """The files that these layers would replace."""
    frames = [path for name in names for path in _SERIES[name].files_in(folder)]
    return frames + [folder / f"{name}.json" for name in names if name in KEYED]


@contextmanager
def writing_layers(
    frames: Iterable[Drawn], folder: Path, names: Sequence[str], labels: dict[int, str]
) -> Iterator[Generator[Image, None, None]]:
    """Yields the pictures. Each frame's layers are written as its picture is taken."""
    keys = {folder / f"{name}.json": _SERIES[name] for name in KEYED}
    ours = [key for key, series in keys.items() if any(map(is_signed, series.files_in(folder)))]
    for key in keys:
        if key.stem in names and key.exists() and key not in ours:
            raise InvalidValueError(f"{key} was not written by wgtoon. Choose another folder.")

    def encode(numbered: tuple[int, Drawn]) -> Image:
        index, frame = numbered
        for name in names:
            if name == "depth":
                data = depth_tiff(frame)
            else:
                data = signed_png(np.ascontiguousarray(image_of(name, frame)))
            _SERIES[name].scratch(stage, index).write_bytes(data)
        return frame[PICTURE]

    others = [_SERIES[name] for name in LAYER_NAMES if name not in names]
    with (
        numbering(folder, [_SERIES[name] for name in names], others) as stage,
        closing(in_background(encode, enumerate(frames))) as pictures,
    ):
        for name in set(names) & set(KEYED):
            (stage / f"{name}.json").write_bytes(color_key(labels))
        yield pictures
    for key in (each for each in ours if each.stem not in names):
        with suppress(WgtoonError, OSError):
            check_output_paths([key])
            key.unlink()


def write_exr_frames(frames: Iterable[Drawn], path: Path, writer: ExrWriter) -> None:
    series = exr_series(path)

    def encode(numbered: tuple[int, Drawn]) -> None:
        writer.write(numbered[1], series.scratch(stage, numbered[0]))

    with (
        numbering(path.parent, [series]) as stage,
        closing(in_background(encode, enumerate(frames))) as encoded,
    ):
        for _ in encoded:
            pass
