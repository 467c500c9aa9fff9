"""Textures and ramps as resources, which Godot loads as they are and does not import."""

import base64
import struct
from collections.abc import Iterator

import numpy as np

from wgsl.params.color import srgb_to_linear
from wgsl.params.ramps import ColorRamp
from wgsl.params.textures import Texture
from wgtoon.core.arrays import Floats, Image
from wgtoon.core.images import encode_image

_LOSSLESS, _ANY_FILE_FORMAT, _RGBA8 = 0, 0, 5
_TEXTURE = """\
[gd_resource type="PortableCompressedTexture2D" format=4]

[resource]
_data = {data}
"""
_RAMP = """\
[gd_resource type="ImageTexture" format=4]

[sub_resource type="Image" id="table"]
data = {{
"data": {data},
"format": "RGBAFloat",
"height": {height},
"mipmaps": false,
"width": {width}
}}

[resource]
image = SubResource("table")
"""


def ramp_resource(ramp: ColorRamp) -> str:
    height, width, _ = ramp.table.shape
    data = _byte_array(ramp.table.astype("<f4").tobytes())
    return _RAMP.format(data=data, width=width, height=height)


def texture_resource(texture: Texture, srgb: bool) -> str:
    """Godot's importer would compress a PNG with loss, and change its clear texels."""
    pixels = texture.picture.pixels
    levels = [encode_image(each, ".png") for each in mipmaps(pixels, srgb)]
    header = struct.pack(
        "<2H4I", _LOSSLESS, _ANY_FILE_FORMAT, _RGBA8, len(levels), *pixels.shape[1::-1]
    )
    data = header + b"".join(struct.pack("<I", len(each)) + each for each in levels)
    return _TEXTURE.format(data=_byte_array(data))


def mipmaps(pixels: Image, srgb: bool, by_alpha: bool = False) -> Iterator[Image]:
    """Every level from the largest down, averaged in linear light as the renderer's are.

    With `by_alpha`, a texel counts only as far as it is opaque.
    """
    # These hold the light at each level, and between those the light at which rounding turns.
    plain = np.arange(511, dtype=np.float32) / 510
    decoded = np.vectorize(srgb_to_linear)(plain).astype(np.float32) if srgb else plain
    yield pixels
    while max(pixels.shape[:2]) > 1:
        alpha = plain[::2][pixels[..., 3]]
        weights = alpha + np.float32(1e-5) if by_alpha else np.ones_like(alpha)
        total = _quartered(weights)
        lights = (_quartered(weights * decoded[::2][pixels[..., at]]) / total for at in range(3))
        channels = [decoded[1::2].searchsorted(each, "right") for each in lights]
        channels.append(plain[1::2].searchsorted(_quartered(alpha), "right"))
        yield (pixels := np.dstack(channels).astype(np.uint8))


def _quartered(plane: Floats) -> Floats:
    return _halved(_halved(plane).T).T


def _halved(rows: Floats) -> Floats:
    """What a bilinear sample gives at the middle of each row of the next level."""
    count = max(len(rows) // 2, 1)
    places = (np.arange(count) + 0.5) * len(rows) / count - 0.5
    below = places.astype(int)
    share = (places - below).astype(np.float32)[:, None]
    halved: Floats = rows[below] * (1 - share) + rows[np.minimum(below + 1, len(rows) - 1)] * share
    return halved


def _byte_array(data: bytes) -> str:
    return f'PackedByteArray("{base64.b64encode(data).decode()}")'
