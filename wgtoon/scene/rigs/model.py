"""One loaded model among a scene's nodes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.node import Node
from wgtoon.scene.rigs.rig import Rig


class Model(NamedTuple):
    root: Node
    nodes: Sequence[Node]
    """All of the scene's."""

    @property
    def rig(self) -> Rig:
        assert self.root.rig
        return self.root.rig

    def node(self, row: int) -> Node | None:
        """None if it has been removed."""
        offset = int(self.rig.offsets[row])
        return self.nodes[self.root.index + offset] if offset >= 0 else None

    def present(self) -> tuple[Integers, Integers]:
        """The rows that have not been removed, and their nodes' indices."""
        rows = np.flatnonzero(self.rig.offsets >= 0)
        return rows, self.rig.offsets[rows] + self.root.index

    def rows_of(self, indices: Integers) -> Integers:
        """The row of each of these nodes, or -1 if it is not one of the model's."""
        rows, own = self.present()
        places = np.minimum(np.searchsorted(own, indices), len(own) - 1)
        return np.where(own[places] == indices, rows[places], -1)

    def with_meshes(self) -> Iterator[tuple[int, Node]]:
        for row, index in zip(*(each.tolist() for each in self.present()), strict=True):
            if self.nodes[index].mesh:
                yield row, self.nodes[index]

    def local(self, transforms: Floats) -> Floats:
        """Each row's matrix, out of the scene's. A removed row keeps its rest pose."""
        rows, indices = self.present()
        local = self.rig.skeleton.matrices.copy()
        local[rows] = transforms[indices]
        return local


def strongest_joints(node: Node) -> Integers:
    """For each vertex of a skinned node, the place in its skin of the joint that moves it most."""
    assert node.mesh
    joints, weights = node.mesh.geometry.joints, node.mesh.geometry.weights
    assert joints is not None
    assert weights is not None
    return np.asarray(joints[np.arange(len(joints)), weights.argmax(axis=1)], np.intp)
