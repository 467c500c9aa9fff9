"""The public names that are defined in the `wgsl` package."""

from wgsl.models import Anime, DualTone, Hatch, Layered, MToon, MultiTone, Ramp, Toon, TwoBand
from wgsl.params.color import Color, ColorLike
from wgsl.params.effects import Bloom, Effect, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import param
from wgsl.params.ramps import ColorRamp, RampLike
from wgsl.params.repainting import Flatten, Recolor
from wgsl.params.textures import TextureLike
from wgsl.params.values import VectorLike
from wgsl.support.errors import (
    GpuError,
    InvalidValueError,
    MissingFileError,
    ShaderError,
    WgtoonError,
    WgtoonWarning,
)
