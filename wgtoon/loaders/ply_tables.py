"""The header and the elements of a PLY file as arrays."""

import array
import io
import re
import struct
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Integers
from wgtoon.loaders.source import lines_of

_TYPES = {
    "char": "int8", "uchar": "uint8", "short": "int16", "ushort": "uint16",
    "int": "int32", "uint": "uint32", "float": "float32", "double": "float64",
}  # fmt: skip
_TYPES |= {name: name for name in (*_TYPES.values(), "int64", "uint64", "float16")}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_CUT_SHORT = "It is cut short: some of its rows are missing."


class Column(NamedTuple):
    values: NDArray[Any]
    sizes: Integers | None = None
    """For a list: how many of the values belong to each row."""


Element: TypeAlias = dict[str, Column]


class _Property(NamedTuple):
    name: str
    value: np.dtype[Any]
    size: np.dtype[Any] | None
    is_byte: bool = False


def read_tables(data: bytes) -> tuple[dict[str, Element], list[str]]:
    """The elements by name, and the comments."""
    end = re.search(rb"(?i)end_header[ \t]*(\r\n|\n|\r|\Z)", data)
    lines = [line.split() for line in lines_of(data[: end.start()]) if line.strip()] if end else []
    if not end or not lines or lines[0][0].lower() != "ply":
        raise InvalidValueError("It has no complete PLY header in UTF-8 text.")
    encoding = {words[0].lower(): words for words in lines}["format"][1].lower()
    declared: list[tuple[str, int, list[_Property]]] = []
    for keyword, *words in ([word.lower() for word in line] for line in lines):
        if keyword == "element":
            declared.append((words[0], int(words[1]), []))
        elif keyword == "property":
            declared[-1][2].append(_property(words, encoding))

    body = memoryview(data)[end.end() :]
    if encoding == "ascii":
        body = _numbers(bytes(body)).data.cast("B")
    elements, start = {}, 0
    for name, count, properties in declared:
        if count < 0:
            raise InvalidValueError(f"It claims {count} {name} rows.")
        if count and properties:
            elements[name], start = _element(body, start, count, properties)
            elements[name] |= _as_bytes(elements[name], properties)
    if encoding == "ascii" and start < len(body):
        raise InvalidValueError("It holds more numbers than its header describes.")
    return elements, [" ".join(line[1:]) for line in lines if line[0].lower() == "comment"]


def _property(words: list[str], encoding: str) -> _Property:
    def stored(name: str) -> np.dtype[Any]:
        """Text becomes 64-bit floats, and is then read as binary is."""
        declared = np.dtype(_BYTE_ORDERS[encoding] + np.dtype(_TYPES[name]).str[1:])
        return np.dtype(np.float64) if encoding == "ascii" else declared

    if words[0] == "list":
        return _Property(words[3], stored(words[2]), stored(words[1]))
    return _Property(words[1], stored(words[0]), None, _TYPES[words[0]] == "uint8")


def _as_bytes(element: Element, properties: list[_Property]) -> Element:
    """Gives text back its declared type where that is a byte, so that a colour of 1 is dark."""
    columns = {each.name: element[each.name].values for each in properties if each.is_byte}
    return {
        name: Column(values.clip(0, 255).astype(np.uint8))
        for name, values in columns.items()
        if values.dtype != np.uint8 and (values == np.rint(values)).all()
    }


def _numbers(text: bytes) -> NDArray[np.float64]:
    stream, batches = io.BytesIO(text), [np.zeros(0)]
    while batch := stream.read(2**20) + stream.readline():
        batches.append(np.array(batch.split(), np.float64))
    return np.concatenate(batches)


def _element(
    body: memoryview, start: int, count: int, properties: list[_Property]
) -> tuple[Element, int]:
    """An element's columns and where it ends. Rows of equal length are read without a copy."""
    if count * sum((each.size or each.value).itemsize for each in properties) > len(body) - start:
        raise InvalidValueError(_CUT_SHORT)
    starts, sizes, end = _walk(body, start, 1, properties)
    stride = end - start

    def strided(at: int, width: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        return np.ndarray((count, width), dtype, body, at, (stride, dtype.itemsize))

    layout = list(zip(properties, starts[0].tolist(), sizes[0].tolist(), strict=True))
    if start + count * stride > len(body) or any(
        each.size and (strided(at - each.size.itemsize, 1, each.size) != size).any()
        for each, at, size in layout
    ):
        return _uneven_element(body, start, count, properties)
    element = {
        each.name: Column(
            strided(at, size, each.value).reshape(-1), np.full(count, size) if each.size else None
        )
        for each, at, size in layout
    }
    return element, start + count * stride


def _uneven_element(
    body: memoryview, start: int, count: int, properties: list[_Property]
) -> tuple[Element, int]:
    all_starts, all_sizes, end = _walk(body, start, count, properties)
    element = {}
    for each, starts, sizes in zip(properties, all_starts.T, all_sizes.T, strict=True):
        step = each.value.itemsize
        places = np.repeat(starts - step * (np.cumsum(sizes) - sizes), sizes)
        at_any_byte: NDArray[Any] = np.ndarray(len(body) - step + 1, each.value, body, 0, (1,))
        values = at_any_byte[places + step * np.arange(len(places))]
        element[each.name] = Column(values, sizes if each.size else None)
    return element, end


def _walk(
    body: memoryview, at: int, count: int, properties: list[_Property]
) -> tuple[Integers, Integers, int]:
    """Where each property's values start in each row, how many there are, and the end."""
    steps = [
        (_size_format(each.size) if each.size else None, each.value.itemsize) for each in properties
    ]
    found = array.array("q")
    for _ in range(count):
        for size_format, value_bytes in steps:
            size = 1
            if size_format:
                if at + size_format.size > len(body):
                    raise InvalidValueError(_CUT_SHORT)
                size = int(size_format.unpack_from(body, at)[0])
                at += size_format.size
            found.extend((at, size))
            at += size * value_bytes
            if size < 0 or at > len(body):
                raise InvalidValueError(_CUT_SHORT)
    table = np.frombuffer(found, np.int64).reshape(count, -1, 2)
    return table[..., 0], table[..., 1], at


def _size_format(dtype: np.dtype[Any]) -> struct.Struct:
    code = {"i8": "q", "u8": "Q", "i4": "i", "u4": "I"}.get(dtype.str[1:], dtype.char)
    return struct.Struct(dtype.str[0].replace("|", "=") + code)
