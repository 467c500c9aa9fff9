"""The surface colours that come with a model, as opposed to the look that shades them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wgsl.color import Color, Rgba
from wgsl.textures import Texture

AlphaMode: TypeAlias = Literal["opaque", "mask", "blend"]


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
