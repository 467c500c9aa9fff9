"""Pipelines over the scene's geometry. Each function is called through `Gpu.once`."""

from typing import NamedTuple

import wgpu

from wgsl.compose.specialise import Fixed
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgtoon.renderer import layouts, shaders
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.shaders import Lighting, Switches
from wgtoon.renderer.target import DEPTH_FORMAT, Target

_OVER = {"src_factor": "one", "dst_factor": "one-minus-src-alpha", "operation": "add"}
OVER = {"color": _OVER, "alpha": _OVER}
"""For premultiplied colours."""
GROUND_LAYOUT = ("VERTEX|FRAGMENT", "uniform")

_INSTANCE_ROWS = 5
_VERTEX_STREAMS = {"float32x3": 12, "float32x4": 16, "unorm16x4": 8}
_BARE = ("float32x3", "float32x3")
_MAPPED = (*_BARE, "float32x4", "unorm16x4", "float32x4")
# Casters lean away from the light by the shadow filter's reach, so no surface shadows itself.
_SHADOW_BIAS = {"depth_bias": -16, "depth_bias_slope_scale": -2.5}


class SurfaceVariant(NamedTuple):
    model: type[Material]
    entry_point: str | None
    """None draws depth alone."""
    cull: str
    mirrored: bool
    mapped: bool
    switches: Switches
    fixed: Fixed
    lighting: Lighting
    target: Target


def surface(gpu: Gpu, variant: SurfaceVariant) -> wgpu.GPURenderPipeline:
    model, entry_point, cull, mirrored, mapped, switches, fixed, lighting, target = variant
    module = gpu.compile(shaders.surface(model, mapped, switches, fixed, lighting, target))
    rows = [
        {"format": "float32x4", "offset": 16 * at, "shader_location": at}
        for at in range(_INSTANCE_ROWS)
    ]
    buffers = [{"array_stride": 16 * len(rows), "step_mode": "instance", "attributes": rows}]
    for at, name in enumerate(_MAPPED if mapped else _BARE, start=len(rows)):
        attribute = {"format": name, "offset": 0, "shader_location": at}
        buffers.append({"array_stride": _VERTEX_STREAMS[name], "attributes": [attribute]})
    return gpu.device.create_render_pipeline(
        layout=layouts.pipeline_layout(gpu, layouts.FRAME, layouts.for_paint(model)),
        vertex={"module": module, "entry_point": "vertex", "buffers": buffers},
        primitive={"cull_mode": cull, "front_face": "cw" if mirrored else "ccw"},
        **_output(module, entry_point, target, blended=entry_point == "blended"),
    )


def ink(gpu: Gpu, switches: Switches, target: Target) -> wgpu.GPURenderPipeline:
    module = gpu.compile(shaders.ink(switches, target))
    return gpu.device.create_render_pipeline(
        layout=layouts.pipeline_layout(gpu, layouts.FRAME, layouts.for_paint(Outline), layouts.INK),
        vertex={"module": module, "entry_point": "vertex"},
        **_output(module, "ink", target, blended=False),
    )


def ground(gpu: Gpu, lighting: Lighting, target: Target) -> wgpu.GPURenderPipeline:
    module = gpu.compile(shaders.ground(lighting, target))
    return gpu.device.create_render_pipeline(
        layout=layouts.pipeline_layout(gpu, layouts.FRAME, GROUND_LAYOUT),
        vertex={"module": module, "entry_point": "vertex"},
        primitive={"topology": "triangle-strip", "cull_mode": "back"},
        **_output(module, "shadow", target, blended=True),
    )


def contours(gpu: Gpu, entry_point: str) -> wgpu.GPUComputePipeline:
    groups = (layouts.FRAME, layouts.for_paint(Outline), layouts.CONTOURS)
    return gpu.device.create_compute_pipeline(
        layout=layouts.pipeline_layout(gpu, *groups),
        compute={"module": gpu.compile(shaders.contours()), "entry_point": entry_point},
    )


def pose(gpu: Gpu, mapped: bool) -> wgpu.GPUComputePipeline:
    return gpu.device.create_compute_pipeline(
        layout=layouts.pipeline_layout(gpu, layouts.POSE),
        compute={"module": gpu.compile(shaders.pose(mapped))},
    )


def _output(
    module: wgpu.GPUShaderModule, entry_point: str | None, target: Target, blended: bool
) -> dict[str, object]:
    colors = [{"format": target.view_format, "blend": OVER if blended else None}]
    fragment = {
        "module": module,
        "entry_point": entry_point,
        "targets": colors if target.texel_format else [],
    }
    depth = {
        "format": DEPTH_FORMAT,
        "depth_write_enabled": not blended,
        "depth_compare": "greater-equal",
    }
    return {
        "fragment": fragment if entry_point else None,
        "depth_stencil": depth | (_SHADOW_BIAS if target.layer == "shadow" else {}),
        "multisample": {"count": target.sample_count},
    }
