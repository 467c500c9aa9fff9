"""The types of a shader. Arrays and non-square matrices become structs that hold an array."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_SCALARS = {"": "float", "i": "int", "u": "uint", "b": "bool"}
_PREFIXES = {scalar: prefix for prefix, scalar in _SCALARS.items()}
_VECTOR = re.compile(r"([iub]?)vec(\d)")
_MATRIX = re.compile(r"(?:mat|Matrix_)(\d)(?:x(\d))?")
BUILT_IN = re.compile(r"void|bool|int|uint|float|[iub]?vec\d|mat\d(x\d)?|sampler2D")


class Value(NamedTuple):
    """An expression in Godot's language."""

    text: str
    type: str


def vector(scalar: str, size: int) -> str:
    return scalar if size == 1 else f"{_PREFIXES[scalar]}vec{size}"


def scalar_of(type: str) -> str:
    if match := _VECTOR.fullmatch(type):
        return _SCALARS[match[1]]
    return type if type in _PREFIXES else "float"


def size_of(type: str) -> int:
    """A vector's components, else 1."""
    return int(match[2]) if (match := _VECTOR.fullmatch(type)) else 1


def shape_of(type: str) -> tuple[int, int] | None:
    """A matrix's columns and rows."""
    match = _MATRIX.fullmatch(type)
    return (int(match[1]), int(match[2] or match[1])) if match else None


class Types:
    """Appends each struct's declaration to `output` when the struct is first needed."""

    def __init__(self, output: list[str]) -> None:
        self._output = output
        self.members: dict[str, Mapping[str, str]] = {}
        self.arrays: dict[str, tuple[str, int]] = {}
        """The item's type and the length, for each struct that stands for an array."""

    def declare(self, name: str, members: Mapping[str, str]) -> None:
        self.members[name] = members
        lines = "".join(f"\t{type} {member};\n" for member, type in members.items())
        self._output.append(f"struct {name} {{\n{lines}}};\n")

    def named(self, name: str, lengths: Sequence[int] = ()) -> str:
        """Godot's name for a type of GLSL, or for an array of it."""
        if shape := shape_of(name):
            name = self.matrix(*shape)
        for length in reversed(lengths):
            name = self._array(f"Array_{length}_{name}", name, length)
        return name

    def matrix(self, columns: int, rows: int) -> str:
        if columns == rows:
            return f"mat{rows}"
        return self._array(f"Matrix_{columns}x{rows}", f"vec{rows}", columns)

    def item_of(self, type: str) -> str:
        if type in self.arrays:
            return self.arrays[type][0]
        return f"vec{shape[1]}" if (shape := shape_of(type)) else scalar_of(type)

    def constructed(self, type: str, arguments: Sequence[Value]) -> Value:
        texts = [each.text for each in arguments]
        if type not in self.arrays:
            return Value(f"{type}({', '.join(texts)})", type)
        item, length = self.arrays[type]
        if len(texts) < length:  # naga writes a matrix of zeros with one zero.
            texts = [f"{item}({texts[0]})"] * length
        return Value(f"{type}({item}[{length}]({', '.join(texts)}))", type)

    def widened(self, value: Value) -> str:
        """A vector or a matrix, padded with zeros to a vec4 or a mat4. A scalar stays as it is."""
        if not (shape := shape_of(value.type)):
            return value.text if value.type == "float" else _padded(value.text, size_of(value.type))
        items = "m.items" if value.type in self.arrays else "m"
        columns = [_padded(f"{items}[{at}]", shape[1]) for at in range(shape[0])]
        body = f"mat4({', '.join([*columns, 'vec4(0.0)', 'vec4(0.0)'][:4])})"
        return self._call(f"Widen_{value.type}", value.type, "mat4", body, value.text)

    def narrowed(self, text: str, type: str) -> Value:
        """The inverse of `widened`."""
        if not (shape := shape_of(type)):
            return Value(f"({text}).{'xyzw'[: size_of(type)]}", type)
        columns = [Value(f"m[{at}].{'xyzw'[: shape[1]]}", "") for at in range(shape[0])]
        body = self.constructed(type, columns).text
        return Value(self._call(f"Narrow_{type}", "mat4", type, body, text), type)

    def _array(self, name: str, item: str, length: int) -> str:
        if name not in self.arrays:
            self.arrays[name] = item, length
            self._output.append(f"struct {name} {{\n\t{item} items[{length}];\n}};\n")
        return name

    def _call(self, name: str, takes: str, gives: str, body: str, argument: str) -> str:
        if (helper := f"{gives} {name}({takes} m) {{\n\treturn {body};\n}}\n") not in self._output:
            self._output.append(helper)
        return f"{name}({argument})"


def _padded(text: str, size: int) -> str:
    return text if size == 4 else f"vec4({text}{', 0.0' * (4 - size)})"
