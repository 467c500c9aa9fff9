"""How long jobs report how far they are."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number done and the total."""

_Item = TypeVar("_Item")


def reporting(items: Iterable[_Item], total: int, progress: Progress | None) -> Iterator[_Item]:
    for done, item in enumerate(items, start=1):
        if progress:
            progress(done, total)
        yield item
