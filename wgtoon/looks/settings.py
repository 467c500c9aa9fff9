"""Applies changes written as `material.threshold=0.2` to a look."""

import re
import tomllib
from collections.abc import Iterable

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgtoon.looks.look import Look
from wgtoon.looks.tables import Table, model_named, parts_from_table, table_from_parts


def with_settings(look: Look, settings: Iterable[str]) -> Look:
    parsed = [(setting, *_parse(setting)) for setting in settings]
    # Models change first, so that their parameters may be given in any order.
    for setting, keys, value in sorted(parsed, key=lambda each: each[1][-1] != "model"):
        try:
            table = table_from_parts(look.parts)
            if keys == ["material", "model"]:
                _switch_model(table, value)
            _assign(table, keys, value)
            look = Look.from_parts(parts_from_table(table), look.file)
        except WgtoonError as error:
            raise type(error)(f"--set {setting}: {error}") from None
    return look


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
    return keys, _value(text, is_color=bool(re.search("color|tint", keys[-1])))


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
