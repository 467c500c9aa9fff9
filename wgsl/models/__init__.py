"""The built-in material models: one class and one WGSL file each."""

from wgsl.models.toon import Toon
from wgsl.models.two_band import TwoBand

__all__ = ["Toon", "TwoBand"]
