"""Notices: warnings that input was repaired or left out."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from wgsl.support.errors import WgtoonWarning

NoticeFilters: TypeAlias = tuple[tuple[str, re.Pattern[str] | None], ...]
"""The action and the message pattern of each warning filter that applies to notices."""

_collector: ContextVar[tuple[list[str], NoticeFilters] | None] = ContextVar("notes", default=None)


def notify(text: str, stacklevel: int = 2) -> None:
    """Issues a `WgtoonWarning`, unless a `collecting_notices` block takes it."""
    warning = WgtoonWarning(text)
    if (collector := _collector.get()) is None:
        warnings.warn(warning, stacklevel=stacklevel + 1)
        return
    notes, filters = collector
    actions = (action for action, pattern in filters if not pattern or pattern.match(str(warning)))
    if next(actions, None) == "error":
        raise warning
    notes.append(str(warning))


def notice_filters() -> NoticeFilters:
    """This process's filters, in a form that can be sent to another."""
    return tuple(
        (action, pattern)
        for action, pattern, category, module, _ in warnings.filters
        if issubclass(WgtoonWarning, category) and (action == "error" or not module)
    )


@contextmanager
def collecting_notices(filters: NoticeFilters = ()) -> Iterator[list[str]]:
    """Gathers the block's notices, and raises those that the filters make errors.

    Unlike `warnings.catch_warnings`, it is safe when jobs run on several threads.
    """
    notes: list[str] = []
    token = _collector.set((notes, filters))
    try:
        yield notes
    finally:
        _collector.reset(token)
