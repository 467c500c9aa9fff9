"""The base of every material model."""

import copy
import re
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, Self

from wgsl.params.color import Color, ColorLike, Rgba
from wgsl.params.parameters import Parameters, param

_WHITE = Color.linear(1, 1, 1)

MODELS: dict[str, type["Material"]] = {}
"""Every model defined so far, by the name that look files use."""


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", class_name).lower()


def falloff_bands() -> Any:
    """Declares the parameter of that name, which hosts read from any model that has it."""
    doc = "Steps in which a lamp's light falls off. 0 is smooth."
    return param(default=0, range=(0, 8), limits=(0, 1000), doc=doc)


def receive_shadows() -> Any:
    """Declares the parameter of that name, which a model applies with `received`."""
    doc = "How much cast shadows darken it. 0 leaves only its own shade side."
    return param(default=1.0, range=(0, 1), limits=(0, 1), doc=doc)


class Material(Parameters):
    """A material model: parameters declared with `param`, and a WGSL file with `fn shade`."""

    shader: ClassVar[Traversable | str]
    model: ClassVar[str]
    """Its name in look files: by default the class's name in snake case."""

    base_color: ColorLike = param(
        default="white", doc="Multiplies the model's own colours. Alpha below 1 shows through."
    )

    @property
    def base_rgba(self) -> Rgba:
        return Color(self.base_color).rgba

    @cached_property
    def without_base_color(self) -> Self:
        """What differently coloured materials have in common."""
        common = copy.copy(self)
        vars(common)["base_color"] = _WHITE
        return common

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "model" not in vars(cls):
            cls.model = snake_case(cls.__name__)
        # A user's class must not change what a built-in name means in look files.
        taken = MODELS.get(cls.model)
        if taken is None or not taken.__module__.startswith("wgsl."):
            MODELS[cls.model] = cls
