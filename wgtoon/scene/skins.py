"""The joints of all skinned meshes in shared arrays, so that a crowd is posed in one step."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgtoon.scene.node import Node


class Skins:
    """The skins of the given nodes, which are keyed by their rows in the layout."""

    def __init__(self, nodes: Mapping[int, Node]) -> None:
        skins = {row: node.skin for row, node in nodes.items() if node.skin}
        self.rows = np.array(list(skins), np.intp)
        ends = list(accumulate((len(skin.joints) for skin in skins.values()), initial=0))
        self.first_joints = np.array(ends[:-1], np.intp)
        self.spans = dict(zip(skins, starmap(slice, pairwise(ends)), strict=True))
        self.joint_nodes = _joined([skin.joints + nodes[row].index for row, skin in skins.items()])
        self.inverse_binds = _joined([skin.inverse_binds for skin in skins.values()], 4, 4)

        # Each joint has a bounding sphere round the vertices that it moves.
        spheres = [mesh.geometry.joint_spheres for row in skins if (mesh := nodes[row].mesh)]
        used, centers, radii = ([each[at] for each in spheres] for at in range(3))
        counts = np.array([len(each) for each in used], np.intp)
        self.first_spheres = np.cumsum(counts) - counts
        self.owners = np.repeat(np.arange(len(skins)), counts)
        self.sphere_joints = _joined(used) + self.first_joints[self.owners]
        self.centers, self.radii = _joined(centers, 3), _joined(radii)


def _joined(arrays: Sequence[Any], *row_shape: int) -> NDArray[Any]:
    return np.concatenate([np.empty((0, *row_shape), np.intp), *arrays])
