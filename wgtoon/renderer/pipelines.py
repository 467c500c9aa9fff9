"""Bind group layouts and pipelines. Each function is called through `Gpu.once`."""

from typing import Any, NamedTuple

import wgpu

from wgsl.bindings import bindings_of
from wgsl.material import Material
from wgsl.outline import Outline
from wgsl.parameters import Parameters
from wgsl.shader import Shader, Source, constants, library, material_shader, packaged
from wgsl.uniforms import wgsl_struct
from wgtoon import limits
from wgtoon.renderer.gpu import Gpu
from wgtoon.renderer.target import DEPTH_FORMAT, Target

STROKES_PER_GROUP = 32

_BINDINGS: dict[str, dict[str, Any]] = {
    "uniform": {"buffer": {"type": "uniform"}},
    "read": {"buffer": {"type": "read-only-storage"}},
    "write": {"buffer": {"type": "storage"}},
    "texture": {"texture": {"sample_type": "float"}},
    "table": {"texture": {"sample_type": "unfilterable-float"}},
    "sampler": {"sampler": {"type": "filtering"}},
}
FRAME_LAYOUT = ("VERTEX|FRAGMENT|COMPUTE", "uniform")
CONTOUR_LAYOUT = ("COMPUTE", "write read read read read read")
INK_LAYOUT = ("VERTEX", "read read read read read read read")
POSE_LAYOUT = ("COMPUTE", "read read read write write write")
SCREEN_LAYOUT = ("FRAGMENT", "texture sampler")

_OVER = {"src_factor": "one", "dst_factor": "one-minus-src-alpha", "operation": "add"}
_VERTEX_STREAMS = (("float32x3", 12),) * 2 + (
    ("float32x4", 16),
    ("unorm16x4", 8),
    ("float32x4", 16),
)


class SurfaceVariant(NamedTuple):
    model: type[Material]
    entry_point: str
    cull: str
    mirrored: bool
    mapped: bool
    has_texture: bool
    has_normal_map: bool
    own_textures: tuple[tuple[str, bool], ...]
    light_count: int
    target: Target


class InkVariant(NamedTuple):
    mapped: bool
    has_texture: bool
    has_holes: bool
    target: Target


def layout(gpu: Gpu, stages: str, bindings: str) -> wgpu.GPUBindGroupLayout:
    entries = [
        {"binding": index, "visibility": stages, **_BINDINGS[kind]}
        for index, kind in enumerate(bindings.split())
        if kind != "-"
    ]
    return gpu.device.create_bind_group_layout(entries=entries)


def paint_layout(owner: type[Parameters]) -> tuple[str, str]:
    own = "".join(" texture sampler" if each.sampler else " table" for each in bindings_of(owner))
    return "VERTEX|FRAGMENT|COMPUTE", f"uniform texture sampler texture sampler uniform - -{own}"


def surface_shader(variant: SurfaceVariant) -> Shader:
    switches = constants(
        MOST_SUNS=limits.SUNS,
        LIGHT_COUNT=variant.light_count,
        **variant.target.switches,
        TEXTURED=variant.has_texture,
        NORMAL_MAPPED=variant.has_normal_map,
        **dict(variant.own_textures),
    )
    vertices = "mesh_mapped" if variant.mapped else "mesh_bare"
    return material_shader(
        variant.model, (*_hosts("frame", "paint", "mesh", vertices), switches), "1"
    )


