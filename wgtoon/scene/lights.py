"""Lights, and the rule that picks the key light."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from wgsl.params.color import Color, ColorLike, as_color
from wgsl.params.values import Vector, VectorLike, as_number, as_positive, as_vector
from wgsl.support.errors import InvalidArgumentError, InvalidValueError
from wgtoon.core import limits

_LUMINANCE = (0.2126, 0.7152, 0.0722)


@dataclass(frozen=True, init=False)
class Light:
    color: Color
    intensity: float
    shadows: bool

    def __init__(self, color: ColorLike, intensity: float, shadows: bool) -> None:
        vars(self).update(
            color=as_color(color, "A light's color"),
            intensity=as_number(intensity, "A light's intensity", 0, 1e15),
            shadows=bool(shadows),
        )

    @property
    def radiance(self) -> Vector:
        red, green, blue, _ = self.color.rgba
        return red * self.intensity, green * self.intensity, blue * self.intensity


@dataclass(frozen=True, init=False)
class Ambient(Light):
    """Lights the shade side, in place of the key light's colour. Several add up."""

    def __init__(
        self, color: ColorLike = "white", intensity: float = 1.0, shadows: bool = False
    ) -> None:
        super().__init__(color, intensity, shadows=False)


@dataclass(frozen=True, init=False)
class Sun(Light):
    """Parallel light. `direction` points towards it; white at intensity 1 shows colours exactly."""

    direction: Vector
    """Unit length."""

    def __init__(
        self,
        direction: VectorLike = (-0.4, 0.8, 0.45),
        color: ColorLike = "white",
        intensity: float = 1.0,
        shadows: bool = True,
    ) -> None:
        super().__init__(color, intensity, shadows)
        vars(self).update(direction=_as_direction(direction))


@dataclass(frozen=True, init=False)
class PointLight(Light):
    """As bright as a sun of the same intensity at a distance of 1, and a quarter of that at 2.

    With a `range`, it fades to nothing at that distance.
    """

    position: Vector
    range: float | None

    def __init__(
        self,
        position: VectorLike,
        color: ColorLike = "white",
        intensity: float = 1.0,
        shadows: bool = True,
        *,
        range: float | None = None,
    ) -> None:
        super().__init__(color, intensity, shadows)
        reach = None if range is None else as_positive(range, "A light's range")
        vars(self).update(position=as_vector(position, "A light's position"), range=reach)


@dataclass(frozen=True, init=False)
class SpotLight(PointLight):
    """A point light in a cone. `direction` points towards the light, as a sun's does.

    It is full within `inner_angle` degrees of its axis, and gone at `outer_angle`.
    """

    direction: Vector
    inner_angle: float
    outer_angle: float

    def __init__(
        self,
        position: VectorLike,
        direction: VectorLike,
        color: ColorLike = "white",
        intensity: float = 1.0,
        shadows: bool = True,
        *,
        range: float | None = None,
        inner_angle: float | None = None,
        outer_angle: float = 45.0,
    ) -> None:
        super().__init__(position, color, intensity, shadows, range=range)
        outer = as_number(outer_angle, "outer_angle", 1e-3, 90)
        inner = (
            0.9 * outer if inner_angle is None else as_number(inner_angle, "inner_angle", 0, outer)
        )
        vars(self).update(direction=_as_direction(direction), inner_angle=inner, outer_angle=outer)


def as_lights(lights: object) -> list[Light]:
    if not isinstance(lights, Iterable):
        raise InvalidArgumentError(f"lights must be a list, such as [wt.Sun()], not {lights!r}.")
    listed = list(lights)
    for light in listed:
        if not isinstance(light, (Sun, PointLight, Ambient)):
            raise InvalidArgumentError(
                f"{light!r} is not a wt.Sun, PointLight, SpotLight or Ambient."
            )
    limits.enforce(len(listed), limits.LIGHTS, "lights")
    return listed


def key_light_first(lights: object) -> tuple[Light, ...]:
    """The key light is the brightest sun, else the brightest lamp, else a black sun.

    Ambient lights come last.
    """

    def rank(light: Light) -> tuple[bool, float]:
        brightness = sum(a * b for a, b in zip(_LUMINANCE, light.radiance, strict=True))
        return isinstance(light, Sun) and brightness > 0, brightness

    listed = as_lights(lights)
    if len(listed) == 1 and not isinstance(listed[0], Ambient):
        return tuple(listed)
    lamps = [each for each in listed if not isinstance(each, Ambient)]
    key, *others = sorted(lamps, key=rank, reverse=True) or [Sun(intensity=0, shadows=False)]
    # The rest go by kind, so that flickering lights do not need a shader for every order.
    others.sort(key=lambda light: (type(light).__name__, light.shadows))
    return (key, *others, *(each for each in listed if isinstance(each, Ambient)))


def _as_direction(direction: object) -> Vector:
    x, y, z = as_vector(direction, "A light's direction")
    if not (length := math.hypot(x, y, z)):
        raise InvalidValueError("A light's direction cannot be zero: point it towards the light.")
    return x / length, y / length, z / length
