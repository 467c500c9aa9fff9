"""Makes the normals and tangents that a mesh came without."""

import math

import numpy as np

from wgtoon.core.arrays import Floats, Integers, dot, lengths, normalized, sum_by
from wgtoon.scene.topology import NO_TWIN, batches, next_half_edge

# A machined part keeps its chamfers; a sculpted one is smooth however few its triangles.
_MACHINED_CREASE_DEGREES = 31
_SCULPTED_CREASE_DEGREES = 89
_COPLANAR = math.cos(math.radians(0.25))
_MACHINED_FLAT_SHARE = 0.6
# Below this there are too few faces to suggest a curve: a pyramid, an icosahedron.
_FEWEST_SCULPTED_FACES = 48


class Smoothing:
    """Groups corners into fans that share a normal: surfaces are smooth, and creases kept."""

    fans: Integers
    """The fan of each corner."""
    normals: Floats
    """The normal of each fan."""

    def __init__(
        self, positions: Floats, faces: Integers, twins: Integers, crease_angle: float | None
    ) -> None:
        self._faces = faces
        bends, areas = _bends(positions, faces, twins)
        self._machined = _is_machined(bends, areas)
        if crease_angle is None:
            crease_angle = _MACHINED_CREASE_DEGREES if self._machined else _SCULPTED_CREASE_DEGREES
        smooth = bends >= math.cos(math.radians(crease_angle))
        del bends, areas
        self.fans, self._count = _fans(np.where(smooth, twins, NO_TWIN))
        self.normals = self.normals_at(positions)

    def normals_at(self, positions: Floats) -> Floats:
        """The same fans' normals once the vertices have moved."""
        sums = np.zeros((3, self._count))
        for rows in batches(len(self._faces)):
            face_normals, areas, angles = _measure(positions, self._faces[rows])
            # Weighting by area keeps a flat face flat right up to the fillet that it runs into.
            weights = angles * areas[:, None] if self._machined else angles
            fans = self.fans.reshape(-1, 3)[rows].ravel()
            for total, column in zip(sums, face_normals.T, strict=True):
                np.add.at(total, fans, (column[:, None] * weights).ravel())
        return normalized(sums.T).astype(np.float32, order="C")


def _bends(positions: Floats, faces: Integers, twins: Integers) -> tuple[Floats, Floats]:
    """The cosine of the bend across each half-edge, or -2 at a border; and the faces' areas."""
    normals, bends = np.empty((2, *faces.shape), np.float32)
    areas = np.empty(len(faces))
    for rows in batches(len(faces)):
        normals[rows], areas[rows], _ = _measure(positions, faces[rows])
    for rows in batches(len(faces)):
        across = twins.reshape(-1, 3)[rows]
        cosines = dot(normals[rows, None], normals.take(across // 3, axis=0))
        bends[rows] = np.where(across == NO_TWIN, -2, cosines)
    return bends.ravel(), areas


def _measure(positions: Floats, faces: Integers) -> tuple[Floats, Floats, Floats]:
    """Each face's normal, twice its area, and the angles at its corners."""
    corners = positions.take(faces, axis=0).astype(np.float64)
    sides = np.roll(corners, -1, axis=1) - corners
    spans = np.cross(sides[:, 0], sides[:, 1])
    areas = lengths(spans)
    angles = np.arctan2(areas[:, None], -dot(sides, np.roll(sides, 1, axis=1)))
    return normalized(spans).astype(np.float32), areas, angles


def _is_machined(bends: Floats, areas: Floats) -> bool:
    """CAD parts are mostly flat regions cut into triangles; sculpted models have hardly any."""
    in_flat_region = (bends > _COPLANAR).reshape(-1, 3).any(axis=1)
    mostly_flat = areas[in_flat_region].sum() > _MACHINED_FLAT_SHARE * areas.sum()
    return len(areas) < _FEWEST_SCULPTED_FACES or bool(mostly_flat)


def _fans(smooth_twins: Integers) -> tuple[Integers, int]:
    """Numbers the groups of corners that meet at one point with no crease between them."""
    corners = np.arange(len(smooth_twins), dtype=np.int32)
    # Crossing a corner's outgoing edge reaches the next corner. Each pass doubles the stride.
    ahead = np.where(smooth_twins == NO_TWIN, corners, next_half_edge(smooth_twins))
    least = corners
    del corners, smooth_twins
    while True:
        labels = least[ahead]
        following, further = np.minimum(least, labels), ahead[ahead]
        if np.array_equal(following, least) and np.array_equal(least[further], labels):
            break
        least, ahead = following, further
    del least, ahead, following, further
    used = np.zeros(len(labels), bool)
    used[labels] = True
    return (np.cumsum(used, dtype=np.int32) - 1)[labels], int(used.sum())


def tangents_from_uvs(positions: Floats, normals: Floats, uvs: Floats, faces: Integers) -> Floats:
    """Tangents as glTF defines them: along +u, with w giving the side that -v lies on."""
    sides = positions[faces[:, 1:]] - positions[faces[:, :1]]
    steps = uvs[faces[:, 1:]] - uvs[faces[:, :1]]
    (du1, dv1), (du2, dv2) = steps[:, 0].T[..., None], steps[:, 1].T[..., None]
    winding = np.sign(du1 * dv2 - du2 * dv1)
    along_u, along_v = (
        sum_by(faces.ravel(), np.repeat(normalized(axis * winding), 3, axis=0), len(positions))
        for axis in (sides[:, 0] * dv2 - sides[:, 1] * dv1, sides[:, 1] * du1 - sides[:, 0] * du2)
    )
    tangents = normalized(along_u - normals * dot(normals, along_u)[:, None])
    side = np.where(dot(np.cross(normals, tangents), along_v) > 0, -1, 1)
    return np.column_stack([tangents, side]).astype(np.float32)
