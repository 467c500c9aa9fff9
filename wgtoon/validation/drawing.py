"""Draws the cases on one adapter, on a device of its own that has only WebGPU's baseline limits."""

import gc
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, cast

import numpy as np
import wgpu

from wgsl.compose.shader import Shader, Source
from wgsl.params.material import Material
from wgsl.support.errors import WgtoonError
from wgtoon.core.arrays import Image
from wgtoon.core.workers import Job
from wgtoon.looks.look import Look
from wgtoon.output.layers.layers import render_layers
from wgtoon.renderer.gpu.adapters import Adapter
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.renderer import Renderer
from wgtoon.validation.cases import Case
from wgtoon.validation.scenes import CAMERA, still_life

# The defaults of the WebGPU specification. Left alone, wgpu grants the adapter's maximum.
BASELINE_LIMITS = {
    "max-texture-dimension-1d": 8192,
    "max-texture-dimension-2d": 8192,
    "max-texture-dimension-3d": 2048,
    "max-texture-array-layers": 256,
    "max-bind-groups": 4,
    "max-bindings-per-bind-group": 1000,
    "max-dynamic-uniform-buffers-per-pipeline-layout": 8,
    "max-dynamic-storage-buffers-per-pipeline-layout": 4,
    "max-sampled-textures-per-shader-stage": 16,
    "max-samplers-per-shader-stage": 16,
    "max-storage-buffers-per-shader-stage": 8,
    "max-storage-textures-per-shader-stage": 4,
    "max-uniform-buffers-per-shader-stage": 12,
    "max-uniform-buffer-binding-size": 64 * 1024,
    "max-storage-buffer-binding-size": 128 * 1024**2,
    "min-uniform-buffer-offset-alignment": 256,
    "min-storage-buffer-offset-alignment": 256,
    "max-vertex-buffers": 8,
    "max-buffer-size": 256 * 1024**2,
    "max-vertex-attributes": 16,
    "max-vertex-buffer-array-stride": 2048,
    "max-inter-stage-shader-variables": 16,
    "max-color-attachments": 8,
    "max-color-attachment-bytes-per-sample": 32,
    "max-compute-workgroup-storage-size": 16 * 1024,
    "max-compute-invocations-per-workgroup": 256,
    "max-compute-workgroup-size-x": 256,
    "max-compute-workgroup-size-y": 256,
    "max-compute-workgroup-size-z": 64,
    "max-compute-workgroups-per-dimension": 65535,
}
_TRAP_SIZE = (256, 192)
_SHADE = re.compile(r"\bfn(\s+)shade\b")


@dataclass
class Drawn:
    """What one adapter drew. In place of a picture, the reason why there is none."""

    backend: str
    adapter: str
    driver: str
    pictures: dict[str, Image | str] = field(default_factory=dict)
    traps: list[Image | str] = field(default_factory=list)
    """One for each material, as nan_trap.wgsl paints it."""
    shaders: list[Shader] = field(default_factory=list)
    limits: dict[str, int] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.backend}: {self.adapter}"


def draw(adapter: Adapter, cases: Iterable[Case], materials: Iterable[Material] = ()) -> Drawn:
    """Raises `GpuError` if the adapter cannot be started."""
    drawn = Drawn(adapter.backend, adapter.name, adapter.driver)
    recording, trapping = _RecordingGpu(adapter), _TrappingGpu(adapter)
    drawn.pictures = {case.name: _picture(recording, case) for case in cases}
    for material in materials:
        drawn.traps.append(
            _picture(trapping, Case("", still_life, Look(material), size=_TRAP_SIZE))
        )
    drawn.shaders, drawn.limits = list(recording.shaders), dict(recording.device.limits)
    del recording, trapping
    gc.collect()  # Nothing else frees a device and its threads.
    return drawn


class _BaselineGpu(Gpu):
    def __init__(self, adapter: Adapter) -> None:
        # An adapter that falls short of the baseline may still manage our shaders.
        limits = {
            name: (max if name.startswith("min") else min)(value, adapter.handle.limits[name])
            for name, value in BASELINE_LIMITS.items()
        }
        super().__init__(adapter, required_limits=limits)


class _RecordingGpu(_BaselineGpu):
    def __init__(self, adapter: Adapter) -> None:
        super().__init__(adapter)
        self.shaders: dict[Shader, None] = {}

    def compile(self, shader: Shader) -> Job[wgpu.GPUShaderModule]:
        self.shaders[shader] = None
        return super().compile(shader)


class _TrappingGpu(_BaselineGpu):
    def compile(self, shader: Shader) -> Job[wgpu.GPUShaderModule]:
        sources = tuple(
            Source(each.name, _SHADE.sub(r"fn\1trapped_shade", each.text))
            for each in shader.sources
        )
        if sources != shader.sources:
            trap = files("wgtoon.validation") / "nan_trap.wgsl"
            sources += (Source(trap.name, trap.read_text(encoding="utf-8")),)
        return super().compile(Shader(sources))


def _picture(gpu: Gpu, case: Case) -> Image | str:
    try:
        if case.layer.startswith("raw_"):
            return _geometry(gpu, case)
        # Where a glow is nearly transparent, its straight colour is mostly rounding.
        background = "#404048" if case.look.bloom else case.background
        with Renderer(
            case.size,
            antialias=case.antialias,
            background=background,
            backend=gpu,
            layer=case.layer,
        ) as renderer:
            image = renderer.render(case.scene(), case.look, CAMERA)
    except WgtoonError as error:
        return str(error)
    return image if image.any() else "The picture is empty."


def _geometry(gpu: Gpu, case: Case) -> Image:
    """The normal's x and y, the depth and the ID, as the four channels of a picture."""
    layers = render_layers(
        case.scene(), case.look, CAMERA, size=case.size, antialias=False, backend=cast(Any, gpu)
    )
    channels = (127.25 + 127 * layers.normals[..., :2], 24 * layers.depth, 64 * layers.ids)
    levels: Image = np.rint(np.dstack(channels).clip(0, 255)).astype(np.uint8)
    return levels