def surface_pipeline(gpu: Gpu, variant: SurfaceVariant) -> wgpu.GPURenderPipeline:
    module = gpu.compile(surface_shader(variant))
    rows = [{"format": "float32x4", "offset": 16 * at, "shader_location": at} for at in range(4)]
    buffers = [{"array_stride": 64, "step_mode": "instance", "attributes": rows}]
    for at, (name, stride) in enumerate(_VERTEX_STREAMS[: 5 if variant.mapped else 2], start=4):
        attribute = {"format": name, "offset": 0, "shader_location": at}
        buffers.append({"array_stride": stride, "attributes": [attribute]})
    blended = variant.entry_point == "blended"
    target = {
        "format": variant.target.texel_format,
        "blend": {"color": _OVER, "alpha": _OVER} if blended else None,
    }
    return gpu.device.create_render_pipeline(
        layout=_pipeline_layout(gpu, FRAME_LAYOUT, paint_layout(variant.model)),
        vertex={"module": module, "entry_point": "vertex", "buffers": buffers},
        fragment={"module": module, "entry_point": variant.entry_point, "targets": [target]},
        primitive={"cull_mode": variant.cull, "front_face": "cw" if variant.mirrored else "ccw"},
        **_depth_and_samples(not blended, variant.target),
    )


def ink_pipeline(gpu: Gpu, variant: InkVariant) -> wgpu.GPURenderPipeline:
    switches = constants(
        MAPPED=variant.mapped,
        TEXTURED=variant.has_texture,
        CUT_OUT=variant.has_holes,
        **variant.target.switches,
    )
    module = gpu.compile(_stroke_shader(*_hosts("paint", "ink"), switches))
    return gpu.device.create_render_pipeline(
        layout=_pipeline_layout(gpu, FRAME_LAYOUT, paint_layout(Outline), INK_LAYOUT),
        vertex={"module": module, "entry_point": "vertex"},
        fragment={
            "module": module,
            "entry_point": "ink",
            "targets": [{"format": variant.target.texel_format}],
        },
        **_depth_and_samples(True, variant.target),
    )


def contour_pipeline(gpu: Gpu) -> wgpu.GPUComputePipeline:
    return gpu.device.create_compute_pipeline(
        layout=_pipeline_layout(gpu, FRAME_LAYOUT, paint_layout(Outline), CONTOUR_LAYOUT),
        compute={"module": gpu.compile(_stroke_shader(*_hosts("contours")))},
    )


def pose_pipeline(gpu: Gpu, mapped: bool) -> wgpu.GPUComputePipeline:
    shader = Shader((packaged("passes/pose.wgsl"), constants(MAPPED=mapped), *library()))
    return gpu.device.create_compute_pipeline(
        layout=_pipeline_layout(gpu, POSE_LAYOUT), compute={"module": gpu.compile(shader)}
    )


def screen_pipeline(gpu: Gpu, entry_point: str, texel_format: str) -> wgpu.GPURenderPipeline:
    module = gpu.compile(Shader((packaged("passes/screen.wgsl"),)))
    return gpu.device.create_render_pipeline(
        layout=_pipeline_layout(gpu, SCREEN_LAYOUT),
        vertex={"module": module, "entry_point": "vertex"},
        fragment={
            "module": module,
            "entry_point": entry_point,
            "targets": [{"format": texel_format}],
        },
    )


def _hosts(*names: str) -> tuple[Source, ...]:
    return tuple(packaged(f"hosts/{name}.wgsl") for name in names)


def _stroke_shader(*sources: Source) -> Shader:
    sizes = constants(MOST_SUNS=limits.SUNS, STROKES_PER_GROUP=STROKES_PER_GROUP)
    parameters = Source("generated parameters", wgsl_struct(Outline, "OutlineParameters"))
    return Shader((*_hosts("frame", "strokes"), *sources, sizes, parameters, *library()))


def _pipeline_layout(gpu: Gpu, *groups: tuple[str, str]) -> wgpu.GPUPipelineLayout:
    layouts = [gpu.once(layout, *group) for group in groups]
    return gpu.device.create_pipeline_layout(bind_group_layouts=layouts)


def _depth_and_samples(write_depth: bool, target: Target) -> dict[str, object]:
    depth = {"format": DEPTH_FORMAT, "depth_write_enabled": write_depth}
    return {
        "depth_stencil": depth | {"depth_compare": "greater-equal"},
        "multisample": {"count": target.sample_count},
    }
