"""The table of parameter kinds. Packing, WGSL, Rust and TOML are each a loop over it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from wgsl.params.color import Color, ColorLike, Rgba, as_color
from wgsl.params.ramps import ColorRamp, RampLike, as_ramp
from wgsl.params.textures import Filter, TextureLike, as_texture, texture_to_plain
from wgsl.params.values import LARGEST_NUMBER, Vector, VectorLike, as_count, as_number, as_vector
from wgsl.support.errors import InvalidValueError, suggest


@dataclass(frozen=True)
class Parameter:
    """One declared parameter of a material model or an outline."""

    name: str
    kind: "Kind"
    doc: str
    range: tuple[float, float] | None = None
    """What a slider should span. Not a limit."""
    limits: tuple[float, float] = (-LARGEST_NUMBER, LARGEST_NUMBER)
    choices: tuple[str, ...] = ()
    srgb: bool = True
    """False if a texture holds data, or a ramp's grey image holds intensities."""
    absent: Rgba = (1, 1, 1, 1)
    """What a texture that is not given reads as."""
    filter: Filter = "linear"
    """For a ramp that does not name its own."""

    def constant_for(self, choice: str) -> str:
        """Its name in WGSL and Rust: "soft-light" of `mode` is `MODE_SOFT_LIGHT`."""
        spaced = "".join(each if f"_{each}".isidentifier() else " " for each in choice)
        words = re.sub(" +", "_", spaced.strip())
        # Rust compares names in this form.
        return unicodedata.normalize("NFC", f"{self.name}_{words}".upper())


@dataclass(frozen=True)
class Kind:
    name: str
    wgsl_type: str
    rust_type: str
    struct_format: str
    alignment: int
    check: Callable[[object, Parameter], Any]
    """From what a user wrote to the stored value."""
    scalars: Callable[[Any, Parameter], Sequence[float]]
    """From the stored value to the numbers the GPU sees."""
    rust_literal: str
    """A format string over those numbers."""
    schema: Callable[[Parameter], dict[str, object]]
    """What a look file may hold for it, as JSON Schema."""
    to_plain: Callable[[Any], object] = lambda value: value
    """From the stored value to TOML data."""

    @property
    def in_uniform(self) -> bool:
        """Ramps and textures have bindings of their own instead."""
        return bool(self.struct_format)


def _check_count(value: object, parameter: Parameter) -> int:
    low, high = parameter.limits
    return as_count(value, parameter.name, max(int(low), 0), min(int(high), 2**32 - 1))


def _check_switch(value: object, parameter: Parameter) -> bool:
    if not isinstance(value, bool):
        raise InvalidValueError(f"{parameter.name} must be true or false, not {value!r}.")
    return value


def _check_choice(value: object, parameter: Parameter) -> str:
    if not isinstance(value, str) or value not in parameter.choices:
        hint = suggest(value, parameter.choices)
        raise InvalidValueError(f"{parameter.name} cannot be {value!r}. {hint}")
    return value


def _bounded(json_type: str, parameter: Parameter) -> dict[str, object]:
    limits = zip(("minimum", "maximum"), parameter.limits, strict=True)
    return {"type": json_type} | {key: each for key, each in limits if abs(each) < LARGEST_NUMBER}


FLOAT = Kind(
    "float", "f32", "f32", "f", 4,
    check=lambda value, parameter: as_number(value, parameter.name, *parameter.limits),
    scalars=lambda value, _: (value,),
    rust_literal="{}",
    schema=lambda parameter: _bounded("number", parameter),
)  # fmt: skip
COUNT = Kind(
    "count", "u32", "u32", "I", 4,
    check=_check_count,
    scalars=lambda value, _: (value,),
    rust_literal="{}",
    schema=lambda parameter: _bounded("integer", parameter),
)  # fmt: skip
SWITCH = Kind(
    "switch", "u32", "u32", "I", 4,
    check=_check_switch,
    scalars=lambda value, _: (int(value),),
    rust_literal="{}",
    schema=lambda _: {"type": "boolean"},
)  # fmt: skip
CHOICE = Kind(
    "choice", "u32", "u32", "I", 4,
    check=_check_choice,
    scalars=lambda value, parameter: (parameter.choices.index(value),),
    rust_literal="{}",
    schema=lambda parameter: {"enum": list(parameter.choices)},
)  # fmt: skip
COLOR = Kind(
    "colour", "vec4f", "LinearRgba", "4f", 16,
    check=lambda value, parameter: as_color(value, parameter.name),
    scalars=lambda value, _: value.rgba,
    rust_literal="LinearRgba::new({}, {}, {}, {})",
    to_plain=Color.to_plain,
    schema=lambda _: {"$ref": "#/$defs/color"},
)  # fmt: skip
VECTOR = Kind(
    "vector", "vec3f", "Vec3", "3f", 16,
    check=lambda value, parameter: as_vector(value, parameter.name),
    scalars=lambda value, _: value,
    rust_literal="Vec3::new({}, {}, {})",
    to_plain=list,
    schema=lambda _: {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3},
)  # fmt: skip
RAMP = Kind(
    "ramp", "texture_2d<f32>", "Handle<Image>", "", 1,
    check=lambda value, each: as_ramp(value, each.name, each.filter, not each.srgb),
    scalars=lambda *_: (),
    rust_literal="",
    to_plain=ColorRamp.to_plain,
    schema=lambda _: {"$ref": "#/$defs/ramp"},
)  # fmt: skip
TEXTURE = Kind(
    "texture", "texture_2d<f32>", "Option<Handle<Image>>", "", 1,
    check=lambda value, parameter: as_texture(value, parameter.name),
    scalars=lambda *_: (),
    rust_literal="",
    to_plain=texture_to_plain,
    schema=lambda _: {"anyOf": [{"type": "string"}, {"const": False}]},
)  # fmt: skip

_BY_ANNOTATION: dict[object, Kind] = {
    float: FLOAT,
    int: COUNT,
    bool: SWITCH,
    Color: COLOR,
    ColorLike: COLOR,
    Vector: VECTOR,
    VectorLike: VECTOR,
    RampLike: RAMP,
    TextureLike: TEXTURE,
}


def kind_of(name: str, annotation: object) -> tuple[Kind, tuple[str, ...]]:
    """The kind that an annotation stands for, and its choices if it has any."""
    if get_origin(annotation) is Literal:
        for choice in get_args(annotation):
            if not isinstance(choice, str) or not any(map(str.isalnum, choice)):
                raise InvalidValueError(
                    f'Parameter "{name}" cannot have the choice {choice!r}. '
                    "A choice is a string with a letter or a digit in it."
                )
        return CHOICE, get_args(annotation)
    if annotation not in _BY_ANNOTATION:
        raise InvalidValueError(
            f'Parameter "{name}" cannot have the type {annotation}. '
            "Use float, int, bool, Literal[...], ColorLike, VectorLike, RampLike or TextureLike."
        )
    return _BY_ANNOTATION[annotation], ()
