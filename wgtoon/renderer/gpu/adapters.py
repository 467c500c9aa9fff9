"""Finds and chooses among the machine's adapters."""

import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from functools import cache

import wgpu

from wgsl.support.errors import GpuError, InvalidValueError, list_choices

# In order of preference.
_BACKENDS = {
    "Vulkan": "vulkan",
    "Metal": "metal",
    "D3D12": "dx12",
    "OpenGL": "gl",
    "OpenGLES": "gl",
}
BACKENDS = tuple(dict.fromkeys(_BACKENDS.values()))
_KINDS = {"DiscreteGPU": "discrete", "IntegratedGPU": "integrated", "CPU": "software"}
_KIND_ORDER = ("discrete", "integrated", "unknown", "software")
_BEFORE_COMPUTE_SHADERS = re.compile(r"3\.|OpenGL ES 3\.0")


@dataclass(frozen=True)
class Adapter:
    backend: str
    """"vulkan", "metal", "dx12" or "gl"."""
    name: str
    kind: str
    """"discrete", "integrated", "software" or "unknown"."""
    driver: str
    handle: wgpu.GPUAdapter = field(repr=False)

    @property
    def is_too_old(self) -> bool:
        """wgpu asks for OpenGL 3.3. Mesa gives its newest, but NVIDIA's driver just that."""
        return self.backend == "gl" and bool(_BEFORE_COMPUTE_SHADERS.match(self.driver))


def adapters() -> tuple[Adapter, ...]:
    """Every adapter that can draw, the preferred one first."""
    return tuple(each for each in _found() if not each.is_too_old)


def too_old() -> Adapter | None:
    return next((each for each in _found() if each.is_too_old), None)


@cache
def _found() -> tuple[Adapter, ...]:
    found = [
        Adapter(
            _BACKENDS[handle.info["backend_type"]],
            handle.info["device"],
            _KINDS.get(handle.info["adapter_type"], "unknown"),
            handle.info["description"],
            handle,
        )
        for handle in _enumerate()
        if handle.info["backend_type"] in _BACKENDS
    ]
    found.sort(key=lambda each: (_KIND_ORDER.index(each.kind), BACKENDS.index(each.backend)))
    return tuple(found)


def choose_adapter(backend: str | None) -> Adapter:
    wanted = backend if backend is None else str(backend).lower()
    if wanted is not None and wanted not in BACKENDS:
        raise InvalidValueError(
            f"There is no back end called {backend!r}. {list_choices(BACKENDS)}"
        )
    for adapter in adapters():
        if wanted in (None, adapter.backend):
            return adapter
    present = ", ".join(dict.fromkeys(adapter.backend for adapter in adapters()))
    missing = f"No {wanted} adapter was found" if wanted else "No graphics adapter was found"
    others = f" (this machine has: {present})" if present else ""
    raise GpuError(f"{missing}{others}. {how_to_get(wanted)}")


def how_to_get(backend: str | None) -> str:
    if backend == "metal" and sys.platform != "darwin":
        return "Metal exists only on macOS."
    if backend == "dx12" and sys.platform != "win32":
        return "DX12 exists only on Windows."
    if backend in ("gl", None) and (old := too_old()):
        problem = f"{old.name} gives wgpu an OpenGL ({old.driver}) without compute."
        return f"{problem} {'Use Vulkan.' if backend else how_to_get('vulkan')}"
    if sys.platform != "linux":
        return "Install or update your graphics driver."
    packages = "libegl1 libgl1-mesa-dri" if backend == "gl" else "mesa-vulkan-drivers"
    return f"Install your GPU's driver, or a software one: apt-get install {packages}"


def _enumerate() -> list[wgpu.GPUAdapter]:
    # Without this variable Mesa prints a line that starts with "error:" and then works anyway.
    quieten = sys.platform == "linux" and not os.environ.get("XDG_RUNTIME_DIR")
    if not quieten:
        return list(wgpu.gpu.enumerate_adapters_sync())
    with tempfile.TemporaryDirectory() as os.environ["XDG_RUNTIME_DIR"]:
        try:
            return list(wgpu.gpu.enumerate_adapters_sync())
        finally:
            del os.environ["XDG_RUNTIME_DIR"]
