"""Bind groups, whose layouts are read from the WGSL that declares them and filled by name."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import wgpu

from wgsl.compose.shader import Source
from wgtoon.renderer.gpu.device import Gpu

_DECLARATION = re.compile(r"(?m)^@group\((\d)\) @binding\((\d+)\) var(<.*?>)? (\w+): (.*);")
_TABLE = "table"
"""A texture whose name ends so holds 32-bit floats, which cannot be filtered."""

_KINDS: dict[str, dict[str, Any]] = {
    "<uniform>": {"buffer": {"type": "uniform"}},
    "<storage>": {"buffer": {"type": "read-only-storage"}},
    "<storage, read_write>": {"buffer": {"type": "storage"}, "visibility": "FRAGMENT|COMPUTE"},
    "texture_2d<f32>": {"texture": {"sample_type": "float"}},
    _TABLE: {"texture": {"sample_type": "unfilterable-float"}},
    "texture_2d_array<f32>": {"texture": {"sample_type": "float", "view_dimension": "2d-array"}},
    "texture_2d<u32>": {"texture": {"sample_type": "uint"}},
    "texture_depth_2d_array": {"texture": {"sample_type": "depth", "view_dimension": "2d-array"}},
    "sampler": {"sampler": {"type": "filtering"}},
    "sampler_comparison": {"sampler": {"type": "comparison"}},
}


class Binding(NamedTuple):
    number: int
    name: str
    kind: str


Group = tuple[Binding, ...]


def groups_of(sources: Iterable[Source]) -> tuple[Group, ...]:
    """The bind groups that these sources declare, in order."""
    found = sorted(each for source in sources for each in _declared(source))
    return tuple(
        tuple(binding for group, binding in found if group == index)
        for index in range(found[-1][0] + 1)
    )


def bind(gpu: Gpu, group: Group, resources: Mapping[str, object]) -> wgpu.GPUBindGroup:
    """Takes from `resources` those that the group names. A texture stands for its whole view."""
    entries = [
        {"binding": number, "resource": _bindable(resources[name])} for number, name, _ in group
    ]
    return gpu.device.create_bind_group(layout=gpu.recent(_group_layout, group), entries=entries)


def pipeline_layout(gpu: Gpu, groups: Iterable[Group]) -> wgpu.GPUPipelineLayout:
    layouts = [gpu.recent(_group_layout, group) for group in groups]
    return gpu.device.create_pipeline_layout(bind_group_layouts=layouts)


@lru_cache(maxsize=256)
def _declared(source: Source) -> list[tuple[int, Binding]]:
    return [
        (int(group), Binding(int(number), name, space or _texture_kind(name, kind)))
        for group, number, space, name, kind in _DECLARATION.findall(source.text)
    ]


def _texture_kind(name: str, kind: str) -> str:
    return _TABLE if name.endswith(f"_{_TABLE}") else kind


def _bindable(resource: object) -> object:
    return resource.create_view() if isinstance(resource, wgpu.GPUTexture) else resource


def _group_layout(gpu: Gpu, group: Group) -> wgpu.GPUBindGroupLayout:
    entries = [
        {"binding": number, "visibility": "VERTEX|FRAGMENT|COMPUTE", **_KINDS[kind]}
        for number, _, kind in group
    ]
    return gpu.device.create_bind_group_layout(entries=entries)
