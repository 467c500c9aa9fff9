"""The statements of an OBJ file as arrays."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Flags, Floats, Integers
from wgtoon.loaders.text_blocks import GrowingArray, Lines, blocks_of, parse_numbers

_SPACES = " \t\r\n\f\v"
_CONTINUED = re.compile(r"\\\s*[\n#]")
_TABLES = ("v", "vt", "vn")
_NUMERIC = (*_TABLES, "f")
_SLASH, _SPACE = b"/ "


class Label(NamedTuple):
    object: str = ""
    group: str = ""
    material: str = ""


_LABEL_FIELDS = {"o": "object", "g": "group", "usemtl": "material"}


class ObjText:
    """Numbers are read a block at a time. Only a block with unusual lines is first rewritten."""

    positions: Floats
    colors: Floats
    """sRGB, and NaN for a vertex that has none. It is empty if no vertex has."""
    uvs: Floats
    normals: Floats
    corners: list[Integers]
    """Each corner's vertex, UV and normal, counted from 1. 0 is none, and so is an empty array."""
    sizes: Integers
    """How many corners each face has."""

    def __init__(self, text: TextIO) -> None:
        self.libraries: list[str] = []
        self.has_lines = False
        self.runs = {0: Label()}
        """By face number: the label of that face and of those after it."""
        self._label = Label()
        # Positions keep 64 bits, for a model at survey coordinates.
        self._tables = [GrowingArray(np.float64, 3), *(GrowingArray(np.float32, n) for n in (2, 3))]
        self._colors, self._sizes = GrowingArray(np.float32, 3), GrowingArray(np.int32)
        self._corners = [GrowingArray(np.int32) for _ in _TABLES]
        for block in blocks_of(text):
            self._read_block(block)
        self.positions, self.uvs, self.normals = (each.take() for each in self._tables)
        self.corners = [each.take() for each in self._corners]
        self.colors, self.sizes = self._colors.take(), self._sizes.take()

    def _read_block(self, block: str) -> None:
        lines, kinds, values = _sorted_lines(block)
        is_unusual = any(b"#" in each or not each.isascii() for each in values)
        others = np.flatnonzero(~np.any(kinds, axis=0)).tolist()
        found = [next(statements([lines.text(at)]), ("", "")) for at in others]
        if is_unusual or _CONTINUED.search(block) or any(key in _NUMERIC for key, _ in found):
            lines, kinds, values = _sorted_lines(_plain(block))
            others = np.flatnonzero(~np.any(kinds, axis=0)).tolist()
            found = [lines.text(at).partition(" ")[::2] for at in others]

        faces_before = self._sizes.count + np.cumsum(kinds[3])[others]
        for face, (keyword, rest) in zip(faces_before.tolist(), found, strict=True):
            if keyword in _LABEL_FIELDS:
                self._label = self._label._replace(**{_LABEL_FIELDS[keyword]: rest})
                self.runs[face] = self._label
            elif keyword == "mtllib":
                self.libraries.append(rest)
            elif keyword in ("l", "p", "curv", "surf"):
                self.has_lines = True

        self._add_faces(values[3], lines.counts[kinds[3]], kinds)
        vertices, uvs, normals = (
            _rows(values[at], key, lines.counts[kinds[at]], width)
            for at, (key, width) in enumerate(zip(_TABLES, (6, 2, 3), strict=True))
        )
        if self._colors.count or np.isfinite(vertices[:, 5]).any():
            self._colors.pad(self._tables[0].count, np.nan)
            self._colors.extend(vertices[:, 3:])
        for table, rows in zip(self._tables, (vertices[:, :3], uvs, normals), strict=True):
            table.extend(rows)

    def _add_faces(self, values: bytes, sizes: Integers, kinds: list[Flags]) -> None:
        before = self._corners[0].count
        columns = _corner_columns(values, int(sizes.sum()))
        for at, (stored, column) in enumerate(zip(self._corners, columns, strict=True)):
            if (is_relative := column < 0).any():
                ends = self._tables[at].count + 1 + np.cumsum(kinds[at])[kinds[3]]
                column = column + is_relative * np.repeat(ends, sizes)
            if at == 0 or stored.count or column.any():
                stored.pad(before, 0)
                stored.extend(column)
        self._sizes.extend(sizes)


