"""Shells: the connected pieces of a mesh, and the traits that decide how each is inked."""

from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, lengths, sum_by
from wgtoon.scene.groups import connected
from wgtoon.scene.topology import NO_TWIN, next_half_edge

# The share of its area that a card still shows from the front. A hemisphere shows a half.
CARD_FLATNESS = 0.6


class Shells(NamedTuple):
    of_vertices: Integers
    """The shell of each vertex. The other arrays have a row for each shell."""
    areas: Floats
    girths: Floats
    """Area over length: small for a speck, a strand or a rope, however long."""
    cards: Flags
    """Open and nearly flat, like a leaf, a lash or a decal."""


def find_shells(positions: Floats, faces: Integers, twins: Integers, spans: Floats) -> Shells:
    """`spans` are the faces' cross products."""
    labels, count = _connected(len(positions), faces, twins)
    of_faces = labels[faces[:, 0]]
    areas = np.bincount(of_faces, lengths(spans), count) / 2
    low, high = np.full((3, count), np.inf, np.float32), np.full((3, count), -np.inf, np.float32)
    for least, most, column in zip(low, high, positions.T, strict=True):
        np.minimum.at(least, labels, column)
        np.maximum.at(most, labels, column)
    girths = areas / np.maximum(lengths((high - low).T.astype(np.float64)), 1e-30)
    cards = lengths(sum_by(of_faces, spans, count)) / 2 > CARD_FLATNESS * areas
    return Shells(labels, areas, girths, cards)


def _connected(vertex_count: int, faces: Integers, twins: Integers) -> tuple[Integers, int]:
    """Numbers the groups of vertices that faces and twin edges join."""
    corners = faces.ravel().view(np.int32)
    paired = np.flatnonzero(twins != NO_TWIN)
    across = corners[next_half_edge(twins[paired])]
    split = corners[paired] != across
    first = np.concatenate([corners[0::3], corners[0::3], corners[paired[split]]])
    second = np.concatenate([corners[1::3], corners[2::3], across[split]])
    roots = connected(vertex_count, first, second)
    is_root = roots == np.arange(vertex_count)
    return (np.cumsum(is_root, dtype=np.int32) - 1)[roots], int(is_root.sum())
