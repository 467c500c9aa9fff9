"""Applies changes written as `material.threshold=0.2` to a look."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import as_path
from wgtoon.looks.look import Look
from wgtoon.looks.parts import OVERRIDABLE
from wgtoon.looks.tables import Table, model_named, parts_from_table, table_from_parts

# An avatar's lines are measured in metres or image heights, where this width would flood it.
_LEAST_PIXEL_WIDTH = 0.25


class _Setting(NamedTuple):
    text: str
    keys: list[str]
    value: object


def with_settings(look: Look, settings: Iterable[str]) -> Look:
    for setting in _in_order(settings):
        with _naming(setting):
            look = _applied(look, setting.keys, setting.value)
    return look


def own_look_with_settings(
    look: Look, settings: Iterable[str], materials_matching: Callable[[str], Iterable[str]]
) -> Look:
    """For a model's own look, which has an override for each material.

    Each setting reaches all the materials that it names, as it would in a look without overrides.
    """
    parsed = _in_order(settings)
    for setting in parsed:
        keys, targets = setting.keys, [None, *look.overrides]
        if keys[0] == "overrides" and len(keys) > 2:
            matching = {keys[1], *materials_matching(keys[1])}
            keys, targets = keys[2:], [each for each in targets if each in matching]
        with _naming(setting):
            if keys[0] not in OVERRIDABLE or not targets:
                look = _applied(look, setting.keys, setting.value)
                continue
            if _is_in_pixels(setting) and not any(each.keys[-1] == "units" for each in parsed):
                look = _applied_to_each(look, targets, ["outline", "units"], "pixels")
            look = _applied_to_each(look, targets, keys, setting.value)
    return look


def files_named_by(settings: Iterable[str]) -> Iterator[Path]:
    """The images that settings may name, known before there is a look to apply them to."""
    for _, _, value in _in_order(settings):
        name = value.get("image") if isinstance(value, dict) else value
        if isinstance(name, str) and os.path.isfile(path := as_path(name)):  # noqa: PTH113
            yield path.absolute()


def _is_in_pixels(setting: _Setting) -> bool:
    is_width = setting.keys[-2:] == ["outline", "width"]
    return is_width and isinstance(setting.value, float) and setting.value >= _LEAST_PIXEL_WIDTH


def _applied_to_each(look: Look, targets: list[str | None], keys: list[str], value: object) -> Look:
    """A target of None is the look itself. It is an error only if no target takes the setting."""
    looks: dict[str | None, Look] = {None: look.replace(overrides={})}
    looks.update(look.overrides.items())
    lined = [each for each in targets if looks[each].outline]
    if keys[0] == "outline" and keys[1:] and lined:
        targets = lined  # Parts that were left without a line, such as eyes, stay so.
    errors = []
    for target in targets:
        one = looks[target]
        if keys == ["outline"] and value is True:
            one = one.replace(outline=one.outline or look.outline)
        try:
            looks[target] = _applied(one, keys, value)
        except WgtoonError as error:
            errors.append(error)
    if len(errors) == len(targets):
        raise errors[-1]
    return looks.pop(None).replace(overrides=looks)


def _applied(look: Look, keys: list[str], value: object) -> Look:
    table = table_from_parts(look.parts)
    if keys == ["material", "model"]:
        _switch_model(table, value)
    _assign(table, keys, value)
    return Look.from_parts(parts_from_table(table), look.file)


def _in_order(settings: Iterable[str]) -> list[_Setting]:
    """Models change first, so that their parameters may be given in any order."""
    parsed = [_Setting(setting, *_parse(setting)) for setting in settings]
    return sorted(parsed, key=lambda each: each.keys[-1] != "model")


@contextmanager
def _naming(setting: _Setting) -> Iterator[None]:
    try:
        yield
    except WgtoonError as error:
        raise type(error)(f"--set {setting.text}: {error}") from None


def _parse(setting: str) -> tuple[list[str], object]:
    name, equals, text = (part.strip() for part in setting.partition("="))
    if not equals or not name:
        raise InvalidValueError(
            f'--set needs NAME=VALUE, as in material.threshold=0.2: "{setting}"'
        )
    # A shell strips the quotes from a glob, and a glob may hold dots.
    if override := re.fullmatch(r"overrides\.(.+)\.(material|outline)(?:\.(\w+))?", name):
        keys = ["overrides", override[1].strip("\"'"), *filter(None, override.groups()[1:])]
    else:
        keys = name.split(".")
    return keys, _value(
        text, is_color=bool(re.search("color|tint", keys[-1])) or keys[0] == "recolor"
    )


def _value(text: str, is_color: bool) -> object:
    if is_color and re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        return text
    try:
        return [float(each) for each in text.split(",")] if "," in text else float(text)
    except ValueError:
        pass
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def _switch_model(table: Table, name: object) -> None:
    """Keeps the parameters that the new model shares; overrides keep the model they had."""
    old, kept = table["material"], model_named(name).parameters
    for override in table.get("overrides", {}).values():
        if "material" in override and "model" not in override["material"]:
            override["material"] = old | override["material"]
    table["material"] = {key: value for key, value in old.items() if key in kept}


def _assign(table: Table, keys: list[str], value: object) -> None:
    for key in keys[:-1]:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[keys[-1]] = value
