"""Bind group layouts, each written as the stages that see it and a word per binding."""

from typing import Any, TypeAlias

import wgpu

from wgsl.compose.bindings import bindings_of
from wgsl.params.parameters import Parameters
from wgtoon.renderer.gpu.device import Gpu

Layout: TypeAlias = tuple[str, str]

_BINDINGS: dict[str, dict[str, Any]] = {
    "uniform": {"buffer": {"type": "uniform"}},
    "read": {"buffer": {"type": "read-only-storage"}},
    "write": {"buffer": {"type": "storage"}},
    "texture": {"texture": {"sample_type": "float"}},
    "table": {"texture": {"sample_type": "unfilterable-float"}},
    "integers": {"texture": {"sample_type": "uint"}},
    "samples": {"texture": {"sample_type": "unfilterable-float", "multisampled": True}},
    "depths": {"texture": {"sample_type": "depth", "view_dimension": "2d-array"}},
    "sampler": {"sampler": {"type": "filtering"}},
    "comparison": {"sampler": {"type": "comparison"}},
}
_ALL_STAGES = "VERTEX|FRAGMENT|COMPUTE"
FRAME = (_ALL_STAGES, "uniform depths comparison texture")
CONTOURS = ("COMPUTE", "write read read read read read write")
INK = ("VERTEX", "read read read read read read read")
POSE = ("COMPUTE", "read read read write write write")


def for_paint(owner: type[Parameters]) -> Layout:
    own = "".join(" texture sampler" if each.sampler else " table" for each in bindings_of(owner))
    return _ALL_STAGES, f"uniform texture sampler texture sampler uniform texture sampler{own}"


def bind(gpu: Gpu, layout: Layout, *resources: object) -> wgpu.GPUBindGroup:
    entries = [{"binding": index, "resource": each} for index, each in enumerate(resources)]
    return gpu.device.create_bind_group(layout=gpu.once(_group_layout, layout), entries=entries)


def pipeline_layout(gpu: Gpu, *groups: Layout) -> wgpu.GPUPipelineLayout:
    layouts = [gpu.once(_group_layout, group) for group in groups]
    return gpu.device.create_pipeline_layout(bind_group_layouts=layouts)


def _group_layout(gpu: Gpu, layout: Layout) -> wgpu.GPUBindGroupLayout:
    stages, bindings = layout
    entries = [
        {"binding": index, "visibility": stages, **_BINDINGS[kind]}
        for index, kind in enumerate(bindings.split())
    ]
    return gpu.device.create_bind_group_layout(entries=entries)
