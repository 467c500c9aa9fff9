"""Frozen dataclasses whose fields are shader parameters, each declared once."""

import dataclasses
from collections.abc import Iterable
from typing import Any, ClassVar, Self, dataclass_transform, get_type_hints

from wgsl.params.color import Rgba
from wgsl.params.kinds import Parameter, kind_of
from wgsl.params.reserved import check_generated_names, check_parameter_name
from wgsl.params.textures import Filter
from wgsl.params.values import LARGEST_NUMBER
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest


def param(
    *,
    default: object,
    doc: str = "",
    range: tuple[float, float] | None = None,
    limits: tuple[float, float] = (-LARGEST_NUMBER, LARGEST_NUMBER),
    srgb: bool = True,
    absent: Rgba = (1, 1, 1, 1),
    filter: Filter = "linear",
) -> Any:
    """Declares a parameter. `range` is what a slider spans; values beyond `limits` are refused.

    For a texture, `srgb=False` marks data and `absent` is what it reads as when not given. For a
    ramp, `srgb=False` takes grey images as intensities and `filter` is the default.
    """
    details = dict(doc=doc, range=range, limits=limits, srgb=srgb, absent=absent, filter=filter)  # noqa: C408
    return dataclasses.field(default_factory=lambda: default, metadata=details)


@dataclass_transform(frozen_default=True, field_specifiers=(param,))
class Parameters:
    """Base of materials and outlines. A subclass becomes a frozen, checked dataclass."""

    parameters: ClassVar[dict[str, Parameter]]
    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True)(cls)
        annotations = get_type_hints(cls)
        cls.parameters = {}
        for field in dataclasses.fields(cls):
            check_parameter_name(field.name)
            if field.name in dir(Parameters) or field.name in ("model", "parameters", "shader"):
                raise InvalidValueError(f'A parameter cannot be called "{field.name}".')
            kind, choices = kind_of(field.name, annotations[field.name])
            details: dict[str, Any] = {"doc": "", **field.metadata}
            cls.parameters[field.name] = Parameter(field.name, kind, choices=choices, **details)
        check_generated_names(cls.parameters.values(), built_in=cls.__module__.startswith("wgsl."))

    def __new__(cls, *_: object, **values: object) -> Self:
        cls.check_names(values)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, parameter in self.parameters.items():
            object.__setattr__(self, name, parameter.kind.check(getattr(self, name), parameter))

    @classmethod
    def check_names(cls, names: Iterable[str]) -> None:
        for name in names:
            if name not in cls.parameters:
                hint = suggest(name, cls.parameters)
                raise InvalidArgumentError(f'{cls.__name__} has no parameter "{name}". {hint}')

    def replace(self, **changes: object) -> Self:
        """A copy with some parameters changed."""
        self.check_names(changes)
        return dataclasses.replace(self, **changes)

    def to_plain(self) -> dict[str, object]:
        """Every parameter as TOML data."""
        return {
            name: parameter.kind.to_plain(getattr(self, name))
            for name, parameter in self.parameters.items()
        }
