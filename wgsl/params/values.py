"""Checks for the plain numbers and vectors that users pass in."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias, cast

from wgsl.support.errors import InvalidValueError

Vector: TypeAlias = tuple[float, float, float]
VectorLike: TypeAlias = Iterable[float]

# The square of anything larger overflows a 32-bit float.
LARGEST_NUMBER = 1e18


def as_number(
    value: object, name: str, minimum: float = -LARGEST_NUMBER, maximum: float = LARGEST_NUMBER
) -> float:
    if (type(value) is float or type(value) is int) and minimum < value < maximum:
        return float(value)  # This shortcut keeps making a camera for each frame quick.
    if not isinstance(value, float) and getattr(value, "ndim", None) == 0:
        value = cast(Any, value).item()  # A NumPy scalar, or an array that holds one.
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise InvalidValueError(f"{name} must be a number, not {reprlib.repr(value)}.")
    if value != value or value in (math.inf, -math.inf):
        raise InvalidValueError(f"{name} must be a finite number, not {value}.")
    if value < minimum:
        raise InvalidValueError(f"{name} must be at least {minimum:g}, not {value}.")
    if not value <= maximum:
        raise InvalidValueError(f"{name} must be at most {maximum:g}, not {value}.")
    return float(value)


def as_positive(value: object, name: str) -> float:
    number = as_number(value, name)
    if number <= 0:
        raise InvalidValueError(f"{name} must be more than 0, not {value}.")
    return number


def as_count(value: object, name: str, minimum: int = 0, maximum: int = 2**32 - 1) -> int:
    number = as_number(value, name, minimum, maximum)
    if not number.is_integer():
        raise InvalidValueError(f"{name} must be a whole number, not {value}.")
    return int(number)


def items_of(value: object) -> list[object]:
    """The items of a list, tuple or array, and none for anything else."""
    if isinstance(value, (str, bytes, Mapping)) or getattr(value, "ndim", 1) != 1:
        return []
    return list(value) if isinstance(value, Iterable) else []


def as_vector(value: object, name: str) -> Vector:
    items = value if type(value) is tuple else items_of(value)
    if len(items) != 3:
        raise InvalidValueError(f"{name} must be three numbers, not {reprlib.repr(value)}.")
    return as_number(items[0], name), as_number(items[1], name), as_number(items[2], name)
