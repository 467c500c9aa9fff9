"""Sorts the rows of large arrays into groups, in linear time and with little working memory."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags, Integers

Columns: TypeAlias = Sequence[Integers] | Integers

_ROWS_AT_ONCE = 2**13
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FEWEST_SLOTS = 2**12


def batches(count: int) -> Iterator[slice]:
    """Slices of rows, sized so that temporary arrays stay in the processor's cache."""
    return (slice(at, at + _ROWS_AT_ONCE) for at in range(0, count, _ROWS_AT_ONCE))


def numbered_batches(count: int) -> Iterator[tuple[slice, Integers]]:
    """Each of `batches`, with the numbers of its rows."""
    for rows in batches(count):
        yield rows, np.arange(rows.start, min(rows.stop, count), dtype=np.int32)


def first_equal(table: NDArray[Any]) -> Integers:
    """For each row of a table of numbers, the first row that equals it."""
    table = table.reshape(len(table), int(np.prod(table.shape[1:])))
    return first_with_key(len(table), lambda rows: as_columns(table.take(rows, axis=0)))


def as_columns(table: NDArray[Any]) -> Integers:
    """Keys for rows of any numbers. Adding zero makes the two zeros of a float the same."""
    bits: Integers = (table + table.dtype.type(0)).view(f"i{table.itemsize}")
    return bits.T


def first_with_key(count: int, keys_of: Callable[[Integers], Columns]) -> Integers:
    """For each row, the first with the same key. Keys are asked for in batches, and never held.

    Rows claim the slots of a hash table. Those that lose theirs to another key go round again.
    """
    firsts = np.empty(count, np.int32)
    pending = range(0, count, _ROWS_AT_ONCE)
    losers: Integers | None = None

    def contestants() -> Iterator[Integers]:
        for at in pending:
            end = min(at + _ROWS_AT_ONCE, pending.stop)
            yield np.arange(at, end, dtype=np.int32) if losers is None else losers[at:end]

    while pending:
        table = np.full(min(max(count, _FEWEST_SLOTS), 8 * pending.stop + 64), count, np.int32)
        for rows in contestants():
            slots = (hashed(keys_of(rows), pending.stop) >> 32) * len(table) >> 32
            np.minimum.at(table, slots.view(np.int64), rows)
            firsts[rows] = table.take(slots.view(np.int64))
        del table
        lost = []
        for rows in contestants():
            rows = rows[firsts.take(rows) != rows]
            winners = firsts.take(rows)
            differ = np.zeros(len(rows), bool)
            for own, other in zip(keys_of(rows), keys_of(winners), strict=True):
                differ |= own != other
            lost.append(rows[differ])
        losers = np.concatenate(lost)
        pending = range(0, len(losers), _ROWS_AT_ONCE)
    return firsts


def hashed(columns: Columns, seed: int = 0) -> NDArray[np.uint64]:
    mixed = np.full(len(columns[0]), seed, np.uint64)
    for column in columns:
        mixed += column.astype(np.uint64)
        mixed *= _GOLDEN
        mixed ^= mixed >> 29
    mixed *= _GOLDEN
    return mixed


def renumber(labels: Integers, count: int) -> Flags:
    """Numbers labels below `count` from 0 without gaps, in place. Gives which ones were in use."""
    used = np.zeros(count, bool)
    for rows in batches(len(labels)):
        used[labels[rows]] = True
    if not used.all():
        numbers = used.astype(np.int32)
        numbers[0] -= 1
        numbers.cumsum(out=numbers)
        for rows in batches(len(labels)):
            labels[rows] = numbers.take(labels[rows])
    return used


def connected(count: int, first: Integers, second: Integers) -> Integers:
    """The least node of each node's connected component, given the two ends of each link."""
    return two_colored(count, first, second, np.zeros(len(first), bool))[0]


def two_colored(
    count: int, first: Integers, second: Integers, differ: Flags
) -> tuple[Integers, Flags]:
    """As `connected`, with a colour for each node such that the links that `differ` join two.

    Where the links contradict each other, those of a spanning tree are obeyed.
    """
    # Each node holds twice its parent, plus 1 if their colours differ.
    parents = np.arange(0, 2 * count, 2, dtype=np.int32)
    while len(first):
        upper, lower = np.maximum(first, second), np.minimum(first, second)
        np.minimum.at(parents, upper, (2 * lower + differ).astype(np.int32))
        while not np.array_equal(further := parents[parents >> 1] ^ (parents & 1), parents):
            parents = further
        first, second = parents[first], parents[second]
        apart = (first ^ second) > 1
        first, second = first[apart], second[apart]
        differ = differ[apart] ^ ((first ^ second) & 1).astype(bool)
        first, second = first >> 1, second >> 1
    return parents >> 1, (parents & 1).astype(bool)


def ranges(starts: Integers, counts: Integers) -> Integers:
    """The runs of consecutive numbers with these starts and lengths, end to end."""
    joined: Integers = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return joined + np.arange(len(joined))
