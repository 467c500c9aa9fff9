"""The characters of a scene: which meshes each has, and which node carries its head."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, dot
from wgtoon.scene.anatomy.head import Head, head_of
from wgtoon.scene.anatomy.roles import Role, hinted_role
from wgtoon.scene.anatomy.triangles import HeadMesh
from wgtoon.scene.humanoid.recognition import find_humanoid
from wgtoon.scene.layout import Layout, Placed
from wgtoon.scene.node import Node
from wgtoon.scene.pose import Pose
from wgtoon.scene.rigs.model import Model, strongest_joints
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.tree import inherited

_ON_HEAD = (Role.FACE, Role.EYE, Role.BROW, Role.HAIR)
_KEPT_PER_MODEL = 8


class Character(NamedTuple):
    rows: Sequence[int]
    """Of the layout, in the order of `head.meshes`."""
    head: Head
    node: int
    """The index of the node that carries the head."""
    matrix: Floats
    """From the head's unit sphere to that node's space."""
    carried: Sequence[int]
    """That node, and those below it."""
    props: Sequence[int]
    """The rows of other models that the head carries, such as a hat."""


class _Anchor(NamedTuple):
    node: int
    frame: Floats
    """From the head's frame to the node's space."""
    bones: Container[str] = ()

    @property
    def is_bone(self) -> bool:
        return "head" in self.bones


class _Group:
    """The meshes that may be one character."""

    def __init__(
        self,
        model: Model | None,
        rows: list[int],
        pose: Pose,
        given: Mapping[tuple[int, int], Role],
    ) -> None:
        self.model, self.rows, self._pose = model, rows, pose
        self.placed = [pose.layout.placed[row] for row in rows]
        self.given = [
            tuple(given.get((row, at), Role.UNKNOWN) for at in range(len(each.mesh.parts)))
            for row, each in zip(rows, self.placed, strict=True)
        ]

    @cached_property
    def hints(self) -> list[tuple[Role, ...]]:
        return [
            tuple(hinted_role((part.paint.name, mesh.name, node.name)) for part in mesh.parts)
            for node, mesh, *_ in self.placed
        ]

    def rest(self, index: int) -> Floats:
        """A node's matrix at rest, in a space that all of the group's share."""
        if self.model is None:
            matrix: Floats = self._pose.world[index]
        else:
            matrix = self.model.rig.skeleton.rest_world[self.model.rows_of(np.array([index]))[0]]
        return matrix


_known: WeakKeyDictionary[Skeleton, dict[object, Head | None]] = WeakKeyDictionary()


def find_characters(
    pose: Pose, given: Mapping[tuple[int, int], Role], shells_of: Callable[[int], Integers]
) -> Iterator[Character]:
    """`given` has the rows and parts that are asked about, each with the role that its look names.

    A model from a file is measured in the file's own pose, so no clip changes what is found.
    """
    layout, asked = pose.layout, {row for row, _ in given}
    anchored = []
    for model, rows in _groups(layout):
        if not asked.isdisjoint(rows):
            group = _Group(model, rows, pose, given)
            if anchor := _bone_anchor(model) or _named_anchor(group):
                anchored.append((group, anchor))
    if not anchored:
        return
    labels = np.full(len(layout.nodes), -1)
    nodes = [anchor.node for _, anchor in anchored]
    labels[nodes] = nodes
    carriers = inherited(labels, layout.climbs)
    carried, worn = _places_by_value(carriers), _places_by_value(carriers[layout.node_indices])
    for group, anchor in anchored:
        if head := _head(group, anchor, carriers, shells_of):
            props = sorted(set(worn[anchor.node]) - set(group.rows)) if anchor.is_bone else []
            matrix = anchor.frame @ head.matrix
            yield Character(group.rows, head, anchor.node, matrix, carried[anchor.node], props)


def _head(
    group: _Group, anchor: _Anchor, carriers: Integers, shells_of: Callable[[int], Integers]
) -> Head | None:
    """Copies of a model share one. `carriers` has the anchor that each node is at or below."""
    known: dict[object, Head | None] = {}
    key = None
    if group.model:
        root = group.model.root.index
        known = _known.setdefault(group.model.rig.skeleton, {})
        meshes = tuple((ref(each.mesh), each.node.index - root) for each in group.placed)
        key = (meshes, *group.given, anchor.node - root)
    if key not in known:
        if len(known) == _KEPT_PER_MODEL:
            known.clear()
        below = carriers == anchor.node
        parts = zip(group.rows, group.placed, group.hints, group.given, strict=True)
        known[key] = head_of(
            [
                HeadMesh(
                    each.mesh,
                    _matrix(each, anchor, below, group.rest),
                    _weights(each, anchor, below, hints, told),
                    shells_of(row),
                    hints,
                    told,
                )
                for row, each, hints, told in parts
            ],
            anchor.bones,
        )
    return known[key]


def _places_by_value(values: Integers) -> defaultdict[int, list[int]]:
    places = defaultdict(list)
    for at in np.flatnonzero(values >= 0).tolist():
        places[int(values[at])].append(at)
    return places


def _groups(layout: Layout) -> Iterator[tuple[Model | None, list[int]]]:
    """Each model's rows, and then those that were added as bare meshes."""
    loose = set(range(len(layout.placed)))
    for model in layout.models:
        loose.difference_update(rows := layout.rows_in(model))
        yield model, rows
    yield None, sorted(loose)


