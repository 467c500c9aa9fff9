"""The built-in material models: one class and one WGSL file each."""

from wgsl.models.anime import Anime
from wgsl.models.dual_tone import DualTone
from wgsl.models.hatch import Hatch
from wgsl.models.layered import Layered
from wgsl.models.mtoon import MToon
from wgsl.models.multi_tone import MultiTone
from wgsl.models.ramp import Ramp
from wgsl.models.toon import Toon
from wgsl.models.two_band import TwoBand

__all__ = ["Anime", "DualTone", "Hatch", "Layered", "MToon", "MultiTone", "Ramp", "Toon", "TwoBand"]
