"""The statements of an OBJ file as arrays."""

import io
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats, Integers

_LINES_AT_ONCE = 50_000
_SPACES = " \t\r\n\f\v"
# Padding fills the optional columns, and keeps NumPy from skipping a row that is empty.
_TABLES = {"v": (6, " nan nan nan"), "vt": (2, " 0"), "vn": (3, " nan")}


class Label(NamedTuple):
    object: str = ""
    group: str = ""
    material: str = ""


_LABEL_FIELDS = {"o": "object", "g": "group", "usemtl": "material"}


class ObjText:
    """Text is parsed in batches: NumPy is quick at numbers, and a batch's strings are small."""

    vertices: Floats
    """Position and colour. The colour is NaN where there is none."""
    uvs: Floats
    normals: Floats
    corners: Integers
    """Vertex, UV and normal, counted from 1. 0 is none."""
    sizes: Integers
    """How many corners each face has."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.libraries: list[str] = []
        self.has_lines = False
        self.runs = {0: Label()}
        """By face number: the label of that face and of those after it."""
        self._label = Label()
        self._arrays: dict[str, list[NDArray[Any]]] = {key: [] for key in (*_TABLES, "f", "sizes")}
        self._counts = dict.fromkeys((*_TABLES, "f"), 0)
        pending = statements(lines)
        while self._read_batch(itertools.islice(pending, _LINES_AT_ONCE)):
            pass
        self.vertices, self.uvs, self.normals, self.corners, self.sizes = (
            np.concatenate(self._arrays.pop(key)) for key in list(self._arrays)
        )

    def _read_batch(self, batch: Iterable[tuple[str, str]]) -> bool:
        rows: dict[str, list[str]] = {key: [] for key in self._counts}
        vertices, uvs, normals, faces = rows.values()
        read_before: list[tuple[int, int, int]] = []
        keyword = None
        for keyword, rest in batch:
            if keyword in rows:
                rows[keyword].append(rest)
                if keyword == "f":
                    read_before.append((len(vertices), len(uvs), len(normals)))
            elif keyword in _LABEL_FIELDS:
                self._label = self._label._replace(**{_LABEL_FIELDS[keyword]: rest})
                self.runs[self._counts["f"] + len(faces)] = self._label
            elif keyword == "mtllib":
                self.libraries.append(rest)
            elif keyword in ("l", "p", "curv", "surf"):
                self.has_lines = True

        self._add_faces(faces, read_before)
        for key, (width, padding) in _TABLES.items():
            text = "".join(f"{row}{padding}\n" for row in rows[key])
            self._arrays[key].append(_table(text, key, width, np.float64))
        for key, added in rows.items():
            self._counts[key] += len(added)
        return keyword is not None

    def _add_faces(self, faces: list[str], read_before: list[tuple[int, int, int]]) -> None:
        sizes = np.array([len(face.split()) for face in faces], np.int32)
        text = "/0/0\n".join([*" ".join(faces).split(), ""])
        corners = _table(text.replace("//", "/0/").replace("//", "/0/"), "f", 3, np.int32, "/")
        if (relative := corners < 0).any():
            ends = np.array(read_before) + [self._counts[key] + 1 for key in _TABLES]
            corners += relative * np.repeat(ends, sizes, axis=0)
        self._arrays["f"].append(corners)
        self._arrays["sizes"].append(sizes)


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


def _table(
    text: str, keyword: str, width: int, dtype: type[np.generic], delimiter: str | None = None
) -> NDArray[Any]:
    if not text:
        return np.zeros((0, width), dtype)
    try:
        table = np.loadtxt(io.StringIO(text), dtype, None, delimiter, usecols=range(width), ndmin=2)
    except ValueError as error:
        cause = str(error).partition(" at row")[0]
        raise InvalidValueError(f'A "{keyword}" line is damaged or cut short: {cause}.') from None
    return table
