"""Lights, and the rule that picks the key light."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from wgsl.color import Color, ColorLike, as_color
from wgsl.errors import InvalidArgumentError, InvalidValueError
from wgsl.values import Vector, VectorLike, as_number, as_vector
from wgtoon import limits

_LUMINANCE = (0.2126, 0.7152, 0.0722)


@dataclass(frozen=True, init=False)
class Sun:
    """Parallel light. `direction` points towards it; white at intensity 1 shows colours exactly."""

    direction: Vector
    """Unit length."""
    color: Color
    intensity: float
    shadows: bool

    def __init__(
        self,
        direction: VectorLike = (-0.4, 0.8, 0.45),
        color: ColorLike = "white",
        intensity: float = 1.0,
        shadows: bool = True,
    ) -> None:
        vector = as_vector(direction, "A sun's direction")
        if not (length := math.hypot(*vector)):
            raise InvalidValueError("A sun's direction cannot be zero: point it towards the sun.")
        vars(self).update(
            direction=tuple(each / length for each in vector),
            color=as_color(color, "A sun's color"),
            intensity=as_number(intensity, "A sun's intensity", 0, 1e6),
            shadows=bool(shadows),
        )

    @property
    def radiance(self) -> Vector:
        red, green, blue, _ = self.color.rgba
        return red * self.intensity, green * self.intensity, blue * self.intensity


def as_lights(lights: object) -> list[Sun]:
    if not isinstance(lights, Iterable):
        raise InvalidArgumentError(f"lights must be a list, such as [wt.Sun()], not {lights!r}.")
    listed = list(lights)
    for light in listed:
        if not isinstance(light, Sun):
            raise InvalidArgumentError(f"{light!r} is not a light. Use wt.Sun.")
    limits.enforce(len(listed), limits.SUNS, "suns")
    return listed


def key_light_first(lights: object) -> list[Sun]:
    """Never empty: a scene without lights is lit by a black sun."""

    def brightness(sun: Sun) -> float:
        return sum(weight * each for weight, each in zip(_LUMINANCE, sun.radiance, strict=True))

    return sorted(as_lights(lights), key=brightness, reverse=True) or [Sun(intensity=0)]
