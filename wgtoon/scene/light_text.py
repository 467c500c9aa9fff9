"""Lights as the command line writes them: `point,position=1,2,3,color=orange,intensity=4`."""

import dataclasses
import inspect
import re
from typing import Any

from wgsl.params.color import Color
from wgsl.support.errors import InvalidValueError, WgtoonError, suggest
from wgtoon.scene.lights import Ambient, Light, PointLight, SpotLight, Sun

_KINDS: dict[str, type[Light]] = {
    "sun": Sun,
    "point": PointLight,
    "spot": SpotLight,
    "ambient": Ambient,
}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_light(text: str) -> Light:
    try:
        return _parse(text)
    except WgtoonError as error:
        raise type(error)(f"--light {text}: {error}") from None


def light_text(light: Light) -> str:
    """`parse_light` gives the same light back. Values that are the defaults are left out."""
    kind = next(name for name, each in _KINDS.items() if type(light) is each)
    defaults = {"color": Color("white"), "intensity": 1, "range": None}
    defaults["shadows"] = not isinstance(light, Ambient)
    values = {each.name: getattr(light, each.name) for each in dataclasses.fields(light)}
    given = (f"{k}={_text(each)}" for k, each in values.items() if defaults.get(k, ...) != each)
    return ",".join([kind, *given])


def color_text(color: Color) -> str:
    plain = color.to_plain()
    return plain if isinstance(plain, str) else _text(color.srgb[: 3 + (color.rgba[3] < 1)])


def _text(value: object) -> str:
    if isinstance(value, Color):
        return color_text(value)
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else f"{value:.9g}"


def _parse(text: str) -> Light:
    name, *pairs = re.split(r"[,;:\s]+(?=[A-Za-z_-]+\s*=)", text.strip())
    if (kind := _KINDS.get(name.lower())) is None:
        raise InvalidValueError(f"It starts with the kind of light. {suggest(name, _KINDS)}")
    taken = inspect.signature(kind).parameters
    values: dict[str, Any] = {}
    for key, _, value in (each.partition("=") for each in pairs):
        key = key.strip().lower().replace("-", "_").replace("colour", "color")
        if key not in taken:
            raise InvalidValueError(f'It has no "{key}". {suggest(key, taken)}')
        values[key] = _value(key, value.strip())
    for key, each in taken.items():
        if each.default is each.empty and key not in values:
            raise InvalidValueError(f"It needs {key}=X,Y,Z.")
    return kind(**values)


def _value(key: str, text: str) -> object:
    if key == "shadows":
        if text.lower() not in _SWITCHES:
            raise InvalidValueError(f'shadows is true or false, not "{text}".')
        return _SWITCHES[text.lower()]
    if key == "color" and not re.fullmatch(r"[\d.e\s-]+(,[\d.e\s-]+)+", text):
        return text
    try:
        numbers = [float(each) for each in re.split(r"[\s,]+", text.strip(" ()[]"))]
    except ValueError:
        raise InvalidValueError(f'{key} takes numbers, not "{text}".') from None
    return numbers if len(numbers) > 1 else numbers[0]
