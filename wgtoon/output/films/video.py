"""MP4, WebM and ProRes, through PyAV."""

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

# FFmpeg's numbers. Without these tags each player guesses, and flat colours shift.
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def write_mp4(frames: Iterable[Image], path: Path, fps: float) -> None:
    options = {"crf": "16", "preset": "faster", "tune": "animation"}
    _write(frames, path, fps, "mp4", "libx264", "yuv420p", options)


def write_mov(frames: Iterable[Image], path: Path, fps: float) -> None:
    options = {"profile": "4444", "vendor": "apl0", "alpha_bits": "16"}
    _write(frames, path, fps, "mov", "prores_ks", "yuva444p10le", options)


def write_webm(frames: Iterable[Image], path: Path, fps: float) -> None:
    options = {"crf": "20", "b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"}
    _write(frames, path, fps, "webm", "libvpx-vp9", "yuva420p", options)


def _write(
    frames: Iterable[Image],
    path: Path,
    fps: float,
    container_format: str,
    codec: str,
    pixel_format: str,
    options: dict[str, str],
) -> None:
    try:
        import av
    except ImportError:
        raise MissingToolError(
            f"{path.suffix} needs PyAV: pip install av. GIF, WebP and PNG frames need nothing more."
        ) from None

    def convert(image: Image) -> Any:
        if container_format == "mp4":
            # H.264 in the form that every player takes has even sides and no alpha.
            odd = [(0, side % 2) for side in image.shape[:2]]
            image = np.pad(over_white(image), [*odd, (0, 0)], mode="edge")
        return av.VideoFrame.from_numpy_buffer(image, "rgba").reformat(
            format=pixel_format, dst_colorspace="ITU709", dst_color_range="MPEG"
        )

    def encode(numbered: tuple[int, Any]) -> None:
        index, frame = numbered
        if index == 0:
            stream.width, stream.height = frame.width, frame.height
        frame.pts = index
        container.mux(stream.encode(frame))

    muxing = {"movflags": "+faststart"} if container_format == "mp4" else {}
    with replacing(path) as scratch:
        try:
            with av.open(scratch, "w", container_format, options=muxing) as container:
                rate = Fraction(fps).limit_denominator(1001)
                stream: Any = container.add_stream(codec, rate, options)
                stream.pix_fmt, stream.thread_type = pixel_format, "AUTO"
                tags = stream.codec_context
                tags.colorspace = tags.color_primaries = _BT709
                tags.color_trc, tags.color_range = _SRGB_CURVE, _LIMITED_RANGE
                with (
                    closing(in_background(convert, frames)) as converted,
                    closing(in_background(encode, enumerate(converted), threads=1)) as encoded,
                ):
                    for _ in encoded:
                        pass
                container.mux(stream.encode())
        except av.FFmpegError as error:
            raise FileAccessError(f"Cannot write {path}: {error.strerror}.") from None
