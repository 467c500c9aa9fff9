"""The visible meshes of a scene, with what each inherits from the nodes above it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Integers
from wgtoon.looks.look import Look
from wgtoon.scene.extent import extent_of
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.node import NO_PARENT, Node
from wgtoon.scene.skins import Skins


class Placed(NamedTuple):
    node: Node
    mesh: Mesh
    look: Look | None
    casts_shadows: bool
    """As its node or one above it says. If none does, only a sky dome does not."""


class Playing(NamedTuple):
    root: int
    clip: str
    time: float


class Layout:
    """A scene's structure at one version. `nodes[node.index]` is always that node."""

    def __init__(self, nodes: Sequence[Node], version: int) -> None:
        self.version = version
        self.nodes = tuple(nodes)
        self.climbs = list(_climbs(np.array([node.parent for node in nodes], np.int64)))
        self.rigged = [node for node in nodes if node.rig]
        self.placed: list[Placed] = []

        inherited: dict[int, tuple[bool, Look | None, bool | None]]
        inherited = {NO_PARENT: (True, None, None)}
        self._told_to_cast: set[int] = set()
        for node in nodes:
            shown, look, casts = inherited[node.parent]
            casts = casts if node._casts_shadows is None else node._casts_shadows
            shown, look, _ = inherited[node.index] = (
                shown and node._visible,
                node._look or look,
                casts,
            )
            if shown and node.mesh and len(node.mesh.faces):
                if casts:
                    self._told_to_cast.add(len(self.placed))
                self.placed.append(Placed(node, node.mesh, look, casts is not False))
        triangles = sum(len(each.mesh.faces) for each in self.placed)
        limits.enforce(triangles, limits.SCENE_TRIANGLES, "triangles in one scene")

        self.node_indices = np.array([each.node.index for each in self.placed], np.int64)
        self.deforming = [row for row, each in enumerate(self.placed) if each.node.deforms]
        self.skins = Skins({row: self.placed[row].node for row in self.deforming})
        extents = [extent_of(each.mesh.geometry) for each in self.placed]
        self.centers = np.array([each.center for each in extents]).reshape(-1, 3)
        self.radii = np.array([each.radius for each in extents])
        origins = np.array([each.mesh.geometry.origin for each in self.placed]).reshape(-1, 3)
        self.far_rows = np.flatnonzero(origins.any(axis=1))
        self.far_origins = origins[self.far_rows]
        self.casts_shadows = np.array([each.casts_shadows for each in self.placed], bool)
        self.skies: list[int] = []
        self.is_backdrop = np.zeros(len(self.placed), bool)
        """True for a sky dome, and for ground that reaches out to it."""
        self._nodes_measure = any(
            each.look and each.look.measures_occlusion for each in self.placed
        )

    def set_sky(self, skies: list[int], backdrop: list[int]) -> None:
        """Completes a new layout with the rows that `find_sky` gives."""
        self.skies = skies
        self.is_backdrop[backdrop] = True
        for row in set(skies) - self._told_to_cast:
            self.placed[row] = self.placed[row]._replace(casts_shadows=False)
            self.casts_shadows[row] = False

    def detach(self) -> None:
        """Swaps its nodes for copies, so that frames still to be drawn outlive a removal."""
        self.nodes = nodes = tuple(node.copy() for node in self.nodes)
        self.rigged = [nodes[node.index] for node in self.rigged]
        self.placed = [each._replace(node=nodes[each.node.index]) for each in self.placed]

    def measures_occlusion(self, look: Look | None) -> bool:
        return self._nodes_measure or bool(look and look.measures_occlusion)

    def playing(self, clip: str | None, time: float) -> tuple[Playing, ...]:
        """What each model plays: its own clip and time if it has them, else the shot's."""
        playing = []
        for root in self.rigged:
            node, own_clip, own_time = root, root.clip, root.time
            while node.parent != NO_PARENT:
                node = self.nodes[node.parent]
                own_clip = node.clip if own_clip is None else own_clip
                own_time = node.time if own_time is None else own_time
            name = clip if own_clip is None else own_clip
            if name is not None and name in root.clips:
                playing.append(Playing(root.index, name, time if own_time is None else own_time))
        return tuple(playing)


def _climbs(parents: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Steps for multiplying transforms down the tree, by pointer jumping.

    Each step pairs nodes with an ancestor twice as far up as in the step before.
    """
    above = parents.copy()
    while len(pending := np.flatnonzero(above != NO_PARENT)):
        yield pending, (ancestors := above[pending])
        above[pending] = above[ancestors]
