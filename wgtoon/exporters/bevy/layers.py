"""Finds the parts of a scene that lie in the plane of an earlier one, such as decals."""

from collections import defaultdict

import numpy as np

from wgtoon.core.arrays import Floats, dot, normalized
from wgtoon.scene.pose import Pose

_MOST_LAYERS = 8
# Planes count as one if their normals and their offsets round to the same steps.
_NORMAL_STEPS, _OFFSET_STEPS = 200, 5000


def coplanar_layers(pose: Pose) -> dict[tuple[int, int], int]:
    """By row and part, how many earlier parts it must be lifted over. Most are not listed."""
    size = pose.sphere.radius or 1.0
    found = [
        (keys, boxes, (row, number))
        for row, placed in enumerate(pose.layout.placed)
        for number in range(len(placed.mesh.parts))
        for keys, boxes in [_planes(_corners(pose, row, number), size)]
    ]
    if len(found) < 2:
        return {}
    owners = np.repeat(np.arange(len(found)), [len(keys) for keys, *_ in found])
    boxes = np.concatenate([each for _, each, _ in found])
    keys = np.concatenate([each for each, *_ in found])
    _, planes, counts = np.unique(keys, return_inverse=True, return_counts=True)

    layers = np.zeros(len(found), int)
    earlier: dict[int, list[int]] = defaultdict(list)
    for at in np.flatnonzero(counts[planes] > 1).tolist():
        others = earlier[planes[at]]
        low = np.maximum(boxes[others, 0], boxes[at, 0])
        high = np.minimum(boxes[others, 1], boxes[at, 1])
        # Tiles that only touch overlap along one axis at most.
        overlaps = ((high - low > 1e-4 * size).sum(axis=1) > 1) & (low <= high + 1e-3 * size).all(1)
        below = layers[owners[others][overlaps]].max(initial=-1)
        layers[owners[at]] = min(max(layers[owners[at]], below + 1), _MOST_LAYERS)
        others.append(at)
    return {found[at][2]: int(layers[at]) for at in np.flatnonzero(layers)}


def _corners(pose: Pose, row: int, number: int) -> Floats:
    """Of each face of a part, from the middle of the scene. A skin stays as it was bound."""
    mesh = pose.layout.placed[row].mesh
    part, matrix = mesh.parts[number], pose.joints.get(row, pose.matrices[row : row + 1])[0]
    corners = mesh.geometry.positions[mesh.faces[part.first_face :][: part.face_count]]
    moved: Floats = corners @ matrix[:3, :3].T + (matrix[:3, 3] - pose.sphere.center)
    return moved


def _planes(corners: Floats, size: float) -> tuple[Floats, Floats]:
    """A number for each plane that the faces lie in, and the box round its faces."""
    normals = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    normals *= np.sign(normals @ (0.31, 0.83, 0.47))[:, None]
    offsets = dot(normals, corners.mean(axis=1)) / size
    # An uneven offset keeps the steps' borders off round numbers.
    steps = np.floor(np.column_stack([_NORMAL_STEPS * normals, _OFFSET_STEPS * offsets]) + 0.382)
    keys, planes = np.unique(steps @ 512.0 ** np.arange(4), return_inverse=True)
    boxes = np.full((len(keys), 2, 3), np.inf) * [[1], [-1]]
    np.minimum.at(boxes[:, 0], planes, corners.min(axis=1))
    np.maximum.at(boxes[:, 1], planes, corners.max(axis=1))
    return keys, boxes
