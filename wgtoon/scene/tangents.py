"""Makes the tangents that a mesh came without, by the rules of MikkTSpace, as glTF asks."""

import numpy as np

from wgtoon.core.arrays import Floats, Integers, normalized
from wgtoon.scene.groups import batches, first_equal, numbered_batches
from wgtoon.scene.normals import find_fans
from wgtoon.scene.topology import NO_TWIN, next_half_edge
from wgtoon.scene.triangles import corners_of, inner, sides_of, unit


def make_tangents(
    positions: Floats, normals: Floats, uvs: Floats, faces: Integers, twins: Integers
) -> tuple[Integers, Floats]:
    """The group of each corner, and each group's tangent: along +u, with w the side of -v.

    Corners share a tangent if they touch, have one normal and UV, and are mirrored alike.
    """
    vertices = first_equal(np.column_stack([positions, normals, uvs]))[faces.ravel()]
    signs = np.empty(len(faces), np.int8)
    for rows in batches(len(faces)):
        signs[rows] = _along_u(positions, uvs, faces[rows])[1]

    joined = np.empty(len(twins), bool)
    for rows, own in numbered_batches(len(twins)):
        other = twins[rows]
        joined[rows] = (
            (other != NO_TWIN)
            & (vertices[own] == vertices[next_half_edge(other)])
            & (vertices[other] == vertices[next_half_edge(own)])
        )
    # A face with no area in the texture adds nothing, and must not part the faces on either side.
    for _ in range(2):
        edges = np.flatnonzero(joined & np.repeat(signs == 0, 3))
        edges = edges[signs[twins[edges] // 3] != 0]
        signs[edges // 3] = signs[twins[edges] // 3]
    joined &= np.repeat(signs, 3) == signs[twins // 3]
    fans, count = find_fans(twins, joined)

    sums = np.zeros((4, count))
    for rows in batches(len(faces)):
        corners = fans.reshape(-1, 3)[rows].T.ravel()
        weighted = _weighted_tangents(positions, normals, uvs, faces[rows])
        for total, column in zip(sums, weighted, strict=False):
            np.add.at(total, corners, column.ravel())
        sums[3, corners] = np.tile(np.where(signs[rows] > 0, -1, 1), 3)
    return fans, np.column_stack([normalized(sums[:3].T), sums[3]]).astype(np.float32)


def _along_u(positions: Floats, uvs: Floats, faces: Integers) -> tuple[Floats, Floats]:
    """Each face's direction of increasing u, and the sign of its area in the texture."""
    sides, (du, dv) = sides_of(positions, faces), sides_of(uvs, faces)
    signs = np.sign(du[0] * dv[1] - du[1] * dv[0])
    return (sides[:, 0] * dv[1] - sides[:, 1] * dv[0]) * signs, signs


def _weighted_tangents(positions: Floats, normals: Floats, uvs: Floats, faces: Integers) -> Floats:
    """As (axis, corner, face): the tangent times the corner's angle, seen down its normal."""
    sides, ups = sides_of(positions, faces), corners_of(normals, faces)
    tangents, leaving, arriving = (
        unit(each - ups * inner(ups, each))[0]
        for each in (_along_u(positions, uvs, faces)[0][:, None], sides, sides[:, (2, 0, 1)])
    )
    weighted: Floats = tangents * np.arccos(np.clip(-inner(leaving, arriving), -1, 1))
    return weighted
