"""Whether vertices that touch at rest stay together when the mesh is skinned or morphed."""

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, lengths
from wgtoon.scene.groups import batches, first_equal
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.vertices import Attributes

_WEIGHT_ROUNDING = 1e-4
# Past these, the two are separate things that only touch, such as closed lips.
_MOST_WEIGHT_APART = 0.3
_MOST_MORPH_APART = 0.1


def motions_of(draft: Draft, vertices: Integers) -> Integers:
    """A number for each of the vertices, equal where they deform alike but for rounding."""
    attributes, rows = draft.attributes, vertices.ravel()
    columns = []
    if "joints" in attributes:
        columns += [attributes["joints"][rows], attributes["weights"][rows] / _WEIGHT_ROUNDING]
    if "morphs" in attributes:
        morphs = attributes["morphs"][rows, :, :3] / np.float64(max(draft.rounding, 1e-30))
        columns.append(morphs.reshape(len(rows), 3 * morphs.shape[1]))
    if not columns:
        return np.zeros(vertices.shape, np.int32)
    return first_equal(np.rint(np.hstack(columns))).reshape(vertices.shape)


def follows_edge(attributes: Attributes, corners: Integers, shares: Floats) -> Flags:
    """Whether a vertex moves much as the point that it touches on an edge does.

    Each row of `corners` holds the edge's ends and then the vertex, a share of the way along.
    """
    follows = np.ones(len(corners), bool)
    for rows in batches(len(corners)):
        chosen, share = corners[rows], shares[rows]
        mix = np.column_stack([1 - share, share, -np.ones_like(share)]).astype(np.float32)
        if "joints" in attributes:
            joints = attributes["joints"][chosen].reshape(len(chosen), -1)
            weights = (attributes["weights"][chosen] * mix[..., None]).reshape(joints.shape)
            apart = np.zeros(len(chosen))
            for joint in joints.T:
                same = joints == joint[:, None]
                apart += np.abs((weights * same).sum(axis=1)) / same.sum(axis=1) / 2
            follows[rows] &= apart <= _MOST_WEIGHT_APART
        if "morphs" in attributes:
            gaps = np.einsum("nc,ncti->nti", mix, attributes["morphs"][chosen, :, :3])
            start, end = attributes["positions"][chosen[:, :2].T]
            follows[rows] &= lengths(gaps).max(axis=1) <= _MOST_MORPH_APART * lengths(end - start)
    return follows
