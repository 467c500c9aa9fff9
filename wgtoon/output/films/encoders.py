"""Video encoders and their settings, and the choice of a hardware one where it works."""

import os
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np


class Encoder(NamedTuple):
    codec: str
    options: dict[str, str]
    pixel_format: str = "yuv420p"


H264 = Encoder("libx264", {"crf": "15", "preset": "veryfast", "tune": "animation"})
PRORES = Encoder(
    "prores_ks", {"profile": "4444", "vendor": "apl0", "alpha_bits": "16"}, "yuva444p10le"
)
VP9 = Encoder(
    "libvpx-vp9",
    {"crf": "20", "b": "0", "deadline": "realtime", "cpu-used": "8", "row-mt": "1"},
    "yuva420p",
)
# NVIDIA's and AMD's. They take the same frames as the software one, so the colours are the same.
HARDWARE_H264 = (
    Encoder("h264_nvenc", {"profile": "high", "rc": "constqp", "qp": "17"}),
    Encoder("h264_amf", {"profile": "high", "rc": "cqp", "qp_i": "15", "qp_p": "17", "qp_b": "19"}),
)
# A hardware encoder is slow to start, and on smaller frames the software one keeps up with drawing.
_LEAST_HARDWARE_PIXELS = 1280 * 720
_MOST_MEAN_ERROR = 1.5
"""Of 255."""


def h264_encoder_for(frame: Any) -> Encoder:
    """The first hardware encoder that reproduces this frame, or else the software one."""
    is_large = frame.width * frame.height >= _LEAST_HARDWARE_PIXELS
    if not is_large or os.environ.get("WGTOON_HARDWARE_VIDEO") == "0":
        return H264
    return next((each for each in HARDWARE_H264 if _reproduces(each, frame)), H264)


def _reproduces(encoder: Encoder, frame: Any) -> bool:
    """FFmpeg lists an encoder whether or not the machine has it, so only trying it will tell."""
    import av

    try:
        trial: Any = av.CodecContext.create(encoder.codec, "w")
        trial.width, trial.height, trial.pix_fmt = frame.width, frame.height, encoder.pixel_format
        trial.time_base, trial.options = Fraction(1, 30), dict(encoder.options)
        decoder: Any = av.CodecContext.create("h264", "r")
        packets = [*trial.encode(frame), *trial.encode(), None]
        [decoded] = (each for packet in packets for each in decoder.decode(packet))
        errors = np.abs(decoded.to_ndarray().astype(np.int16) - frame.to_ndarray())
    except (av.FFmpegError, ValueError):
        return False
    return bool(errors.mean() <= _MOST_MEAN_ERROR)
