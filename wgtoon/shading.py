"""The public names that are defined in the `wgsl` package."""

from wgsl.color import Color, ColorLike
from wgsl.effects import Bloom, Ground, Lines
from wgsl.errors import (
    GpuError,
    InvalidValueError,
    MissingFileError,
    ShaderError,
    WgtoonError,
    WgtoonWarning,
)
from wgsl.material import Material
from wgsl.models import DualTone, Hatch, Layered, MToon, MultiTone, Ramp, Toon, TwoBand
from wgsl.outline import Outline
from wgsl.parameters import param
from wgsl.ramps import ColorRamp, RampLike
from wgsl.textures import TextureLike
from wgsl.values import VectorLike
