"""A parameter class's ramps and textures: their binding numbers and their WGSL accessors."""

from typing import NamedTuple, TypeAlias

from wgsl.params.kinds import RAMP, Parameter
from wgsl.params.parameters import Parameters

FIRST_BINDING = 8
"""Lower numbers in the material's group belong to the host."""

Placements: TypeAlias = tuple[tuple[str, tuple[float, ...]], ...]
"""Names of textures, each with the transform that leads from the surface's UVs to its own: where
the u axis goes, where the v axis goes, and the offset."""

_RAMP = """\
@group({group}) @binding({texture}) var {name}_table: texture_2d<f32>;
fn {name}_at(term: Term, softness: f32) -> vec3f {{
    return ramp_at({name}_table, term, softness);
}}
"""
_TEXTURE = """\
@group({group}) @binding({texture}) var {name}_texture: texture_2d<f32>;
@group({group}) @binding({sampler}) var {name}_sampler: sampler;
fn {name}_at(uv: Uv) -> vec4f {{
    if {switch} {{
        let own = {placed};
        return textureSampleGrad({name}_texture, {name}_sampler, own.at, own.dx, own.dy);
    }}
    return vec4f{absent};
}}
"""


class Binding(NamedTuple):
    parameter: Parameter
    texture: int
    """A ramp's is `rgba32float`, which cannot be filtered."""
    sampler: int | None
    """None for a ramp."""

    @property
    def switch(self) -> str:
        """The `const` that a host declares for each texture: whether the material has one."""
        return f"HAS_{self.parameter.name.upper()}"


def bindings_of(owner: type[Parameters]) -> list[Binding]:
    bindings, number = [], FIRST_BINDING
    for parameter in owner.parameters.values():
        if not parameter.kind.in_uniform:
            sampler = None if parameter.kind is RAMP else number + 1
            bindings.append(Binding(parameter, number, sampler))
            number = (sampler or number) + 1
    return bindings


def texture_switches(values: Parameters) -> tuple[tuple[str, bool], ...]:
    return tuple(
        (binding.switch, getattr(values, binding.parameter.name) is not None)
        for binding in bindings_of(type(values))
        if binding.sampler
    )


def placed_uv(placements: Placements, name: str, otherwise: str = "uv") -> str:
    """A WGSL expression for one texture's UV, in terms of the surface's, `uv`."""
    if (numbers := dict(placements).get(name)) is None:
        return otherwise
    return f"transformed_uv(uv, mat2x2f{numbers[:4]}, vec2f{numbers[4:]})"


def wgsl_accessors(owner: type[Parameters], group: str, placements: Placements = ()) -> str:
    return "".join(
        (_RAMP if binding.sampler is None else _TEXTURE).format(
            group=group,
            name=binding.parameter.name,
            texture=binding.texture,
            sampler=binding.sampler,
            switch=binding.switch,
            placed=placed_uv(placements, binding.parameter.name),
            absent=tuple(map(float, binding.parameter.absent)),
        )
        for binding in bindings_of(owner)
    )
