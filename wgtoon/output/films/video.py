"""MP4, WebM and ProRes, through PyAV."""

import itertools
import threading
from collections.abc import Iterable
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from wgsl.support.errors import FileAccessError, MissingToolError
from wgsl.support.files import replacing
from wgtoon.core.arrays import Image
from wgtoon.core.images import over_white
from wgtoon.output.films.background import in_background
from wgtoon.output.films.encoders import H264, PRORES, VP9, Encoder, h264_encoder_for

# FFmpeg's numbers. Without these tags each player guesses, and flat colours shift.
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def write_mp4(frames: Iterable[Image], path: Path, fps: float) -> None:
    _write(frames, path, fps, "mp4", H264)


def write_mov(frames: Iterable[Image], path: Path, fps: float) -> None:
    _write(frames, path, fps, "mov", PRORES)


def write_webm(frames: Iterable[Image], path: Path, fps: float) -> None:
    _write(frames, path, fps, "webm", VP9)


def _write(
    frames: Iterable[Image], path: Path, fps: float, container_format: str, encoder: Encoder
) -> None:
    try:
        import av
        from av.video.reformatter import VideoReformatter
    except ImportError:
        raise MissingToolError(
            f"{path.suffix} needs PyAV: pip install av. GIF, WebP and PNG frames need nothing more."
        ) from None

    kept = threading.local()  # Making a converter takes as long as using it.

    def convert(image: Image) -> Any:
        if container_format == "mp4":
            # H.264 in the form that every player takes has even sides and no alpha.
            image, odd = over_white(image), [(0, side % 2) for side in image.shape]
            if np.any(odd):
                image = np.pad(image, odd, mode="edge")
        converter = vars(kept).setdefault("converter", VideoReformatter())
        return converter.reformat(
            av.VideoFrame.from_numpy_buffer(image, "rgba"),
            format=encoder.pixel_format,
            dst_colorspace="ITU709",
            dst_color_range="MPEG",
        )

    def encode(numbered: tuple[int, Any]) -> None:
        index, frame = numbered
        frame.pts, frame.time_base = index, 1 / rate
        container.mux(stream.encode(frame))

    muxing = {"movflags": "+faststart"} if container_format == "mp4" else {}
    rate = Fraction(fps).limit_denominator(1001)
    with replacing(path) as scratch, closing(in_background(convert, frames)) as converted:
        try:
            with av.open(scratch, "w", container_format, options=muxing) as container:
                first = next(converted)
                chosen = h264_encoder_for(first) if encoder is H264 else encoder
                stream = _add_stream(container, chosen, rate, first)
                numbered = enumerate(itertools.chain([first], converted))
                with closing(in_background(encode, numbered, threads=1)) as encoded:
                    for _ in encoded:
                        pass
                container.mux(stream.encode())
        except av.FFmpegError as error:
            raise FileAccessError(f"Cannot write {path}: {error.strerror}.") from None


def _add_stream(container: Any, encoder: Encoder, rate: Fraction, frame: Any) -> Any:
    stream = container.add_stream(encoder.codec, rate, dict(encoder.options))
    stream.width, stream.height = frame.width, frame.height
    stream.pix_fmt, stream.thread_type = encoder.pixel_format, "AUTO"
    tags = stream.codec_context
    tags.colorspace = tags.color_primaries = _BT709
    tags.color_trc, tags.color_range = _SRGB_CURVE, _LIMITED_RANGE
    return stream
