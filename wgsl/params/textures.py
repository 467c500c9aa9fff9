"""Images, and how they are sampled."""

import io
import os
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.params.levels import as_fractions
from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import PathLike, as_path, read_file

if TYPE_CHECKING:
    import PIL.Image

LONGEST_SIDE = 16384
_MOST_FILE_BYTES = 2 * 1024**3
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")
_TIFF_SAMPLE_FORMAT, _SIGNED = 339, (2,)
_TIFF_BITS = 258

Wrap: TypeAlias = Literal["repeat", "clamp-to-edge", "mirror-repeat"]
Filter: TypeAlias = Literal["nearest", "linear"]

_WIDEST_EDGE = 4  # In texels.


@dataclass(frozen=True)
class ImageFile:
    """The file that a texture or a ramp was read from. It can be used as a path."""

    path: Path
    """Absolute. For an image that a look file names, every link has been followed."""
    look_file: Path | None = None
    """The look file that named it. None if the user did, in Python or with `--set`."""
    reference: str = ""
    """The path as that look file spells it."""

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True, eq=False)
class Picture:
    """Immutable pixels. Equal pictures share one upload."""

    pixels: NDArray[np.uint8] = field(repr=False)
    """(height, width, 4), top row first."""
    file: ImageFile | None = None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @classmethod
    def decode(cls, data: bytes, name: str) -> "Picture":
        import PIL.Image

        try:
            # Our own limit on each side applies instead, before any pixel is decoded.
            with warnings.catch_warnings(
                action="ignore", category=PIL.Image.DecompressionBombWarning
            ):
                return cls.from_pillow(PIL.Image.open(io.BytesIO(data), formats=FORMATS))
        except PIL.UnidentifiedImageError:
            raise InvalidValueError(f"The texture {name} is not an image we can read.") from None
        except (
            OSError,
            ValueError,
            SyntaxError,
            NotImplementedError,
            PIL.Image.DecompressionBombError,
        ) as error:
            raise InvalidValueError(f"The texture {name} cannot be read: {error}") from None

    @classmethod
    def from_pillow(cls, image: "PIL.Image.Image") -> "Picture":
        import PIL.Image

        if max(image.size) > LONGEST_SIDE:
            raise InvalidValueError(
                f"It is {image.size} pixels. The limit is {LONGEST_SIDE} a side."
            )
        if image.mode.startswith(("I", "F")):  # Pillow would clip these instead of scaling them.
            image = PIL.Image.fromarray(_grey_bytes(image))
        return cls(np.asarray(image if image.mode == "RGBA" else image.convert("RGBA")))

    @cached_property
    def alpha_range(self) -> tuple[float, float]:
        alpha = np.ascontiguousarray(self.pixels[..., 3])
        return int(alpha.min()) / 255, int(alpha.max()) / 255

    @cached_property
    def fades_out(self) -> bool:
        """Whether its alpha is mostly a wide gradient, as of smoke or a glow, and has no edge."""
        alpha = np.ascontiguousarray(self.pixels[..., 3])
        faint, half, solid = (alpha > share * alpha.max() for share in (0.2, 0.5, 0.8))
        edge = np.count_nonzero(half[1:] != half[:-1]) + np.count_nonzero(
            half[:, 1:] != half[:, :-1]
        )
        gradient = np.count_nonzero(faint & ~solid)
        return bool(edge and gradient > max(_WIDEST_EDGE * edge, np.count_nonzero(solid) / 2))

    @cached_property
    def _checksum(self) -> int:
        return zlib.crc32(np.ascontiguousarray(self.pixels).data)

    def __hash__(self) -> int:
        return self._checksum

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Picture)
            and hash(self) == hash(other)
            and np.array_equal(self.pixels, other.pixels)
        )


def _grey_bytes(image: "PIL.Image.Image") -> NDArray[np.uint8]:
    """Scales a grey image of floats, or of 16-bit or 32-bit integers."""
    levels: NDArray[Any] = np.asarray(image)
    spare_bits = 8 if image.mode.startswith("I;16") else 0
    if image.mode == "I":
        tags = getattr(image, "tag_v2", None)
        is_signed = tags is None or tags.get(_TIFF_SAMPLE_FORMAT) == _SIGNED
        bits = tags[_TIFF_BITS][0] if tags else 32
        levels = levels.clip(min=0) if is_signed else levels.view(np.uint32)
        # Pillow saves 8-bit and 16-bit values in 32 bits unscaled, so small ones may be those.
        if bits < 32 or levels.max() > 2**20:
            spare_bits = bits - 8 - is_signed
    if spare_bits:
        levels = levels >> spare_bits
    else:
        levels = np.rint(255 * as_fractions(levels[..., None])[..., 0])
    return levels.astype(np.uint8)


@dataclass(frozen=True)
class Sampling:
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    magnify: Filter = "linear"
    minify: Filter = "linear"
    mipmaps: Filter | None = "linear"


@dataclass(frozen=True)
class Texture:
    picture: Picture
    sampling: Sampling = Sampling()
    from_model: bool = False
    """True for a copy of a model's own texture, which would be wrong on any other model."""

    @property
    def file(self) -> ImageFile | None:
        return self.picture.file


TextureLike: TypeAlias = Texture | PathLike | NDArray[np.uint8] | None


def as_picture(value: object, name: str) -> Picture:
    """From an image file, or a `uint8` array of grey, RGB or RGBA pixels."""
    import PIL.Image

    if isinstance(value, (str, os.PathLike)):
        path = as_path(value)
        try:
            picture = Picture.decode(read_file(path, _MOST_FILE_BYTES), str(path))
        except WgtoonError as error:
            raise type(error)(f"{name}: {error}") from None
        file = value if isinstance(value, ImageFile) else ImageFile(path.absolute())
        return Picture(picture.pixels, file)
    pixels = value if isinstance(value, np.ndarray) and value.ndim > 1 else np.zeros(0)
    if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((), (3,), (4,)) or not pixels.size:
        raise InvalidValueError(f"{name} must be an image file, or a uint8 array of its pixels.")
    return Picture.from_pillow(PIL.Image.fromarray(pixels))


def as_texture(value: object, name: str) -> Texture | None:
    """`False` means no texture, because TOML has no None."""
    if value is None or value is False:
        return None
    if isinstance(value, Mapping):
        if value.keys() - {"from_model"} != {"image"} or value.get("from_model", 0) not in (0, 1):
            raise InvalidValueError(f'{name}\'s table has "image", and maybe "from_model = true".')
        return Texture(as_picture(value["image"], name), from_model=bool(value.get("from_model")))
    return value if isinstance(value, Texture) else Texture(as_picture(value, name))


def texture_to_plain(texture: Texture | None) -> object:
    """Its file; or, for pixels that came from no file, the texture itself."""
    if texture and texture.file and texture.from_model:
        return {"image": texture.file, "from_model": True}
    return False if texture is None else texture.file or texture
