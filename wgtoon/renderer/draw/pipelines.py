"""Pipelines, each with the bind groups that its shader declares."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import wgpu

from wgsl.compose.shader import Shader
from wgtoon.core.workers import Job
from wgtoon.renderer.gpu.bindings import Group, bind, groups_of, pipeline_layout
from wgtoon.renderer.gpu.device import Gpu


def _blend(destination_factor: str) -> dict[str, object]:
    both = {"src_factor": "one", "dst_factor": destination_factor, "operation": "add"}
    return {"color": both, "alpha": both}


BLENDS = {None: None, "over": _blend("one-minus-src-alpha"), "screen": _blend("one-minus-src")}
"""For premultiplied colours."""


@dataclass(frozen=True, eq=False)
class Pipeline:
    """It is built on another thread. Ask for all that a frame needs before using the first."""

    building: Job[Any]
    groups: tuple[Group, ...]

    @cached_property
    def handle(self) -> Any:
        return self.building.result()

    def checked(self) -> Self:
        """Waits for it, so that a failure is not cached and a mended shader is read again."""
        self.building.result()
        return self

    def bind(self, gpu: Gpu, index: int, resources: Mapping[str, object]) -> wgpu.GPUBindGroup:
        return bind(gpu, self.groups[index], resources)


def _groups(shader: Shader) -> tuple[Group, ...]:
    """A user's file gets its bindings from its parameters, and cannot declare others."""
    return groups_of(
        each for each in shader.sources if each.name.startswith(("wgsl/", "generated"))
    )


def compute_pipeline(gpu: Gpu, shader: Shader, entry_point: str) -> Pipeline:
    module, groups = gpu.compile(shader), _groups(shader)
    layout = pipeline_layout(gpu, groups)

    def build() -> wgpu.GPUComputePipeline:
        stage = {"module": module.result(), "entry_point": entry_point}
        return gpu.device.create_compute_pipeline(label=entry_point, layout=layout, compute=stage)

    return Pipeline(gpu.build(build), groups)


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
    layout = pipeline_layout(gpu, groups)

    def build() -> wgpu.GPURenderPipeline:
        fragment = {"module": module.result(), "entry_point": entry_point, "targets": targets}
        return gpu.device.create_render_pipeline(
            label=entry_point or "depth",
            layout=layout,
            vertex={"module": module.result(), "entry_point": "vertex", "buffers": buffers or []},
            fragment=fragment if entry_point else None,
            **state,
        )

    return Pipeline(gpu.build(build), groups)
