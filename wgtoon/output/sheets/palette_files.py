"""A palette as a user gives it: a count, a list of colours, or a GIMP, hex or image file."""

import os
import re
import reprlib
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path
from typing import TypeAlias

import numpy as np

from wgsl.params.color import ColorLike, as_color
from wgsl.params.textures import as_picture
from wgsl.params.values import as_count
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path, read_file
from wgtoon.core import limits
from wgtoon.output.sheets.palettes import Colors

PaletteLike: TypeAlias = int | PathLike | Iterable[ColorLike] | None

MOST_CHOSEN = 254
"""An indexed PNG holds 256 entries, and needs one for clear pixels and one for a shadow."""
_MOST_GIVEN = 256
_GIMP_ROW = re.compile(r"(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(?:\s+(\d{1,3}))?(?:\s.*)?", re.ASCII)
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{6})([0-9a-f]{2})?", re.IGNORECASE)


def as_palette(value: PaletteLike) -> int | Colors | None:
    if value is None or isinstance(value, Real):
        return None if value is None else as_count(value, "palette", 1, MOST_CHOSEN)
    if isinstance(value, (str, os.PathLike)):
        return _checked(_read(as_path(value)), str(value))
    if not isinstance(value, Iterable):
        raise InvalidValueError(
            f"palette is a count, a file or a list of colours, not {reprlib.repr(value)}."
        )
    if isinstance(value, np.ndarray) and value.dtype == np.uint8 and value.shape[1:] == (3,):
        return _checked(value, "palette")
    colors = [as_color(each, "palette").srgb[:3] for each in value]
    return _checked(np.rint(255 * np.reshape(colors, (-1, 3))).astype(np.uint8), "palette")


def palette_inputs(value: object) -> dict[Path, str]:
    is_file = isinstance(value, (str, os.PathLike))
    return {as_path(value).absolute(): "the palette"} if is_file else {}


def hex_codes(colors: Colors) -> list[str]:
    return [f"#{each.tobytes().hex()}" for each in colors]


def _checked(colors: Colors, name: str) -> Colors:
    keys = colors @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    colors = colors[np.sort(np.unique(keys, return_index=True)[1])]
    if not 0 < len(colors) <= _MOST_GIVEN:
        raise InvalidValueError(
            f"{name} has {len(colors):,} colours. A palette has from 1 to {_MOST_GIVEN}."
        )
    return colors


def _read(path: Path) -> Colors:
    reader = {".gpl": _gimp_colors, ".hex": _hex_colors}.get(path.suffix.lower())
    if reader is None:
        pixels = as_picture(path, "A palette is a .gpl, .hex or image file").pixels
        return pixels[pixels[..., 3] > 127, :3]
    text = read_file(path, limits.LOOK_FILE_BYTES).decode("utf-8-sig", "replace")
    lines = [(f"{path}, line {at}", each.strip()) for at, each in enumerate(text.splitlines(), 1)]
    return np.array(list(reader([each for each in lines if each[1]])), np.uint8).reshape(-1, 3)


def _gimp_colors(lines: list[tuple[str, str]]) -> Iterator[list[int]]:
    has_alpha = any(re.fullmatch(r"(?i)channels:\s*rgba", line) for _, line in lines)
    for place, line in lines:
        if re.match(r"(?i)#|gimp palette|(name|columns|channels)\s*:", line):
            continue
        row = _GIMP_ROW.fullmatch(line)
        if not row or max(color := [int(each) for each in row.groups()[:3]]) > 255:
            raise InvalidValueError(
                f"{place}: {reprlib.repr(line)} is not three numbers from 0 to 255 in UTF-8 text."
            )
        if not (has_alpha and row[4] and int(row[4]) == 0):
            yield color


def _hex_colors(lines: list[tuple[str, str]]) -> Iterator[list[int]]:
    for place, line in lines:
        words = re.split(r";|//|#\s", line)[0].replace(",", " ").split()
        for word in words:
            if not (code := _HEX.fullmatch(word)) or (code[2] or "ff").lower() != "ff":
                raise InvalidValueError(
                    f"{place}: {reprlib.repr(word)} is not a colour such as ff8800 in UTF-8 text."
                )
            yield list(bytes.fromhex(code[1]))
