"""Nodes that turn with others, as VRMC_node_constraint defines."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple

import numpy as np

from wgsl.params.values import Vector
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.clips import TRS_COLUMNS
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import (
    as_matrices,
    as_quaternions,
    between,
    rotations_of,
    scales_of,
    slerp,
    transposed,
    turned,
)
from wgtoon.scene.tree import inherited

_NO_TURN = np.array([0.0, 0, 0, 1])


class Constraint(NamedTuple):
    kind: Literal["roll", "aim", "rotation"]
    row: int
    source: int
    axis: Vector
    weight: float


class Batch(NamedTuple):
    """Constraints of one kind that do not depend on each other."""

    kind: str
    rows: Integers
    sources: Integers
    axes: Floats
    weights: Floats


def in_batches(constraints: Iterable[Constraint], skeleton: Skeleton) -> tuple[Batch, ...]:
    """In the order in which to apply them."""
    by_row = {each.row: each for each in constraints}
    if not by_row:
        return ()
    labels = np.full(len(skeleton.parents), -1)
    labels[list(by_row)] = list(by_row)
    nearest, parents = inherited(labels, skeleton.climbs).tolist(), skeleton.parents.tolist()
    # A number stands for a constraint; a tuple for that one and all those above it.
    needs: dict[object, list[object]] = {(-1,): []}
    for row, each in by_row.items():
        above = (nearest[parents[row]],)
        needs[(row,)] = [row, above]
        if each.kind == "aim":
            needs[row] = [above, (nearest[parents[each.source]],)]
        else:
            needs[row] = [each.source] if each.source in by_row else []
    depths: dict[object, int] = {}
    try:
        for key in TopologicalSorter(needs).static_order():
            depths[key] = max((depths[each] for each in needs[key]), default=0) + (key in by_row)
    except CycleError:
        raise InvalidValueError("Its node constraints depend on each other in a circle.") from None
    groups: dict[tuple[int, str], list[Constraint]] = defaultdict(list)
    for row, each in by_row.items():
        groups[depths[row], each.kind].append(each)
    return tuple(
        Batch(kind, *map(np.array, list(zip(*group, strict=True))[1:]))
        for (_, kind), group in sorted(groups.items())
    )


def constrain(batches: Iterable[Batch], skeleton: Skeleton, local: Floats) -> None:
    """Changes (..., rows, 4, 4) local matrices in place."""
    rest_rotations = skeleton.rest[:, TRS_COLUMNS["rotation"]]
    for kind, rows, sources, axes, weights in batches:
        rest = as_matrices(rest_rotations[rows])
        if kind == "aim":
            world = skeleton.world(local)
            frames = rotations_of(world[..., skeleton.parents[rows], :, :]) @ rest
            towards = (world[..., sources, :, :] - world[..., rows, :, :])[..., :3, 3]
            turns = between(axes, turned(transposed(frames), towards))
        else:
            now = rotations_of(local[..., sources, :, :])
            undo = transposed(as_matrices(rest_rotations[sources]))
            if kind == "rotation":
                turns = undo @ now
            else:
                turns = transposed(rest) @ now @ undo @ rest
                turns = transposed(between(axes, turned(turns, axes))) @ turns
        turns = as_matrices(slerp(_NO_TURN, as_quaternions(turns), weights[:, None]))
        local[..., rows, :3, :3] = rest @ turns * scales_of(local[..., rows, :, :])[..., None, :]
