"""Turns the table of vertex attributes into buffer layouts, WGSL and bytes."""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.compose.shader import Source
from wgtoon.renderer.layouts import ATTRIBUTES, INSTANCE, Attribute

_FIRST_LOCATION = len(INSTANCE.members)


def _width(attribute: Attribute) -> int:
    return int(attribute.format.partition("x")[2] or 1)


def encoded(attribute: Attribute, values: NDArray[Any]) -> NDArray[Any]:
    if attribute.format.startswith("unorm16"):
        return np.asarray(np.rint(values.clip(0, 1) * 65535), np.uint16)
    return np.asarray(values, np.uint8) if attribute.format.startswith("unorm8") else values


def buffer_layouts(names: Collection[str]) -> list[dict[str, object]]:
    """The instances in slot 0, then one buffer for each attribute named, in the table's order."""
    members = [
        {
            "format": "x".join(map(str, ("float32", *INSTANCE.dtype[name].shape))),
            "offset": INSTANCE.offset(name),
            "shader_location": at,
        }
        for at, name in enumerate(INSTANCE.members)
    ]
    return [
        {"array_stride": INSTANCE.size, "step_mode": "instance", "attributes": members},
        *(
            {
                "array_stride": encoded(each, np.zeros(_width(each), np.float32)).nbytes,
                "attributes": [{"format": each.format, "offset": 0, "shader_location": at}],
            }
            for at, each in enumerate(ATTRIBUTES, _FIRST_LOCATION)
            if each.name in names
        ),
    ]


@cache
def vertex_source(names: tuple[str, ...]) -> Source:
    """The declarations that hosts/mesh.wgsl needs, for a draw that reads only these attributes.

    Those that it does not read are neither fetched nor interpolated, and have their absent value.
    """
    read = [each for each in ATTRIBUTES if each.name in names]
    passed = [each for each in read if each.varying]

    def filled(given: Collection[Attribute]) -> str:
        return ", ".join(
            f"in.{each.name}" if each in given else f"{_type(each)}({each.absent})"
            for each in ATTRIBUTES
        )

    inputs = [
        f"@location({at}) {name}: {member.type}"
        for at, (name, member) in enumerate(INSTANCE.members.items())
    ] + [
        f"@location({_FIRST_LOCATION + ATTRIBUTES.index(each)}) {each.name}: {_type(each)}"
        for each in read
    ]
    varyings = [
        "@builtin(position) clip: vec4f",
        "@location(0) position: vec4f",
        "@location(1) normal: vec4f",
        "@location(2) @interpolate(flat) tint: vec4f",
        *(
            f"@location({at}) @interpolate({each.varying}) {each.name}: {_type(each)}"
            for at, each in enumerate(passed, 3)
        ),
    ]
    instance = ", ".join(f"in.{name}" for name in INSTANCE.members)
    assignments = "".join(f"    out.{each.name} = vertex.{each.name};\n" for each in passed)
    text = (
        _struct("Vertex", [f"{each.name}: {_type(each)}" for each in ATTRIBUTES])
        + _struct("VertexInput", inputs)
        + _struct("Varyings", varyings)
        + f"fn instance_of(in: VertexInput) -> Instance {{ return Instance({instance}); }}\n"
        + f"fn vertex_of(in: VertexInput) -> Vertex {{ return Vertex({filled(read)}); }}\n"
        + f"fn interpolated(in: Varyings) -> Vertex {{ return Vertex({filled(passed)}); }}\n"
        + "fn varyings_of(vertex: Vertex) -> Varyings {\n"
        + f"    var out: Varyings;\n{assignments}    return out;\n}}\n"
    )
    return Source("generated vertices", text)


def _type(attribute: Attribute) -> str:
    return "u32" if attribute.format == "uint32" else f"vec{_width(attribute)}f"


def _struct(name: str, members: list[str]) -> str:
    return f"struct {name} {{\n" + "".join(f"    {each},\n" for each in members) + "}\n"
