"""Multiplies transforms down a tree that is stored as each node's parent, parents first."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers

NO_PARENT = -1

Climbs: TypeAlias = Sequence[tuple[Integers, Integers]]
"""Steps of pointer jumping. Each pairs nodes with an ancestor twice as far up as the one before."""


def climbs_of(parents: Integers) -> Climbs:
    above, climbs = parents.copy(), []
    while len(pending := np.flatnonzero(above != NO_PARENT)):
        climbs.append((pending, ancestors := above[pending]))
        above[pending] = above[ancestors]
    return climbs


def to_world(matrices: Floats, climbs: Climbs) -> Floats:
    """Turns (..., nodes, 4, 4) local matrices into world matrices, in place."""
    for nodes, ancestors in climbs:
        matrices[..., nodes, :, :] = matrices[..., ancestors, :, :] @ matrices[..., nodes, :, :]
    return matrices


def inherited(labels: Integers, climbs: Climbs) -> Integers:
    """Gives each node whose label is negative that of the nearest labelled node above it."""
    labels = labels.copy()
    for nodes, ancestors in climbs:
        labels[nodes] = np.where(labels[nodes] < 0, labels[ancestors], labels[nodes])
    return labels


def with_ancestors(chosen: Flags, climbs: Climbs) -> Flags:
    chosen = chosen.copy()
    for nodes, ancestors in climbs:
        chosen[ancestors[chosen[nodes]]] = True
    return chosen


def lineage(parents: Sequence[int] | Integers, node: int) -> Iterator[int]:
    """The node, and then each one above it."""
    while node != NO_PARENT:
        yield node
        node = int(parents[node])
