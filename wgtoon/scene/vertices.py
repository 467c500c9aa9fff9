"""Checks, compacts and joins the arrays that a mesh is made from."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.params.values import LARGEST_NUMBER
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats, Integers, lengths, normalized
from wgtoon.scene.groups import batches, renumber
from wgtoon.scene.origin import NO_ORIGIN, origin_near

Attributes: TypeAlias = dict[str, NDArray[Any]]
"""Arrays with a row per vertex, named as the fields of `Geometry`."""


def join_arrays(
    pieces: Sequence[tuple[Integers, Attributes]],
) -> tuple[Integers, Attributes, Floats]:
    """New 32-bit faces and attributes that hold all the pieces, and the origin of the positions."""
    faces = np.empty((sum(len(each) for each, _ in pieces), 3), np.uint32)
    tables, starts, at = [], [0], 0
    for own_faces, attributes in pieces:
        check_counts(own_faces, attributes)
        rows = faces[at : (at := at + len(own_faces))]
        rows[:] = own_faces
        used = renumber(rows, len(attributes["positions"]))
        tables.append(attributes if used.all() else taken(attributes, np.flatnonzero(used)))
        rows += starts[-1]
        starts.append(starts[-1] + len(tables[-1]["positions"]))
        for name, array in tables[-1].items():
            if array.size and not max(float(array.max()), -float(array.min())) <= LARGEST_NUMBER:
                raise InvalidValueError(f"The mesh's {name} hold NaN, infinite or enormous values.")

    names = dict.fromkeys(name for each in tables for name in each)
    # Joints lead straight to the world, so a skinned mesh has no matrix to hold an origin.
    origin = NO_ORIGIN if "joints" in names else origin_near([each["positions"] for each in tables])
    joined: Attributes = {}
    for name in names:
        shapes = [each[name].shape[1:] for each in tables if name in each]
        shape = (4,) if name == "colors" else max(shapes)
        joined[name] = np.full((starts[-1], *shape), name == "colors", np.float32)
        for start, each in zip(starts, tables, strict=False):
            if name in each:
                array = each[name]
                rows = joined[name][start : start + len(array), : array.shape[1]]
                if name == "positions" and origin.any():
                    np.subtract(array, origin, out=rows)
                else:
                    rows[:] = array
    if (normals := joined.get("normals")) is not None:
        for batch in batches(len(normals)):
            # Scaling a unit normal again would change its last bits each time it is saved and read.
            given = normals[batch]
            np.copyto(given, normalized(given), where=np.abs(lengths(given) - 1)[:, None] > 1e-6)
    return faces, joined, origin


def check_counts(faces: Integers, attributes: Attributes) -> None:
    count = len(attributes["positions"])
    for name, array in attributes.items():
        if len(array) != count:
            raise InvalidValueError(f"The mesh has {count} positions but {len(array)} {name}.")
    if faces.size and not 0 <= faces.min() <= faces.max() < count:
        wrong = faces.min() if faces.min() < 0 else faces.max()
        raise InvalidValueError(f"A face uses vertex {wrong}, but there are only {count}.")


def taken(attributes: Attributes, vertices: Integers) -> Attributes:
    return {name: array.take(vertices, axis=0) for name, array in attributes.items()}


def finite_or_zero(values: Floats) -> Floats:
    return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=0, neginf=0)
