"""What a pass over the scene draws, and how finely it is sampled."""

from typing import NamedTuple

COLOR_FORMAT = "rgba8unorm-srgb"
PLAIN_FORMAT = "rgba8unorm"
LIGHT_FORMAT = "rgba16float"
DEPTH_FORMAT = "depth32float"
# OpenGL may refuse to draw into 32-bit floats.
_GEOMETRY_FORMAT = "rgba32uint"

LAYERS = ("color", "lines", "normals", "raw_geometry")
"""What a `Renderer` can return. The last is 16 bytes a pixel, for `Layers` to decode."""

_FORMATS = {
    **dict.fromkeys(("color", "lines", "normals"), COLOR_FORMAT),
    # "borders" is for interior lines; "fronts" and "backs" are for occlusion and thickness.
    **dict.fromkeys(("raw_geometry", "borders", "fronts", "backs"), _GEOMETRY_FORMAT),
    "glow": LIGHT_FORMAT,
    "shadow": None,
}


class Target(NamedTuple):
    layer: str
    antialias: bool = False
    live: bool = False
    """Values are being tuned, so none may be fixed in a shader."""
    encodes: bool = False
    """Shaders encode sRGB themselves, for a plain view of the texture. See hosts/srgb.wgsl."""

    @property
    def texel_format(self) -> str | None:
        return _FORMATS[self.layer]

    @property
    def view_format(self) -> str | None:
        return PLAIN_FORMAT if self.encodes else self.texel_format

    @property
    def for_blending(self) -> "Target":
        return self._replace(encodes=False)

    @property
    def is_geometry(self) -> bool:
        return self.texel_format == _GEOMETRY_FORMAT

    @property
    def texel_bytes(self) -> int:
        return 16 if self.is_geometry else 4

    @property
    def can_blend(self) -> bool:
        return self.texel_format in (COLOR_FORMAT, LIGHT_FORMAT)

    @property
    def shades(self) -> bool:
        return self.layer in ("color", "glow")

    @property
    def sample_count(self) -> int:
        return 4 if self.antialias else 1

    @property
    def switches(self) -> dict[str, bool]:
        layers = {f"DRAWS_{each.upper()}": each == self.layer for each in _FORMATS}
        own = {"ANTIALIAS": self.antialias, "ENCODES_SRGB": self.encodes}
        return {**own, "DRAWS_GEOMETRY": self.is_geometry, **layers}
