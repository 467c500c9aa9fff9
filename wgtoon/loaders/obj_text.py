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
        """The label of the faces from each one on."""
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
            self._arrays[key].append(_table(text, key, width, np.float32))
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
        line = line.strip()
        if line.endswith("\\"):
            held.append(line[:-1])
            continue
        if held:
            line, held = " ".join([*held, line]), []
        if len(words := line.split(None, 1)) == 2:
            yield words[0].lower(), words[1]
        elif words:
            yield words[0].lower(), ""


def _without_comment(line: str) -> str:
    words = line.split(None, 1)
    if words[0].lower() not in ("o", "g", "usemtl", "newmtl", "mtllib", "map_kd"):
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
