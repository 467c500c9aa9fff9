"""Fixes a material's trivial values in its shader, so that a term that is off costs nothing."""

from typing import TypeAlias

from wgsl.compose.shader import Source
from wgsl.params.kinds import CHOICE
from wgsl.params.parameters import Parameters

Fixed: TypeAlias = tuple[tuple[str, str], ...]
"""Names of parameters, with their values in WGSL."""


def trivial_values(values: Parameters) -> Fixed:
    """Choices, and all made only of zeros and ones: few enough that shaders are still shared."""
    fixed = []
    for name, parameter in values.parameters.items():
        scalars = parameter.kind.scalars(getattr(values, name), parameter)
        if scalars and (parameter.kind is CHOICE or set(scalars) <= {0, 1}):
            numbers = ", ".join(str(int(each)) for each in scalars)
            fixed.append((name, f"{parameter.kind.wgsl_type}({numbers})"))
    return tuple(fixed)


def material_loader(fixed: Fixed) -> Source:
    """`load_material` copies the uniform `stored.parameters` into the private `material`."""
    assignments = "".join(f"    material.{name} = {value};\n" for name, value in fixed)
    body = f"    material = stored.parameters;\n{assignments}"
    return Source("generated values", f"fn load_material() {{\n{body}}}\n")
