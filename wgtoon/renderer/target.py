"""What a frame holds, and how finely it is sampled."""

from typing import NamedTuple

COLOR_FORMAT = "rgba8unorm-srgb"
DEPTH_FORMAT = "depth32float"
# The raw ones are four floats a pixel, for `Layers`.
LAYERS = ("color", "lines", "normals", "raw_normals", "raw_places")


class Target(NamedTuple):
    layer: str
    antialias: bool

    @property
    def is_raw(self) -> bool:
        return self.layer.startswith("raw_")

    @property
    def texel_format(self) -> str:
        return "rgba32float" if self.is_raw else COLOR_FORMAT

    @property
    def sample_count(self) -> int:
        return 4 if self.antialias else 1

    @property
    def switches(self) -> dict[str, bool | int]:
        layers = {f"DRAWS_{each.upper()}": each == self.layer for each in LAYERS}
        return {"ANTIALIAS": self.antialias, **layers}
