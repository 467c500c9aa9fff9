"""A parameter class as Godot's uniforms: their declarations, and how the translation reads them."""

from collections.abc import Collection, Iterator

from wgsl.compose.bindings import Binding, bindings_of
from wgsl.params import kinds
from wgsl.params.color import Color, linear_to_srgb
from wgsl.params.kinds import Parameter
from wgsl.params.parameters import Parameters
from wgsl.params.textures import Sampling
from wgtoon.exporters.godot.language.names import free_name
from wgtoon.exporters.godot.text import doc_comment, enum_label, numbers

LARGEST_INT = 2**31 - 1

# Godot's type, and how its value becomes the one that the WGSL expects.
_KINDS = {
    kinds.FLOAT: ("float", "{}"),
    kinds.COUNT: ("int", "uint({})"),
    kinds.SWITCH: ("bool", "uint({})"),
    kinds.CHOICE: ("int", "uint({})"),
    kinds.COLOR: ("vec4", "from_picker({})"),
    kinds.VECTOR: ("vec3", "{}"),
}


class Uniforms:
    """Each has its parameter's name, unless Godot or the host has taken that."""

    def __init__(self, owner: type[Parameters], taken: Collection[str]) -> None:
        self._owner = owner
        self.names = {name: free_name(name, taken) for name in owner.parameters}
        others = {*taken, *self.names.values()}
        self.switches = {
            each: free_name(f"{each.parameter.name}_enabled", others)
            for each in bindings_of(owner)
            if each.sampler
        }
        """For each texture, the checkbox that says whether there is one."""

    @property
    def members(self) -> list[str]:
        return [
            _KINDS[parameter.kind][1].format(self.names[name])
            for name, parameter in self._owner.parameters.items()
            if parameter.kind.in_uniform
        ]

    @property
    def textures(self) -> dict[str, str]:
        """By the names that they have in WGSL."""
        return {
            _in_wgsl(each): self.names[each.parameter.name] for each in bindings_of(self._owner)
        }

    def declarations(self, values: Parameters, defaults: Parameters) -> Iterator[str]:
        """Godot fixes how a texture is sampled in the shader, so this depends on `values`."""
        switches = {each.parameter: name for each, name in self.switches.items()}
        for name, parameter in self._owner.parameters.items():
            if parameter.kind is kinds.RAMP:
                declaration = f"sampler2D {self.names[name]} : filter_nearest, repeat_disable"
            elif parameter.kind is kinds.TEXTURE:
                yield f"uniform bool {switches[parameter]} = false;\n"
                texture = getattr(values, name)
                hints = ["source_color"] * parameter.srgb
                hints += _sampling(texture.sampling if texture else Sampling())
                declaration = f"sampler2D {self.names[name]} : {', '.join(hints)}"
            else:
                default = literal(getattr(defaults, name), parameter, "vec3", "vec4")
                type = _KINDS[parameter.kind][0]
                declaration = f"{type} {self.names[name]}{_hint(parameter)} = {default}"
            yield f"{doc_comment(parameter.doc)}uniform {declaration};\n"


def literal(value: object, parameter: Parameter, vector: str, color: str) -> str:
    """A shader and a resource differ only in what they call a vector and a colour."""
    scalars = parameter.kind.scalars(value, parameter)
    if isinstance(value, Color):
        return f"{color}({numbers(*map(linear_to_srgb, scalars[:3]), scalars[3])})"
    if parameter.kind is kinds.VECTOR:
        return f"{vector}({numbers(*scalars)})"
    if parameter.kind is kinds.SWITCH:
        return str(value).lower()
    return numbers(*scalars) if parameter.kind is kinds.FLOAT else str(min(scalars[0], LARGEST_INT))


def _in_wgsl(binding: Binding) -> str:
    return f"{binding.parameter.name}_{'texture' if binding.sampler else 'table'}"


def _hint(parameter: Parameter) -> str:
    if parameter.kind is kinds.COLOR:
        return " : source_color"
    if parameter.choices:
        return f" : hint_enum({', '.join(map(enum_label, parameter.choices))})"
    if parameter.range and parameter.kind is kinds.FLOAT:
        return f" : hint_range({numbers(*parameter.range)}, 0.001)"
    if parameter.range and parameter.kind is kinds.COUNT:
        return f" : hint_range({', '.join(str(int(each)) for each in parameter.range)})"
    return ""


def _sampling(sampling: Sampling) -> list[str]:
    """Godot has one filter and one wrap mode for a texture, and does not mirror."""
    clamped = sampling.wrap_u == sampling.wrap_v == "clamp-to-edge"
    return [
        f"filter_{sampling.magnify}{'_mipmap' if sampling.mipmaps else ''}",
        "repeat_disable" if clamped else "repeat_enable",
    ]
