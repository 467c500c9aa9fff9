"""A parameter class as a uniform block: its WGSL struct and its bytes."""

import struct
from functools import cache

from wgsl.params.kinds import Parameter
from wgsl.params.parameters import Parameters

_BLOCK_ALIGNMENT = 16


def wgsl_struct(owner: type[Parameters], name: str) -> str:
    """The struct, and a constant per choice, such as `UNITS_WORLD`."""
    parameters = [each for each in owner.parameters.values() if each.kind.in_uniform]
    members = "".join(f"    {each.name}: {each.kind.wgsl_type},\n" for each in parameters)
    constants = "".join(
        f"const {each.constant_for(choice)} = {index}u;\n"
        for each in parameters
        for index, choice in enumerate(each.choices)
    )
    return f"struct {name} {{\n{members}}}\n{constants}"


def pack(values: Parameters) -> bytes:
    scalars = [
        scalar
        for name, parameter in values.parameters.items()
        for scalar in parameter.kind.scalars(getattr(values, name), parameter)
    ]
    return _layout(tuple(values.parameters.values())).pack(*scalars)


@cache
def _layout(parameters: tuple[Parameter, ...]) -> struct.Struct:
    layout = "<"
    for parameter in (each for each in parameters if each.kind.in_uniform):
        padding = -struct.calcsize(layout) % parameter.kind.alignment
        layout += f"{padding}x{parameter.kind.struct_format}"
    return struct.Struct(f"{layout}{-struct.calcsize(layout) % _BLOCK_ALIGNMENT}x")
