"""The surface colours that come with a model, as opposed to the look that shades them."""

import io
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from wgsl.color import Color, Rgba
from wgsl.errors import InvalidValueError
from wgtoon import limits
from wgtoon.arrays import Image

if TYPE_CHECKING:
    import PIL.Image

Wrap: TypeAlias = Literal["repeat", "clamp-to-edge", "mirror-repeat"]
Filter: TypeAlias = Literal["nearest", "linear"]
AlphaMode: TypeAlias = Literal["opaque", "mask", "blend"]


@dataclass(frozen=True, eq=False)
class Picture:
    """Pixels, compared by identity so that materials which share them share one upload."""

    pixels: Image

    @classmethod
    def decode(cls, data: bytes, name: str) -> "Picture":
        import PIL.Image

        try:
            # Our own limit on each side applies instead, before any pixel is decoded.
            with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
                formats = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")
                return cls.from_pillow(PIL.Image.open(io.BytesIO(data), formats=formats))
        except PIL.UnidentifiedImageError:
            raise InvalidValueError(f"The texture {name} is not an image we can read.") from None
        except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
            raise InvalidValueError(f"The texture {name} cannot be read: {error}") from None

    @classmethod
    def from_pillow(cls, image: "PIL.Image.Image") -> "Picture":
        import PIL.Image

        limits.enforce(max(image.size), limits.TEXTURE_SIDE, "pixels along a texture's side")
        if image.mode.startswith("I;16"):  # Pillow would clip these instead of scaling them.
            image = PIL.Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return cls(np.asarray(image.convert("RGBA")))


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


@dataclass(frozen=True)
class Paint:
    """A material as a model file means it."""

    name: str = ""
    color: Rgba = (1, 1, 1, 1)
    """Linear light."""
    texture: Texture | None = None
    normal_map: Texture | None = None
    normal_scale: float = 1.0
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


UNPAINTED = Color((0.96, 0.62, 0.42)).rgba
"""The colour of a file that has no colours at all."""
