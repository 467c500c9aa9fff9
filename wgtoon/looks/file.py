"""Reads and writes look files. Reading one never runs code."""

import os
import tomllib
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from wgsl.params.effects import EFFECTS
from wgsl.params.material import MODELS
from wgsl.params.textures import ImageFile, Texture
from wgsl.support.errors import (
    InvalidValueError,
    MissingFileError,
    WgtoonError,
    printable,
    suggest,
)
from wgsl.support.files import read_file, real_path, replacing
from wgsl.support.notices import notify
from wgtoon.core import limits
from wgtoon.core.references import is_expected_place
from wgtoon.looks import toml_text
from wgtoon.looks.image_paths import locate_image, reference_to
from wgtoon.looks.parts import SECTIONS, LookParts
from wgtoon.looks.tables import Table, parts_from_table, table_from_parts

_PRESETS = files("wgtoon.looks") / "presets"
MODEL_SUFFIXES = (".vrm", ".glb", ".gltf")
"""The formats whose materials can bring a look of their own."""


@cache
def preset_names() -> tuple[str, ...]:
    return tuple(sorted(entry.name.removesuffix(".toml") for entry in _PRESETS.iterdir()))


def preset_summary(name: str) -> str:
    """The comment on the first line of the preset's file."""
    return _preset_text(name).partition("\n")[0].removeprefix("# ")


def is_preset(name: object) -> bool:
    return isinstance(name, str) and name.lower() in preset_names()


def read_preset(name: str) -> LookParts:
    return parts_from_table(tomllib.loads(_preset_text(name)))


def read_look(path: Path) -> LookParts:
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        hint = suggest(path, preset_names())
        raise MissingFileError(f'"{path}" is neither a preset nor a file. {hint}')
    if path.suffix.lower() in MODEL_SUFFIXES:
        raise InvalidValueError(f"{path} is a model. Here a look is a preset or a look file.")
    table = _parse(_read_text(path), path)
    if not table:
        raise InvalidValueError(f"{path} is empty. A look needs at least a [material] section.")
    try:
        return parts_from_table(table, partial(_locate_with_notice, path))
    except WgtoonError as error:
        raise type(error)(printable(f"{path}: {error}")) from None


def write_look(look: LookParts, path: Path) -> None:
    """Replaces the file only with one that reads back as the same look."""
    with replacing(path) as scratch:
        text = _read_text(path) if path.is_file() else ""
        table = _parse(text, path)
        if table and not table.keys() & {"material", *SECTIONS, "overrides"}:
            raise InvalidValueError(f"{path} is not a look file, so it was not overwritten.")
        try:
            text = toml_text.updated(text, _storable(table_from_parts(look), path), _has_header)
            data = text.encode()
            limits.enforce(len(data), limits.LOOK_FILE_BYTES, "bytes for a look file")
            _check_models(look)
            scratch.write_bytes(data)
            written = _parse(_read_text(scratch), path)
            _check_equal(look, parts_from_table(written, partial(locate_image, path)))
        except UnicodeEncodeError:
            raise InvalidValueError(
                f"{path} was not saved. A name in the look cannot be written as UTF-8: rename it."
            ) from None
        except WgtoonError as error:
            raise type(error)(f"{path} was not saved. {error}") from None
    # Bevy's file watcher takes no notice of a file that is renamed into place.
    with suppress(OSError):
        os.utime(path)


def _preset_text(name: str) -> str:
    return (_PRESETS / f"{name}.toml").read_text(encoding="utf-8")


def _locate_with_notice(look_file: Path, reference: str) -> ImageFile:
    """The notice keeps someone else's look from putting a private image in a picture unseen."""
    image = locate_image(look_file, reference)
    assert image.look_file
    if not is_expected_place(real_path(image.look_file.parent), image.path, levels=2):
        notify(f"{look_file} uses an image from outside its folder: {image.path}")
    return image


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


def _storable(value: Any, look_file: Path) -> Any:
    if isinstance(value, dict):
        return {key: _storable(each, look_file) for key, each in value.items()}
    if isinstance(value, Texture):
        raise InvalidValueError("A look file names its textures: save the array as an image first.")
    return reference_to(value, look_file) if isinstance(value, ImageFile) else value


def _has_header(keys: toml_text.Keys) -> bool:
    """Sections and overrides get headers. A table that is one parameter's value stays inline."""
    return len(keys) <= (3 if keys[0] == "overrides" else 1)


def _check_models(look: LookParts) -> None:
    for name, values in look.sections.items():
        if EFFECTS.get(name, type(values)) is not type(values):
            raise InvalidValueError(
                f'In a look file, "{name}" means another class than this {type(values).__name__}. '
                "Give the class an `effect_name` of its own, or use its latest definition."
            )
    for model in (type(each.material) for each in (look, *look.overrides.values())):
        if MODELS.get(model.model) is not model:
            raise InvalidValueError(
                f'In a look file, "{model.model}" means another class than this {model.__name__}. '
                "Give the class a `model` name of its own, or use its latest definition."
            )


def _check_equal(look: LookParts, written: LookParts) -> None:
    if written == look:
        return
    now = {value for _, value in written.image_values()}
    for file, value in look.image_values():
        if value not in now:
            raise InvalidValueError(f"{file.path} has changed since it was read. Read it again.")
    raise InvalidValueError("It would not read back as the same look.")
