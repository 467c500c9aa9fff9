"""The world positions of a posed scene's vertices, for framing without a GPU."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from wgtoon.core.arrays import Floats, box_of, dot, lengths, transformed
from wgtoon.scene.extent import extent_of
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.pose import SPECK, Pose

_MOST_INSTANCED_POINTS = 2_000_000


def posed_points(pose: Pose) -> Iterator[Floats]:
    """Arrays of points whose hull holds the pose's subject. None of them is empty."""
    rigid: dict[Geometry, list[int]] = defaultdict(list)
    for row in np.flatnonzero(pose.subject).tolist():
        placed = pose.layout.placed[row]
        if not placed.node.deforms:
            rigid[placed.mesh.geometry].append(row)
        elif len(points := _deformed(pose, row)):
            yield points
    for geometry, rows in rigid.items():
        points = geometry.positions[extent_of(geometry).vertices]
        if len(rows) > 1 and len(rows) * len(points) > _MOST_INSTANCED_POINTS:
            points = np.array(list(itertools.product(*zip(*box_of(points), strict=True))))
        yield transformed(pose.matrices[rows], points).reshape(-1, 3)


def _deformed(pose: Pose, row: int) -> Floats:
    geometry = pose.layout.placed[row].mesh.geometry
    points, chosen = geometry.positions, extent_of(geometry).vertices
    if row in pose.morph_weights and geometry.morphs is not None:
        used = np.flatnonzero(weights := pose.morph_weights[row])
        points = points + np.einsum("t,vti->vi", weights[used], geometry.morphs[:, used, :3])
    if row not in pose.joints or geometry.joints is None or geometry.weights is None:
        return transformed(pose.matrices[row], points[chosen])
    joints, slots = pose.joints[row][:, :3], geometry.joints[chosen].astype(np.intp)
    influences = geometry.weights[chosen]
    blended = (influences[:, None] @ joints.reshape(-1, 12).take(slots, axis=0)).reshape(-1, 3, 4)
    moved: Floats = dot(blended[..., :3], points[chosen][:, None]) + blended[..., 3]
    # Animators hide a part by scaling its joint to nothing.
    scales = lengths(joints[..., :3].reshape(-1, 9))
    if (is_shrunk := scales <= SPECK * pose.scales[row] * 3**0.5).any():
        return moved[dot(influences, (~is_shrunk[slots]).astype(np.float32)) > 0]
    return moved
