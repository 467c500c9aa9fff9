"""Makes the normals that a mesh came without."""

import math

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, dot, normalized
from wgtoon.scene.groups import batches, numbered_batches, renumber
from wgtoon.scene.topology import NO_TWIN, next_half_edge
from wgtoon.scene.triangles import angles_of, face_normals, sides_of, spans_of, unit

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
        self.fans, self._count = find_fans(twins, smooth)
        self.normals = self.normals_at(positions)

    def normals_at(self, positions: Floats) -> Floats:
        """The same fans' normals once the vertices have moved."""
        groups = self.fans.reshape(-1, 3)
        # Weighting by area keeps a flat face flat right up to the fillet that it runs into.
        return mean_normals(positions, self._faces, groups, self._count, by_area=self._machined)


def mean_normals(
    positions: Floats, faces: Integers, groups: Integers, count: int, *, by_area: bool = False
) -> Floats:
    """A normal for each group of corners: that of their faces, weighted by the corners' angles."""
    sums = np.zeros((3, count))
    for rows in batches(len(faces)):
        sides = sides_of(positions, faces[rows])
        directions, areas = unit(spans := spans_of(sides))
        angles, corners = angles_of(sides, areas), groups[rows].T.astype(np.intp, "C").ravel()
        for total, column in zip(sums, spans if by_area else directions, strict=True):
            np.add.at(total, corners, (column * angles).ravel())
    normals = np.empty((count, 3), np.float32)
    for rows in batches(count):
        normals[rows] = normalized(sums[:, rows].T)
    return normals


def find_fans(twins: Integers, joined: Flags) -> tuple[Integers, int]:
    """Numbers the groups of corners that meet at one point, across `joined` half-edges only."""
    # Crossing a corner's outgoing edge reaches the next corner. Each pass doubles the stride, and
    # carries back the least corner on the way. The end of an open fan counts as least of all.
    ahead, least = np.empty(len(twins), np.int32), np.empty(len(twins), np.int32)
    for rows, corners in numbered_batches(len(twins)):
        ahead[rows] = np.where(joined[rows], next_half_edge(twins[rows]), corners)
        least[rows] = np.where(joined[rows], corners, ~corners)
    is_settled = False
    while not is_settled:
        is_settled = True
        for rows in batches(len(twins)):
            reached = ahead[rows].astype(np.intp)
            found = least.take(reached)
            is_settled &= not (found < least[rows]).any()
            np.minimum(least[rows], found, out=least[rows])
            ahead[rows] = ahead.take(reached)
    del ahead
    np.invert(least, out=least, where=least < 0)
    return least, int(renumber(least, len(least)).sum())


def _bends(positions: Floats, faces: Integers, twins: Integers) -> tuple[Floats, Floats]:
    """The cosine of the bend across each half-edge, or -2 at a border; and the faces' areas."""
    normals, areas = face_normals(positions, faces)
    bends = np.empty(faces.shape, np.float32)
    for rows in batches(len(faces)):
        across = twins.reshape(-1, 3)[rows]
        cosines = dot(normals[rows, None], normals.take(across // 3, axis=0))
        bends[rows] = np.where(across == NO_TWIN, -2, cosines)
    return bends.ravel(), areas


def _is_machined(bends: Floats, areas: Floats) -> bool:
    """CAD parts are mostly flat regions cut into triangles; sculpted models have hardly any."""
    first, second, third = (bends > _COPLANAR).reshape(-1, 3).T
    mostly_flat = areas.sum(where=first | second | third) > _MACHINED_FLAT_SHARE * areas.sum()
    return len(areas) < _FEWEST_SCULPTED_FACES or bool(mostly_flat)
