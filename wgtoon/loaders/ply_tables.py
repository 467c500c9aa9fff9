"""The header and the elements of a PLY file as arrays."""

import array
import re
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Integers
from wgtoon.loaders.source import lines_of
from wgtoon.loaders.text_blocks import GrowingArray, blocks_of, parse_numbers
from wgtoon.scene.groups import batches, ranges

_TYPES = {
    "char": "int8", "uchar": "uint8", "short": "int16", "ushort": "uint16",
    "int": "int32", "uint": "uint32", "float": "float32", "double": "float64",
}  # fmt: skip
_TYPES |= {name: name for name in (*_TYPES.values(), "int64", "uint64", "float16")}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_HEADER_END = re.compile(rb"(?i)end_header[ \t]*(\r\n|\n|\r|\Z)")
_MOST_HEADER_BYTES = 2**22
_CUT_SHORT = "It is cut short: some of its rows are missing."


class Column(NamedTuple):
    values: NDArray[Any]
    """A list whose rows all have one length keeps them as rows, since that needs no copy."""
    sizes: Integers | None = None
    """For a list: how many of the values belong to each row."""


Element: TypeAlias = dict[str, Column]


class _Property(NamedTuple):
    name: str
    value: np.dtype[Any]
    size: np.dtype[Any] | None
    is_byte: bool = False


def read_tables(file: BinaryIO) -> tuple[dict[str, Element], list[str]]:
    """The elements by name, and the comments."""
    end = _HEADER_END.search(data := file.read(_MOST_HEADER_BYTES))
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

    file.seek(end.end())
    body = memoryview(_numbers(file).view(np.uint8).data if encoding == "ascii" else file.read())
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


def _numbers(file: BinaryIO) -> NDArray[np.float64]:
    numbers = GrowingArray(np.float64)
    with lines_of(file) as text:
        for block in blocks_of(text):
            numbers.extend(parse_numbers(block, np.float64))
    return numbers.take()


def _element(
    body: memoryview, start: int, count: int, properties: list[_Property]
) -> tuple[Element, int]:
    """An element's columns and where it ends. Rows of equal length are read without a copy."""
    if count * sum((each.size or each.value).itemsize for each in properties) > len(body) - start:
        raise InvalidValueError(_CUT_SHORT)
    first_row, end = _row_starts(body, start, 1, properties)
    stride = end - start

    def strided(at: int, width: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        return np.ndarray((count, width), dtype, body, at, (stride, dtype.itemsize))

    layout = [
        (each, int(at[0]), int(size[0])) for each, at, size in _layout(body, first_row, properties)
    ]
    if start + count * stride > len(body) or any(
        each.size and (strided(at - each.size.itemsize, 1, each.size) != size).any()
        for each, at, size in layout
    ):
        return _uneven_element(body, start, count, properties)
    element = {
        each.name: Column(strided(at, size, each.value), np.broadcast_to(np.int32(size), count))
        if each.size
        else Column(strided(at, 1, each.value)[:, 0])
        for each, at, size in layout
    }
    return element, start + count * stride


def _uneven_element(
    body: memoryview, start: int, count: int, properties: list[_Property]
) -> tuple[Element, int]:
    row_starts, end = _row_starts(body, start, count, properties)
    columns = [(GrowingArray(each.value), GrowingArray(np.int32)) for each in properties]
    for rows in batches(count):
        layout = _layout(body, row_starts[rows], properties)
        for (each, starts, sizes), (all_values, all_sizes) in zip(layout, columns, strict=True):
            steps = ranges(np.zeros_like(sizes), sizes) * each.value.itemsize
            all_values.extend(_at_any_byte(body, each.value)[np.repeat(starts, sizes) + steps])
            all_sizes.extend(sizes)
    element = {
        each.name: Column(values.take(), sizes.take() if each.size else None)
        for each, (values, sizes) in zip(properties, columns, strict=True)
    }
    return element, end


def _layout(
    body: memoryview, starts: Integers, properties: list[_Property]
) -> Iterator[tuple[_Property, Integers, Integers]]:
    """For each property, where its values start in these rows, and how many there are."""
    for each in properties:
        sizes = np.ones(len(starts), np.int64)
        if each.size:
            sizes = _at_any_byte(body, each.size)[starts].astype(np.int64)
            starts = starts + each.size.itemsize
        yield each, starts, sizes
        starts = starts + sizes * each.value.itemsize


def _at_any_byte(body: memoryview, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.ndarray(max(len(body) - dtype.itemsize + 1, 0), dtype, body, 0, (1,))


def _row_starts(
    body: memoryview, at: int, count: int, properties: list[_Property]
) -> tuple[Integers, int]:
    """Where each row starts, and where the last ends. Each depends on the lists before it."""
    lists, gap = [], 0
    for each in properties:
        if each.size:
            read_size = _size_format(each.size).unpack_from
            lists.append((gap, read_size, gap + each.size.itemsize, each.value.itemsize))
        gap = 0 if each.size else gap + each.value.itemsize
    starts = array.array("q")
    try:
        for _ in range(count):
            starts.append(at)
            for before, read_size, head, value_bytes in lists:
                if (size := int(read_size(body, at + before)[0])) < 0:
                    raise InvalidValueError(_CUT_SHORT)
                at += head + size * value_bytes
            at += gap
    except (struct.error, OverflowError):
        raise InvalidValueError(_CUT_SHORT) from None
    if at > len(body):
        raise InvalidValueError(_CUT_SHORT)
    return np.frombuffer(starts, np.int64), at


def _size_format(dtype: np.dtype[Any]) -> struct.Struct:
    code = {"i8": "q", "u8": "Q", "i4": "i", "u4": "I"}.get(dtype.str[1:], dtype.char)
    return struct.Struct(dtype.str[0].replace("|", "=") + code)
