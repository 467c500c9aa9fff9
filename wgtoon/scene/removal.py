"""Closes the gaps that removed nodes leave in a scene's list."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.node import Node, Skin
from wgtoon.scene.tree import NO_PARENT


def compacted(nodes: Sequence[Node], transforms: Floats) -> tuple[list[Node], Floats]:
    """The remaining nodes and their transforms. The nodes are renumbered in place."""
    kept = np.array([not node.removed for node in nodes], bool)
    # The extra entry is the one that NO_PARENT, which is -1, looks up.
    new_indices = np.append(np.where(kept, np.cumsum(kept) - 1, -1), NO_PARENT)
    numbers, remaining = new_indices.tolist(), [node for node in nodes if not node.removed]
    # Skins are rebuilt first, while every node still has its old number.
    for node in remaining:
        if node.skin:
            node.assign(skin=_renumbered_skin(node, nodes, transforms, new_indices))
    for node in remaining:
        index = numbers[node.index]
        if node.rig:
            old = node.rig.offsets
            new = new_indices[old + node.index]
            offsets = np.where((old >= 0) & (new >= 0), new - index, -1)
            node.assign(rig=replace(node.rig, offsets=offsets))
        if index != node.index:
            node.assign(index=index, parent=numbers[node.parent])
    return remaining, transforms[: len(nodes)][kept]


def _renumbered_skin(
    node: Node, nodes: Sequence[Node], transforms: Floats, new_indices: Integers
) -> Skin:
    """A removed joint's vertices keep their rest pose and follow the nearest node above it."""
    assert node.skin
    joints, binds = node.skin.joints + node.index, node.skin.inverse_binds
    if len(lost := np.flatnonzero(new_indices[joints] < 0)):
        binds = binds.copy()
    for at in lost.tolist():
        joint = joints[at]
        while joint != NO_PARENT and nodes[joint].removed:
            binds[at], joint = transforms[joint] @ binds[at], nodes[joint].parent
        joints[at] = node.index if joint == NO_PARENT else joint
    return Skin(new_indices[joints] - new_indices[node.index], binds)
