"""What a run is asked for, and what it finds."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from benchmarks.contenders import Contender

Item = TypeVar("Item")


@dataclass(frozen=True)
class Settings:
    cases: Sequence[str]
    contenders: Sequence[Contender]
    repeats: int
    seconds: float
    frames: int | None
    backend: str | None
    character: Path
    clip: str
    avatar: Path
    town: Path
    baseline: Path | None
    output: Path

    def picture(self, case: str, contender: str) -> Path:
        return self.output / f"{case}-{contender}.png".replace(" ", "-")

    def turns(self, items: Sequence[Item]) -> Iterator[Item]:
        """Every item once per repeat, with a different one going first each time."""
        for repeat in range(self.repeats):
            for index in range(len(items)):
                yield items[(repeat + index) % len(items)]


@dataclass
class Result:
    case: str
    contender: str
    milliseconds: list[float] = field(default_factory=list)
    """One per repeat: per frame, or for the whole process."""
    frames: int | None = None
    """Per repeat. None for a whole process."""
    adapter: str = ""
    not_run: str = ""
    faults: list[str] = field(default_factory=list)

    @property
    def median(self) -> float | None:
        """None unless it ran and its picture passed."""
        sound = self.milliseconds and not self.faults
        return statistics.median(self.milliseconds) if sound else None

    @property
    def spread(self) -> float | None:
        """Half the range of the repeats, as a share of their median."""
        if self.median is None:
            return None
        return (max(self.milliseconds) - min(self.milliseconds)) / 2 / self.median
