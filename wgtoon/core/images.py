"""Image sizes and image files."""

import io
import reprlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.values import as_count, as_number, items_of
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path, write_together
from wgtoon.core import limits
from wgtoon.core.arrays import Image

DEFAULT_SIZE = (1024, 1024)

_MOST_DPI = 65535
_EXIF_X, _EXIF_Y, _EXIF_UNIT, _EXIF_INCHES = 282, 283, 296, 2
_JPEG: dict[str, Any] = {"format": "JPEG", "quality": 95, "subsampling": 0}
_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 3},
    ".webp": {"format": "WEBP", "lossless": True},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".tif": {"format": "TIFF"},
    ".tiff": {"format": "TIFF"},
    ".tga": {"format": "TGA"},
}


def as_size(size: object) -> tuple[int, int]:
    sides = items_of(size)
    if len(sides) != 2:
        raise InvalidValueError(f"size must be (width, height), not {reprlib.repr(size)}.")
    width = as_count(sides[0], "The width in size", 1, limits.IMAGE_SIDE)
    height = as_count(sides[1], "The height in size", 1, limits.IMAGE_SIDE)
    limits.enforce(width * height, limits.IMAGE_PIXELS, "pixels in one image")
    return width, height


def as_image_path(path: PathLike, *more_suffixes: str) -> Path:
    file, suffixes = as_path(path), [*_FORMATS, *more_suffixes]
    if file.suffix.lower() not in suffixes:
        raise InvalidValueError(f"Cannot save {file}: its name must end in {', '.join(suffixes)}.")
    return file


def as_dpi(dpi: object, path: Path) -> float | None:
    if dpi is not None and path.suffix.lower() in (".tga", ".exr"):
        raise InvalidValueError(f"{path} cannot hold a dpi. Save a PNG or a TIFF instead.")
    return None if dpi is None else as_number(dpi, "dpi", 1, _MOST_DPI)


def save(image: ArrayLike, path: PathLike, *, dpi: float | None = None) -> None:
    """Writes an image in the format that its name ends in. A JPEG is laid on white."""
    file = as_image_path(path)
    write_together({file: encode_image(as_image(image), file.suffix, as_dpi(dpi, file))})


def encode_image(image: Image, suffix: str, dpi: float | None = None) -> bytes:
    import PIL.Image

    options, encoded = _FORMATS[suffix.lower()], io.BytesIO()
    picture = PIL.Image.fromarray(over_white(image)[..., :3] if options is _JPEG else image)
    if dpi and options["format"] == "WEBP":  # It has no field of its own for this.
        (exif := PIL.Image.Exif()).update({_EXIF_X: dpi, _EXIF_Y: dpi, _EXIF_UNIT: _EXIF_INCHES})
        options = options | {"exif": exif}
    elif dpi:
        options = options | {"dpi": (dpi, dpi)}
    try:
        picture.save(encoded, **options)
    except (OSError, ValueError) as error:
        raise InvalidValueError(f"This image cannot be saved as {suffix}: {error}") from None
    return encoded.getvalue()


def over_white(image: Image) -> Image:
    """Only the few pixels that are partly clear need any arithmetic."""
    pixels = np.ascontiguousarray(image).view("<u4").ravel()
    alphas = (pixels >> 24).astype(np.uint8)
    laid = np.where(alphas, pixels, 0xFFFFFFFF).view(np.uint8).reshape(-1, 4)
    partial = np.flatnonzero(alphas - 1 < 254)
    darkness = (255 - laid[partial]) * alphas[partial, None].astype(np.uint16)
    laid[partial] = 255 - (darkness + 127) // 255
    laid[partial, 3] = 255
    return laid.reshape(image.shape)


def as_image(image: ArrayLike) -> Image:
    pixels = np.asarray(image)
    if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((3,), (4,)) or not pixels.size:
        raise InvalidValueError(
            f"An image is a (height, width, 4) uint8 array, not {pixels.shape} {pixels.dtype}."
        )
    return pixels if pixels.shape[2] == 4 else np.insert(pixels, 3, 255, axis=2)
