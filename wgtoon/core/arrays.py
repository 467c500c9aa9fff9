"""Array types and the small array operations that several modules share."""

from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import srgb_to_linear
from wgsl.support.errors import InvalidValueError

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Image: TypeAlias = NDArray[np.uint8]
"""(height, width, 4): sRGB, straight alpha, top row first."""

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", first, second)
    return products


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def normalized(vectors: Floats) -> Floats:
    """Unit vectors along the last axis. Zero stays zero."""
    return vectors / np.maximum(lengths(vectors), np.finfo(vectors.dtype).tiny)[..., None]


def sum_by(labels: Integers, vectors: Floats, count: int) -> Floats:
    """The sum of the vectors that carry each label."""
    return np.stack([np.bincount(labels, column, count) for column in vectors.T], axis=1)


def box_of(points: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest corner. Column by column is many times faster than `axis=0`."""
    columns = points.T
    return (
        np.array([column.min() for column in columns], np.float64),
        np.array([column.max() for column in columns], np.float64),
    )


def transformed(matrices: Floats, points: Floats) -> Floats:
    """The same points under each matrix: (..., 4, 4) and (n, 3) give (..., n, 3)."""
    return points @ matrices[..., :3, :3].swapaxes(-1, -2) + matrices[..., None, :3, 3]


def linear_rgba(srgb: NDArray[Any]) -> Floats:
    """Rows of three or four sRGB channels, as bytes or as floats in 0..1, in linear light."""
    values = srgb / 255 if srgb.dtype == np.uint8 else srgb
    rgba = np.ones((len(values), 4), np.float32)
    rgba[:, :3] = np.interp(values[:, :3], *_srgb_curve())
    rgba[:, 3 : values.shape[1]] = values[:, 3:]
    return rgba


@cache
def _srgb_curve() -> tuple[Floats, Floats]:
    levels = np.linspace(0, 1, 255 * 16 + 1)
    return levels, np.array([srgb_to_linear(each) for each in levels.tolist()])


def as_table(value: object, name: str, widths: tuple[int, ...]) -> NDArray[Any]:
    """Checks that a user's value is rows of finite numbers, of one of these widths."""
    wanted = " or ".join(f"(n, {width})" for width in widths)
    try:
        table = np.asarray(value)
    except ValueError:
        raise InvalidValueError(f"{name} must have the shape {wanted}; its rows differ.") from None
    if table.size == 0:
        return np.zeros((0, widths[0]), np.int64)
    if table.dtype.kind not in "iuf":
        raise InvalidValueError(f"{name} must be numbers in the shape {wanted}.")
    if table.ndim != 2 or table.shape[1] not in widths:
        raise InvalidValueError(f"{name} must have the shape {wanted}, not {table.shape}.")
    if not np.isfinite(table).all():
        row = int(np.argmin(np.isfinite(table).all(axis=1)))
        raise InvalidValueError(f"{name} must be finite, but row {row} is {table[row].tolist()}.")
    return table
