"""What lies behind a picture: a colour, a gradient or an image."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from wgsl.params.color import Color, ColorLike, as_color
from wgsl.params.textures import Picture, as_picture
from wgsl.support.files import PathLike, as_path
from wgtoon.core.arrays import Image
from wgtoon.core.oklab import from_oklab, to_oklab

_IMAGE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".tga",
    ".dds",
)
_GRADIENT_ROWS = 1024


@dataclass(frozen=True)
class Backdrop:
    picture: Picture
    stretches: bool
    """Otherwise it keeps its shape, and is cropped to fill the image."""
    text: str
    """As the command line takes it. It is empty for pixels that came from no file."""


BackgroundLike: TypeAlias = ColorLike | PathLike | Image | Backdrop | None
"""A colour; a gradient from the top down, as in "navy..orange"; an image file; or its pixels."""


def as_background(value: object) -> Color | Backdrop | None:
    if value is None or isinstance(value, (Color, Backdrop)):
        return value
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return Backdrop(as_picture(value, "background"), False, "")
    if isinstance(value, os.PathLike) or (isinstance(value, str) and _names_a_file(value)):
        path = as_path(value).absolute()
        return Backdrop(as_picture(path, "background"), False, str(path))
    if isinstance(value, str) and ".." in value:
        return _gradient(value)
    return as_color(value, "background")


def background_inputs(background: Color | Backdrop | None) -> dict[Path, str]:
    path = background.picture.path if isinstance(background, Backdrop) else None
    return {path: "the background"} if path else {}


def color_bytes(color: Color) -> Image:
    return np.array([round(255 * each) for each in color.srgb], np.uint8)


def _names_a_file(text: str) -> bool:
    return text.strip().lower().endswith(_IMAGE_SUFFIXES)


@lru_cache(maxsize=4)
def _gradient(text: str) -> Backdrop:
    """Blended in Oklab, where its middle is neither dark nor grey. A clear stop lends no colour."""
    stops = np.array([color_bytes(as_color(each, "background")) for each in text.split("..")])
    alphas = stops[:, 3:] + 1e-3
    weighted = np.hstack([to_oklab(stops) * alphas, alphas])
    places = np.linspace(0, len(stops) - 1, _GRADIENT_ROWS)
    rows = np.transpose([np.interp(places, range(len(stops)), each) for each in weighted.T])
    pixels = np.hstack([from_oklab(rows[:, :3] / rows[:, 3:]), np.rint(rows[:, 3:])])
    return Backdrop(Picture(pixels.astype(np.uint8)[:, None]), True, text)
