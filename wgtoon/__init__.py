"""Toon shading written once in WGSL: rendered from Python, exported to Bevy."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that `wgtoon --help` waits for neither NumPy nor wgpu.
_HOMES = {
    "wgsl.color": "Color ColorLike",
    "wgsl.errors": "GpuError InvalidValueError MissingFileError ShaderError WgtoonError WgtoonWarning",
    "wgsl.material": "Material",
    "wgsl.models": "Toon TwoBand",
    "wgsl.outline": "Outline",
    "wgsl.parameters": "param",
    "wgsl.values": "VectorLike",
    "wgtoon.camera": "Camera",
    "wgtoon.demo": "demo_scene",
    "wgtoon.export": "export_bevy",
    "wgtoon.images": "save",
    "wgtoon.loaders": "load",
    "wgtoon.looks.look": "Look",
    "wgtoon.renderer.renderer": "Renderer Shot render",
    "wgtoon.scene.lights": "Sun",
    "wgtoon.scene.mesh": "Mesh",
    "wgtoon.scene.node": "Node",
    "wgtoon.scene.scene": "Scene",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    pass
else:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'wgtoon' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOME_OF[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