def _bone_anchor(model: Model | None) -> _Anchor | None:
    if model and (humanoid := find_humanoid(model)) and (node := model.node(humanoid.rows["head"])):
        return _Anchor(node.index, humanoid.frames["head"], humanoid.rows)
    return None


def _named_anchor(group: _Group) -> _Anchor | None:
    """With no rig, a face is taken to look along +z. "Face" alone may be a clock's or a solid's."""
    roles = group.given
    if not any(Role.FACE in each for each in roles):
        roles = group.hints
        if {Role.EYE, Role.BROW, Role.HAIR}.isdisjoint(role for each in roles for role in each):
            return None
    for (node, mesh, *_), own in zip(group.placed, roles, strict=True):
        if Role.FACE in own:
            first, count, _ = mesh.parts[own.index(Role.FACE)]
            index = node.index
            if node.skin:
                joints = strongest_joints(node)[mesh.faces[first : first + count]]
                index += int(node.skin.joints[np.bincount(joints.ravel(), minlength=1).argmax()])
            frame = np.eye(4)
            frame[:3, :3] = np.linalg.pinv(group.rest(index)[:3, :3])
            return _Anchor(index, frame)
    return None


def _matrix(placed: Placed, anchor: _Anchor, below: Flags, rest: Callable[[int], Floats]) -> Floats:
    """From a mesh's positions to the head's frame. A skin goes by its top joint on the head."""
    node: Node = placed.node
    if node.skin:
        joints = node.skin.joints + node.index
        at = int(np.argmin(joints + len(below) * ~below[joints]))
        own = rest(int(joints[at])) @ node.skin.inverse_binds[at]
    else:
        own = rest(node.index).copy()
        own[:3, 3] += own[:3, :3] @ placed.mesh.geometry.origin
    matrix: Floats = np.linalg.pinv(rest(anchor.node) @ anchor.frame) @ own
    return matrix


def _weights(
    placed: Placed, anchor: _Anchor, below: Flags, hints: Sequence[Role], told: Sequence[Role]
) -> Floats:
    node, mesh = placed[:2]
    geometry = mesh.geometry
    weights = np.full(len(geometry.positions), float(below[node.index] and anchor.is_bone))
    if node.skin and anchor.is_bone:
        assert geometry.joints is not None
        assert geometry.weights is not None
        carried = below[node.skin.joints + node.index].astype(np.float32)
        weights = dot(geometry.weights, carried[geometry.joints.astype(np.intp)])
    for (first, count, _), hint, role in zip(mesh.parts, hints, told, strict=True):
        if role in _ON_HEAD or (hint and not anchor.is_bone):
            weights[mesh.faces[first : first + count]] = 1
    return weights
