"""Reads and writes look files. Reading one never runs code."""

import tomllib
from collections.abc import MutableMapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from wgsl.errors import InvalidValueError, MissingFileError, suggest
from wgsl.files import PathLike, as_path, read_file, replacing
from wgtoon import limits
from wgtoon.looks.look import Look
from wgtoon.looks.tables import Table, look_from_table, table_from_look

_PRESETS = files("wgtoon.looks") / "presets"


@cache
def preset_names() -> tuple[str, ...]:
    return tuple(sorted(entry.name.removesuffix(".toml") for entry in _PRESETS.iterdir()))


def load_look(name_or_path: PathLike) -> Look:
    if isinstance(name_or_path, str) and name_or_path.lower() in preset_names():
        return _preset(name_or_path.lower())
    path = as_path(name_or_path)
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        hint = suggest(name_or_path, preset_names())
        raise MissingFileError(f'"{name_or_path}" is neither a preset nor a file. {hint}')
    table = _parse(_read_text(path), path)
    try:
        return look_from_table(table)
    except InvalidValueError as error:
        raise type(error)(f"{path}: {error}") from None


def save_look(look: Look, destination: PathLike) -> None:
    import tomlkit

    path = as_path(destination)
    text = ""
    if path.is_file():
        text = _read_text(path)
        table = _parse(text, path)
        if table and not table.keys() & {"material", "outline", "overrides"}:
            raise InvalidValueError(f"{path} is not a look file, so it was not overwritten.")
    document = tomlkit.parse(text)
    _update(document, table_from_look(look))
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8", newline="")


@cache
def _preset(name: str) -> Look:
    return look_from_table(tomllib.loads((_PRESETS / f"{name}.toml").read_text(encoding="utf-8")))


def _read_text(path: Path) -> str:
    try:
        return read_file(path, limits.LOOK_FILE_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidValueError(f"{path} is not UTF-8 text, as a look file must be.") from None


def _parse(text: str, path: Path) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidValueError(f"{path} is not valid TOML: {error}") from None


def _update(document: MutableMapping[str, Any], table: Table) -> None:
    """Makes the document hold the table, touching only what differs."""
    for key in [key for key in document if key not in table]:
        del document[key]
    for key, value in table.items():
        if isinstance(value, dict) and "linear" in value and not isinstance(value["linear"], dict):
            if document.get(key) != value:
                document[key] = _inline(value)
        elif isinstance(value, dict):
            if not isinstance(document.get(key), dict):
                document[key] = {}
            _update(document[key], value)
        elif document.get(key) != value:
            document[key] = value


def _inline(value: Table) -> object:
    import tomlkit

    table = tomlkit.inline_table()
    table.update(value)
    return table
