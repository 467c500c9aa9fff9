"""Frame times."""


def loop_times(seconds: float, count: int, include_end: bool = False) -> list[float]:
    """Evenly spaced times. The end repeats the start of a loop, so by default it is left out."""
    steps = max(count - include_end, 1)
    return [seconds * index / steps for index in range(count)]


def ticks_of(index: int, ticks_per_frame: float) -> int:
    """A frame's length in whole ticks, rounded so that the errors never add up."""
    return round((index + 1) * ticks_per_frame) - round(index * ticks_per_frame)
