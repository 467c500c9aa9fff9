"""Undo and redo over immutable values."""

from collections import deque
from collections.abc import Callable
from itertools import groupby
from typing import Generic, TypeVar

_MOST_STEPS = 500
_Value = TypeVar("_Value")


class History(Generic[_Value]):
    """Changes merge into one step until `commit`, so that a whole drag is undone at once."""

    def __init__(self, value: _Value) -> None:
        self.value = self._committed = value
        self._past: deque[_Value] = deque(maxlen=_MOST_STEPS)
        self._future: list[_Value] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self.value != self._committed

    @property
    def can_redo(self) -> bool:
        return bool(self._future) and self.value == self._committed

    def commit(self) -> None:
        if self.value != self._committed:
            self._past.append(self._committed)
            self._future.clear()
        self._committed = self.value

    def undo(self) -> None:
        self.commit()
        if self._past:
            self._future.append(self.value)
            self.value = self._committed = self._past.pop()

    def redo(self) -> None:
        self.commit()
        if self._future:
            self._past.append(self.value)
            self.value = self._committed = self._future.pop()

    def rewrite(self, change: Callable[[_Value], _Value]) -> None:
        """Changes every step, past and future. Steps that become alike are merged."""
        self.commit()
        self.value = self._committed = change(self.value)
        for steps in (self._past, self._future):
            distinct = [step for step, _ in groupby([*map(change, steps), self.value])]
            steps.clear()
            steps.extend(distinct[:-1])
