"""Pipelines, each with the bind groups that its shader declares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import wgpu

from wgsl.compose.shader import Shader
from wgtoon.renderer.gpu.bindings import Group, bind, groups_of, pipeline_layout
from wgtoon.renderer.gpu.device import Gpu


def _blend(destination_factor: str) -> dict[str, object]:
    both = {"src_factor": "one", "dst_factor": destination_factor, "operation": "add"}
    return {"color": both, "alpha": both}


BLENDS = {None: None, "over": _blend("one-minus-src-alpha"), "screen": _blend("one-minus-src")}
"""For premultiplied colours."""


@dataclass(frozen=True, eq=False)
class Pipeline:
    handle: Any
    groups: tuple[Group, ...]

    def bind(self, gpu: Gpu, index: int, resources: Mapping[str, object]) -> wgpu.GPUBindGroup:
        return bind(gpu, self.groups[index], resources)


def _groups(shader: Shader) -> tuple[Group, ...]:
    """A user's file gets its bindings from its parameters, and cannot declare others."""
    return groups_of(
        each for each in shader.sources if each.name.startswith(("wgsl/", "generated"))
    )


def compute_pipeline(gpu: Gpu, shader: Shader, entry_point: str) -> Pipeline:
    groups = _groups(shader)
    handle = gpu.device.create_compute_pipeline(
        label=entry_point,
        layout=pipeline_layout(gpu, groups),
        compute={"module": gpu.compile(shader), "entry_point": entry_point},
    )
    return Pipeline(handle, groups)


def render_pipeline(
    gpu: Gpu,
    shader: Shader,
    entry_point: str | None,
    targets: list[dict[str, object]],
    buffers: list[dict[str, object]] | None = None,
    **state: object,
) -> Pipeline:
    """The vertex shader is called `vertex`. With no `entry_point` there is no fragment shader."""
    module, groups = gpu.compile(shader), _groups(shader)
    fragment = {"module": module, "entry_point": entry_point, "targets": targets}
    handle = gpu.device.create_render_pipeline(
        label=entry_point or "depth",
        layout=pipeline_layout(gpu, groups),
        vertex={"module": module, "entry_point": "vertex", "buffers": buffers or []},
        fragment=fragment if entry_point else None,
        **state,
    )
    return Pipeline(handle, groups)
