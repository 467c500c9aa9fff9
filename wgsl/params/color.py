"""Colours: written in sRGB, held in linear light."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from wgsl.params.values import as_number, items_of
from wgsl.support.errors import InvalidValueError

Rgba: TypeAlias = tuple[float, float, float, float]

_BRIGHTEST_LINEAR = 1e6
_HOW_TO_WRITE = 'Write "#rrggbb", a CSS name, or three or four numbers from 0 to 1.'


def srgb_to_linear(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(value: float) -> float:
    return value * 12.92 if value <= 0.0031308 else float(1.055 * value ** (1 / 2.4) - 0.055)


@dataclass(frozen=True, init=False, repr=False)
class Color:
    """A colour from `"#rrggbb"`, a CSS name, or three or four sRGB floats in 0..1."""

    rgba: Rgba
    """Linear light, with straight alpha."""

    def __init__(self, value: "ColorLike") -> None:
        object.__setattr__(self, "rgba", _parse(value))

    @classmethod
    def linear(cls, red: float, green: float, blue: float, alpha: float = 1.0) -> "Color":
        """A colour given in linear light. Channels may exceed 1."""
        channels = [
            as_number(each, "A linear channel", 0, _BRIGHTEST_LINEAR) for each in (red, green, blue)
        ]
        color = object.__new__(cls)
        object.__setattr__(color, "rgba", (*channels, as_number(alpha, "Alpha", 0, 1)))
        return color

    @property
    def srgb(self) -> Rgba:
        """As a colour picker shows it, clipped to 1."""
        red, green, blue = (linear_to_srgb(min(each, 1)) for each in self.rgba[:3])
        return red, green, blue, self.rgba[3]

    def to_plain(self) -> str | list[float] | dict[str, list[float]]:
        """The most readable of the look file's spellings that gives this exact colour back."""
        *light, alpha = self.rgba
        extra = [] if alpha == 1 else [alpha]
        if max(light) <= 1:
            srgb = [*self.srgb[:3], *extra]
            hexadecimal = "#" + "".join(f"{round(each * 255):02x}" for each in srgb)
            if Color(hexadecimal) == self:
                return hexadecimal
            if Color(decimals := [round(each, 6) for each in srgb]) == self:
                return decimals
        return {"linear": light + extra}

    def __repr__(self) -> str:
        plain = self.to_plain()
        if isinstance(plain, dict):
            return f"Color.linear{tuple(plain['linear'])}"
        return f"Color({plain!r})"


ColorLike: TypeAlias = Color | str | Iterable[float]


def as_color(value: object, name: str) -> Color:
    try:
        return Color.linear(*_parse(value))
    except InvalidValueError as error:
        raise InvalidValueError(f"{name}: {error}") from None


def _parse(value: object) -> Rgba:
    if isinstance(value, Color):
        return value.rgba
    if isinstance(value, Mapping) and set(value) == {"linear"}:
        return Color.linear(*_channels(value["linear"], _BRIGHTEST_LINEAR)).rgba
    red, green, blue, alpha = _channels(_named(value) if isinstance(value, str) else value, 1)
    return srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha


def _channels(value: object, maximum: float) -> list[float]:
    items = items_of(value)
    try:
        if len(items) in (3, 4):
            return [as_number(each, "", 0, maximum) for each in [*items, 1][:4]]
    except InvalidValueError:
        pass
    raise InvalidValueError(f"{reprlib.repr(value)} is not a colour. {_HOW_TO_WRITE}")


def _named(text: str) -> list[float]:
    from PIL import ImageColor

    name = text.strip().lower()
    if name == "transparent":
        return [0, 0, 0, 0]
    if re.fullmatch(r"[0-9a-f]{6}([0-9a-f]{2})?", name):
        name = f"#{name}"
    try:
        return [each / 255 for each in ImageColor.getrgb(name)]
    except ValueError:
        raise InvalidValueError(f"{reprlib.repr(text)} is not a colour. {_HOW_TO_WRITE}") from None


UNPAINTED_COLOR = Color((0.96, 0.62, 0.42))
"""The colour of a file that has no colours at all. No eight-bit colour equals it."""
