"""The world positions of a posed scene's vertices, for framing without a GPU."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from wgtoon.core.arrays import Floats, dot, transformed
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.pose import Pose

_MOST_INSTANCED_POINTS = 2_000_000


def posed_points(pose: Pose) -> Iterator[Floats]:
    """Arrays of points whose hull holds everything visible."""
    rigid: dict[Geometry, list[int]] = defaultdict(list)
    for row, placed in enumerate(pose.layout.placed):
        if placed.node.deforms:
            yield _deformed(pose, row)
        else:
            rigid[placed.mesh.geometry].append(row)
    for geometry, rows in rigid.items():
        points = geometry.positions
        if len(rows) > 1 and len(rows) * len(points) > _MOST_INSTANCED_POINTS:
            points = np.array(list(itertools.product(*zip(*geometry.box, strict=True))))
        yield transformed(pose.matrices[rows], points).reshape(-1, 3)


def _deformed(pose: Pose, row: int) -> Floats:
    geometry = pose.layout.placed[row].mesh.geometry
    points = geometry.positions
    if row in pose.morph_weights and geometry.morphs is not None:
        points = points + np.einsum("t,vti->vi", pose.morph_weights[row], geometry.morphs[..., :3])
    if row not in pose.joints or geometry.joints is None or geometry.weights is None:
        return transformed(pose.matrices[row], points)
    joints = pose.joints[row][:, :3].reshape(-1, 12).take(geometry.joints.astype(np.intp), axis=0)
    blended = (geometry.weights[:, None] @ joints).reshape(-1, 3, 4)
    return dot(blended[..., :3], points[:, None]) + blended[..., 3]