def _sorted_lines(block: str) -> tuple[Lines, list[Flags], list[bytes]]:
    """The lines and, for each numeric keyword, which have it and their values."""
    lines = Lines(block)
    kinds = [lines.with_keyword(keyword) for keyword in _NUMERIC]
    return lines, kinds, [lines.values(each) if each.any() else b"" for each in kinds]


def _plain(block: str) -> str:
    """With no comments, continued lines or unusual spaces, and one space after each keyword."""
    return "".join(
        f"{keyword} {' '.join(rest.split()) if keyword in _NUMERIC else rest}\n"
        for keyword, rest in statements(block.split("\n"))
    )


def _rows(values: bytes, keyword: str, counts: Integers, width: int) -> Floats:
    """The first values of each line. Those that it lacks are NaN."""
    if not counts.all():
        raise InvalidValueError(f'A "{keyword}" line is damaged or cut short: it has no numbers.')
    numbers = _numbers(values, keyword, np.float64)
    rows = np.full((len(counts), width), np.nan)
    starts = np.cumsum(counts) - counts
    for column in range(min(width, int(counts.max(initial=0)))):
        rows[:, column] = np.where(
            counts > column, numbers.take(starts + column, mode="clip"), np.nan
        )
    return rows


def _corner_columns(values: bytes, count: int) -> Integers:
    """A row each for the vertices, UVs and normals of corners such as 1, 1/2, 1//3 and 1/2/3."""
    columns = np.zeros((3, count), np.int32)
    if b"/" not in values:
        columns[0] = _numbers(values, "f", np.int32)
        return columns
    numbers = _numbers(values.replace(b"/", b" "), "f", np.int32)
    data = np.frombuffer(values, np.uint8)
    in_number = (data > _SPACE) & (data != _SLASH)
    before = np.flatnonzero(in_number[1:] > in_number[:-1])
    is_later = data.take(before) == _SLASH
    if len(firsts := np.flatnonzero(~is_later)) != count:
        raise InvalidValueError('A "f" line is damaged or cut short: a corner has no vertex.')
    slashes = np.cumsum(is_later.astype(np.int32) + (is_later & (data.take(before - 1) == _SLASH)))
    corners = np.cumsum(~is_later) - 1
    slashes -= slashes.take(firsts).take(corners)
    is_known = slashes < 3
    columns.ravel()[(slashes * count + corners)[is_known]] = numbers[is_known]
    return columns


def statements(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each keyword, in lower case, and what follows it. MTL is written in the same way."""
    held: list[str] = []
    for line in lines:
        if "#" in line:  # Inside a word it is part of a name, as in "Material#25".
            line = _without_comment(line)
        # Only ASCII spaces are stripped, because others may be part of a name in another encoding.
        line = line.strip(_SPACES)
        # After a byte that is not ASCII, a backslash may be the second half of a character.
        if line.endswith("\\") and line[-2:].isascii():
            held.append(line[:-1])
            continue
        if held:
            line, held = " ".join([*held, line]), []
        if words := line.split(None, 1):
            rest = words[1] if len(words) == 2 else ""
            if not line.isascii() and line.startswith(f"{words[0]} "):
                rest = line[len(words[0]) :].lstrip(_SPACES)
            yield words[0].lower(), rest


def is_map(keyword: str) -> bool:
    return keyword.startswith("map_") or keyword in ("bump", "decal", "disp", "norm", "refl")


def _without_comment(line: str) -> str:
    keyword = line.split(None, 1)[0].lower()
    if keyword not in ("o", "g", "usemtl", "newmtl", "mtllib") and not is_map(keyword):
        return line.partition("#")[0]
    return line.replace("\t", " ").partition(" # ")[0]


def _numbers(values: bytes, keyword: str, dtype: DTypeLike) -> NDArray[Any]:
    try:
        return parse_numbers(values, dtype)
    except ValueError as error:
        raise InvalidValueError(f'A "{keyword}" line is damaged or cut short: {error}.') from None
