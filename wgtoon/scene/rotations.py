"""Rotations as 3x3 matrices and as x, y, z, w quaternions. Any leading axes are kept."""

import numpy as np
from numpy.typing import ArrayLike

from wgtoon.core.arrays import Floats, dot, lengths, normalized

X, Y, Z = np.eye(3)
# The nine entries of a quaternion's matrix, as sums of the products of its components.
_FROM_PRODUCTS = np.zeros((4, 4, 3, 3))
for _i in range(3):
    _j, _k = (_i + 1) % 3, (_i + 2) % 3
    _FROM_PRODUCTS[[3, _i, _j, _k], [3, _i, _j, _k], _i, _i] = 1, 1, -1, -1
    _FROM_PRODUCTS[_i, _j, [_i, _j], [_j, _i]] = 2
    _FROM_PRODUCTS[_k, 3, [_i, _j], [_j, _i]] = -2, 2


def as_matrices(quaternions: Floats) -> Floats:
    """They need not have unit length. Zero gives no rotation."""
    unit = normalized(quaternions)
    products = (unit[..., :, None] * unit[..., None, :]).reshape(*unit.shape[:-1], 16)
    products[..., 15] += ~unit.any(axis=-1)
    matrices: Floats = products @ _FROM_PRODUCTS.reshape(16, 9)
    return matrices.reshape(*unit.shape[:-1], 3, 3)


def as_quaternions(matrices: Floats) -> Floats:
    # Each row of this table is a multiple of the quaternion. The longest is the most precise.
    table = np.einsum("abij,...ij->...ab", _FROM_PRODUCTS, matrices)
    table = (table + table.swapaxes(-1, -2)) / 2 + np.eye(4)
    longest = np.einsum("...ii->...i", table).argmax(axis=-1)
    return normalized(np.take_along_axis(table, longest[..., None, None], axis=-2)[..., 0, :])


def scales_of(matrices: Floats) -> Floats:
    """Along each axis of a 3x3 or 4x4 matrix. All three are negative if it mirrors."""
    linear = matrices[..., :3, :3]
    signs = np.where(np.linalg.det(linear) < 0, -1.0, 1.0)
    return lengths(linear.swapaxes(-1, -2)) * signs[..., None]


def rotations_of(matrices: Floats) -> Floats:
    """The rotation in a 3x3 or 4x4 matrix, without its scale."""
    scales = scales_of(matrices)
    return matrices[..., :3, :3] / np.where(scales == 0, 1, scales)[..., None, :]


def about(axis: ArrayLike, degrees: ArrayLike) -> Floats:
    """Anticlockwise, seen from the end of a unit axis."""
    half = np.radians(np.asarray(degrees, np.float64))[..., None] / 2
    return as_matrices(np.concatenate([np.sin(half) * np.asarray(axis), np.cos(half)], axis=-1))


def between(start: Floats, end: Floats) -> Floats:
    """The smallest rotation that turns one direction into another."""
    start, end = np.broadcast_arrays(normalized(start), normalized(end))
    axes, cosines = cross(start, end), dot(start, end)[..., None]
    if (opposite := cosines < -1 + 1e-12).any():
        # Any axis at right angles will do.
        axes = np.where(opposite, cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)]), axes)
    return as_matrices(np.concatenate([axes, 1 + cosines], axis=-1))


def slerp(first: Floats, second: Floats, share: Floats | float) -> Floats:
    """Between quaternions, the short way round. `share` broadcasts against them."""
    cosine = dot(first, second)[..., None]
    # The lower bound on the angle avoids 0 / 0 when the two rotations are equal.
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    nearer = np.where(cosine < 0, -second, second)
    blended: Floats = np.sin((1 - share) * angle) * first + np.sin(share * angle) * nearer
    return blended / np.sin(angle)


def turned(rotations: Floats, vectors: Floats) -> Floats:
    """Each vector under its own 3x3 matrix."""
    moved: Floats = (rotations @ vectors[..., None])[..., 0]
    return moved


def transposed(rotations: Floats) -> Floats:
    return rotations.swapaxes(-1, -2)


def cross(first: Floats, second: Floats) -> Floats:
    """Several times as quick as NumPy's on a few vectors."""
    one, two = [1, 2, 0], [2, 0, 1]
    return first[..., one] * second[..., two] - first[..., two] * second[..., one]


def inverted(matrices: Floats) -> Floats:
    """A node may be scaled to nothing, and only then is the slower pseudo-inverse needed."""
    try:
        return np.linalg.inv(matrices)
    except np.linalg.LinAlgError:
        return np.linalg.pinv(matrices)
