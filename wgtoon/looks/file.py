"""Reads and writes look files. Reading one never runs code."""

import os
import tomllib
import warnings
from collections.abc import MutableMapping
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from wgsl.params.textures import Texture
from wgsl.support.errors import (
    InvalidValueError,
    MissingFileError,
    WgtoonError,
    WgtoonWarning,
    suggest,
)
from wgsl.support.files import PathLike, as_path, read_file, replacing
from wgtoon.core import limits
from wgtoon.core.references import is_expected_place
from wgtoon.looks.look import SECTIONS, Look
from wgtoon.looks.tables import Table, look_from_table, table_from_look

_PRESETS = files("wgtoon.looks") / "presets"


@cache
def preset_names() -> tuple[str, ...]:
    return tuple(sorted(entry.name.removesuffix(".toml") for entry in _PRESETS.iterdir()))


def preset_summary(name: str) -> str:
    """The comment that its file opens with."""
    return _preset_text(name).partition("\n")[0].removeprefix("# ")


def load_look(name_or_path: PathLike) -> Look:
    if isinstance(name_or_path, str) and name_or_path.lower() in preset_names():
        return _preset(name_or_path.lower())
    path = as_path(name_or_path)
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        hint = suggest(name_or_path, preset_names())
        raise MissingFileError(f'"{name_or_path}" is neither a preset nor a file. {hint}')
    table = _parse(_read_text(path), path)
    if not table:
        raise InvalidValueError(f"{path} is empty. A look needs at least a [material] section.")
    try:
        return look_from_table(table, partial(_locate, path))
    except WgtoonError as error:
        raise type(error)(f"{path}: {error}") from None


def save_look(look: Look, destination: PathLike) -> None:
    import tomlkit

    path = as_path(destination)
    text = ""
    if path.is_file():
        text = _read_text(path)
        table = _parse(text, path)
        if table and not table.keys() & {"material", *SECTIONS, "overrides"}:
            raise InvalidValueError(f"{path} is not a look file, so it was not overwritten.")
    document = tomlkit.parse(text)
    _update(document, _storable(table_from_look(look), path.parent))
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8", newline="")


@cache
def _preset(name: str) -> Look:
    return look_from_table(tomllib.loads(_preset_text(name)))


def _preset_text(name: str) -> str:
    return (_PRESETS / f"{name}.toml").read_text(encoding="utf-8")


def _locate(look_file: Path, reference: str) -> Path:
    """Somebody else's look must not slip a private image into a picture or a crate unnoticed."""
    folder = look_file.parent.resolve()
    path = Path(os.path.realpath(look_file.parent / as_path(reference.replace("\\", "/"))))
    if not is_expected_place(folder, path):
        notice = f"{look_file} uses an image from outside its folder: {path}"
        warnings.warn(notice, WgtoonWarning, stacklevel=2)
    return path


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


def _storable(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {key: _storable(each, folder) for key, each in value.items()}
    if isinstance(value, Texture):
        raise InvalidValueError("A look file names its textures: save the array as an image first.")
    return Path(os.path.relpath(value, folder)).as_posix() if isinstance(value, Path) else value


def _update(
    document: MutableMapping[str, Any], table: Table, parents: tuple[str, ...] = ()
) -> None:
    """Makes the document hold the table, touching only what differs."""
    import tomlkit

    holds_parameters = len(parents) in (1, 3) and parents[-1] != "overrides"
    for key in [key for key in document if key not in table]:
        del document[key]
    for key, value in table.items():
        if isinstance(value, dict) and not holds_parameters:
            if not isinstance(document.get(key), dict) or not value:
                document[key] = tomlkit.table(
                    bool(value) and (*parents, key)[0] == "overrides" and len(parents) < 2
                )
            _update(document[key], value, (*parents, key))
        elif document.get(key) != value:
            inline = tomlkit.array()
            inline.append(value)  # Inside an array, tomlkit writes tables on one line.
            document[key] = inline[0] if isinstance(value, (dict, list)) else value
