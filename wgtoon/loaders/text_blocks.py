"""Reads long text files a block at a time, with NumPy doing the work on each line and word."""

from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wgtoon.core.arrays import Flags, Integers

_BLOCK_CHARACTERS = 2**18
_NEWLINE = ord("\n")
_LONGEST_KEYWORD = 8
_KEYWORD_MASKS = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)
_LOWER_CASE = np.uint64(0x2020202020202020)


def blocks_of(text: TextIO) -> Iterator[str]:
    """Each holds whole lines, and any lines that a backslash joins to them."""
    while block := text.read(_BLOCK_CHARACTERS) + text.readline():
        lines, last = [block], block[block.rfind("\n", 0, -1) + 1 :]
        while "\\" in last:
            lines.append(last := text.readline())
        yield "".join(lines)


def parse_numbers(words: str | bytes, dtype: DTypeLike) -> NDArray[Any]:
    """Raises a ValueError that quotes the first word that is no number."""
    if isinstance(words, bytes):
        words = words.decode("utf-8", "replace")
    if not words or words.isspace():
        return np.zeros(0, dtype)
    try:
        return np.loadtxt([words.replace("\n", " ")], dtype, comments=None, ndmin=1)
    except ValueError as error:
        raise ValueError(str(error).partition(" at row")[0]) from None


class Lines:
    """The lines of a block that are not blank. Each is a keyword and then its values."""

    counts: Integers
    """How many values each line has."""
    numbers: Integers
    """Each line's place in the block, from 0."""
    line_breaks: int

    def __init__(self, block: str) -> None:
        self._bytes = f"\n{block}\n{' ' * _LONGEST_KEYWORD}".encode("utf-8", "surrogateescape")
        self._data = data = np.frombuffer(self._bytes, np.uint8)
        # As for `str.split`, the spaces are 9 to 13 and 28 to 32. Lower bytes wrap round.
        in_word = (data - 9 > 4) & (data - 28 > 4)
        borders = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
        breaks = np.flatnonzero(data == _NEWLINE)
        first_words = borders.searchsorted(breaks, "right") // 2
        self.numbers = np.flatnonzero(sizes := np.diff(first_words))
        self.line_breaks = len(breaks) - 2
        self.counts = sizes[self.numbers] - 1
        first_words = 2 * first_words[self.numbers]
        self._starts, self._rests = borders[first_words], borders[first_words + 1]
        self._ends = breaks[self.numbers + 1]

        from_any_byte: Integers = np.ndarray(len(data) - 7, "<u8", data, 0, (1,))
        sizes = self._rests - self._starts
        masks = _KEYWORD_MASKS.take(np.where(sizes > _LONGEST_KEYWORD, 0, sizes))
        self._keywords = (from_any_byte[self._starts] | _LOWER_CASE) & masks

    def with_keyword(self, keyword: str) -> Flags:
        """In either letter case."""
        found: Flags = self._keywords == int.from_bytes(keyword.encode(), "little")
        return found

    def text(self, line: int) -> str:
        return self._bytes[self._starts[line] : self._ends[line]].decode("utf-8", "surrogateescape")

    def values(self, lines: Flags | Integers) -> bytes:
        """The values of these lines, end to end."""
        borders = np.column_stack([self._rests[lines], self._ends[lines]]).ravel()
        sizes = np.diff(borders, prepend=0, append=len(self._data))
        is_value = np.repeat(np.arange(len(sizes)) & 1 == 1, sizes)
        return bytes(self._data[is_value])


class GrowingArray:
    """Unlike a list of arrays, it never needs room for a second copy of itself."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._dtype, self._row_shape, self._bytes = dtype, row_shape, bytearray()
        self.count = 0

    def extend(self, rows: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(rows, self._dtype).data
        self.count += len(rows)

    def pad(self, count: int, value: float) -> None:
        """Fills it up to `count` rows."""
        self.extend(np.full((count - self.count, *self._row_shape), value, self._dtype))

    def take(self) -> NDArray[Any]:
        """Hands over the rows, and is then empty."""
        rows = np.frombuffer(self._bytes, self._dtype).reshape(self.count, *self._row_shape)
        self._bytes, self.count = bytearray(), 0
        return rows
