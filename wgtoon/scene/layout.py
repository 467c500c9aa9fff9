"""The visible meshes of a scene, with what each inherits from the nodes above it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wgtoon.core import limits
from wgtoon.looks.look import Look
from wgtoon.scene.extent import extent_of
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.node import Node
from wgtoon.scene.rigs.expressions import PaintValues, Weights
from wgtoon.scene.rigs.gaze import Gaze
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.skins import Skins
from wgtoon.scene.tree import NO_PARENT, climbs_of


class Placed(NamedTuple):
    node: Node
    mesh: Mesh
    look: Look | None
    casts_shadows: bool
    """As its node or one above it says. If none does, only a sky dome does not."""


class Playing(NamedTuple):
    root: int
    clip: str | None
    time: float
    expression: Weights = ()
    gaze: Gaze | None = None


class Layout:
    """A scene's structure at one version. `nodes[node.index]` is always that node."""

    def __init__(self, nodes: Sequence[Node], version: int) -> None:
        self.version = version
        self.nodes = tuple(nodes)
        self.climbs = climbs_of(np.array([node.parent for node in nodes], np.int64))
        self._find_models()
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
        self.half_sizes = np.array([each.half_size for each in extents]).reshape(-1, 3)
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
        """Swaps its nodes for copies, so that frames still to be drawn outlive a change to them."""
        self.nodes = nodes = tuple(node.copy() for node in self.nodes)
        self._find_models()
        self.placed = [each._replace(node=nodes[each.node.index]) for each in self.placed]

    def measures_occlusion(self, look: Look | None) -> bool:
        return self._nodes_measure or bool(look and look.measures_occlusion)

    def playing(
        self, clip: str | None, time: float, expression: Weights = (), gaze: Gaze | None = None
    ) -> tuple[Playing, ...]:
        """What each model does. Its own clip, time and expression replace the shot's."""
        playing = []
        for model in self.models if gaze is not None else self._actors:
            node = root = model.root
            own_clip, own_time, own_face = root._clip, root._time, root._expression
            while node.parent != NO_PARENT:
                node = self.nodes[node.parent]
                own_clip = node._clip if own_clip is None else own_clip
                own_time = node._time if own_time is None else own_time
                own_face = node._expression if own_face is None else own_face
            name = clip if own_clip is None else own_clip
            face = expression if own_face is None else own_face
            if name in root.clips:
                at = time if own_time is None else own_time
                playing.append(Playing(root.index, name, at, face, gaze))
            elif face or gaze is not None or model.rig.reacts:
                playing.append(Playing(root.index, None, 0.0, face, gaze))
        return tuple(playing)

    def at_rest(self) -> tuple[Playing, ...]:
        """With no clip, constraints and springs still follow the bones that the user has posed."""
        return tuple(
            Playing(each.root.index, None, 0.0) for each in self._actors if each.rig.reacts
        )

    @cached_property
    def bound_paints(self) -> dict[tuple[int, int], tuple[int, str]]:
        """The rows and parts whose material an expression can change, with its root and name."""
        bound = {}
        for model in self._actors:
            if names := model.rig.expressions.paints:
                for row in self.rows_in(model):
                    for at, part in enumerate(self.placed[row].mesh.parts):
                        if part.paint.name in names:
                            bound[row, at] = model.root.index, part.paint.name
        return bound

    def paint_at_rest(self, row: int, part: int) -> PaintValues | None:
        """None unless an expression can change that part's material."""
        if (bound := self.bound_paints.get((row, part))) is None:
            return None
        return Model(self.nodes[bound[0]], self.nodes).rig.expressions.paints[bound[1]]

    def rows_in(self, model: Model) -> list[int]:
        """The rows of `placed` that are a model's own."""
        indices = model.present()[1]
        first, last = self.node_indices.searchsorted((indices[0], indices[-1] + 1))
        return list(range(first, last))

    def _find_models(self) -> None:
        self.models = [Model(node, self.nodes) for node in self.nodes if node.rig]
        self._actors = [
            model
            for model in self.models
            if model.rig.clips or model.rig.reacts or model.rig.expressions.names
        ]
