"""The world positions of a posed scene's vertices, for framing without a GPU."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np

from wgtoon.core.arrays import Flags, Floats, box_of, dot, lengths, transformed
from wgtoon.scene.extent import extent_of
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.pose import SPECK, Pose

_MOST_INSTANCED_POINTS = 2_000_000

Selection: TypeAlias = Mapping[int, Flags]
"""Some of the vertices of some of a layout's rows."""


def posed_points(pose: Pose, selection: Selection | None = None) -> Iterator[Floats]:
    """Arrays of points whose hull holds the selection, or the pose's subject. None is empty."""
    rigid: dict[Geometry, list[int]] = defaultdict(list)
    for row in np.flatnonzero(pose.subject if selection is None else pose.drawn).tolist():
        placed = pose.layout.placed[row]
        if selection is None and not placed.node.deforms:
            rigid[placed.mesh.geometry].append(row)
        elif selection is None or row in selection:
            chosen = _visible_vertices(pose, row)
            if selection is not None:
                chosen = selection[row] if isinstance(chosen, slice) else selection[row] & chosen
            if len(points := vertices_of(pose, row, chosen)):
                yield points
    for geometry, rows in rigid.items():
        points = geometry.positions[extent_of(geometry).vertices]
        if len(rows) > 1 and len(rows) * len(points) > _MOST_INSTANCED_POINTS:
            points = np.array(list(itertools.product(*zip(*box_of(points), strict=True))))
        yield transformed(pose.matrices[rows], points).reshape(-1, 3)


def vertices_of(pose: Pose, row: int, chosen: Flags | slice = slice(None)) -> Floats:
    geometry = pose.layout.placed[row].mesh.geometry
    points = geometry.positions[chosen]
    if row in pose.morph_weights and geometry.morphs is not None:
        used = np.flatnonzero(weights := pose.morph_weights[row])
        moves = geometry.morphs[:, used, :3][chosen]
        points = points + np.einsum("t,vti->vi", weights[used], moves)
    if row not in pose.joints or geometry.joints is None or geometry.weights is None:
        return transformed(pose.matrices[row], points)
    joints = pose.joints[row][:, :3].reshape(-1, 12)
    joints = joints.take(geometry.joints[chosen].astype(np.intp), axis=0)
    # Single-precision weights do not quite sum to 1, which is half a metre at survey coordinates.
    shares: Floats = geometry.weights[chosen].astype(np.float64)
    shares /= shares.sum(axis=1, keepdims=True)
    blended = (shares[:, None] @ joints).reshape(-1, 3, 4)
    x, y, z = points.T[..., None]
    placed: Floats = blended[..., 0] * x + blended[..., 1] * y + blended[..., 2] * z
    return placed + blended[..., 3]


def _visible_vertices(pose: Pose, row: int) -> Flags | slice:
    """Animators hide a part by scaling its joint to nothing."""
    geometry = pose.layout.placed[row].mesh.geometry
    chosen = extent_of(geometry).vertices
    if row in pose.joints and geometry.joints is not None and geometry.weights is not None:
        scales = lengths(pose.joints[row][:, :3, :3].reshape(-1, 9)) / 3**0.5
        if not (is_shown := scales > SPECK * pose.scales[row]).all():
            shown = dot(geometry.weights, is_shown[geometry.joints.astype(np.intp)] * 1.0) > 0
            return shown if isinstance(chosen, slice) else shown & chosen
    return chosen
