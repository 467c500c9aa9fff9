"""All that shading needs to know of one character's head."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags, Floats, Integers, box_of, lengths
from wgtoon.scene.anatomy.face import Face, find_face
from wgtoon.scene.anatomy.parts import roles_of
from wgtoon.scene.anatomy.roles import VERTEX_ROLES, Role
from wgtoon.scene.anatomy.triangles import HeadMesh, Triangles, triangles_of

_FARTHEST_REACH = 4.5
# Seen from aside, or as it swings, hair this far from the eyes can still cross them.
_FRINGE_MARGIN = 0.3


class MeshRoles(NamedTuple):
    """The last four are the numbers of some of the mesh's triangles, in order."""

    vertices: NDArray[np.uint8]
    """A row of VERTEX_ROLES for each, out of 255."""
    outer: Integers
    """The face's skin, and the hair or headwear that may lie over it."""
    face: Integers
    """The face round the eyes, with its features."""
    features: Integers
    """The eyes and brows, if a fringe hides any."""
    fringe: Integers


@dataclass(frozen=True, eq=False)
class Head:
    matrix: Floats
    """From the unit sphere to the ellipsoid that stands for the head, in the head's frame."""
    reaches: tuple[float, float]
    """How far it extends with its headwear and without, in half widths of the face."""
    skin_color: Floats
    """In linear light."""
    meshes: Sequence[MeshRoles | None]
    is_covered: bool
    """Whether it has any hair or headwear."""


def head_of(meshes: Sequence[HeadMesh], bones: Container[str]) -> Head | None:
    """None if it has no face. `bones` are the humanoid ones that its rig has."""
    table = triangles_of(meshes)
    if not (table and (face := find_face(table, bones))):
        return None
    roles, placed = roles_of(table, face), face.placed(table.corners)
    is_cover = np.isin(roles, (Role.HAIR, Role.HEADWEAR))
    is_feature = np.isin(roles, (Role.EYE, Role.BROW))
    near, fringe = _fringe(table, placed, (roles == Role.HAIR) & ~face.triangles, is_feature)
    subsets = (
        (is_cover | (roles == Role.FACE)) & (placed[..., 2].max(axis=1) > -0.4),
        (is_feature | (roles == Role.FACE)) & near,
        is_feature & near,
        fringe,
    )
    counts = np.cumsum([len(each.weights) for each in meshes])
    weights = np.concatenate([each.weights for each in meshes])
    vertices = np.split(_vertex_roles(table, roles, face, weights), counts[:-1])
    found = [
        MeshRoles(own, *(table.faces[each & chosen] for each in subsets)) if chosen.any() else None
        for at, own in enumerate(vertices)
        for chosen in [table.meshes == at]
    ]
    matrix = np.diag([*face.radii, 1])
    matrix[:3, 3] = face.center
    reaches = (_reach(table, face, roles != Role.NONE), _reach(table, face, roles != Role.HEADWEAR))
    return Head(matrix, reaches, face.color**2, found, bool(is_cover.any()))


def _reach(table: Triangles, face: Face, chosen: Flags) -> float:
    """Long hair does not count, since light seldom comes from below."""
    points = table.corners[chosen].reshape(-1, 3)
    distances = lengths(points - face.center)[face.placed(points)[:, 1] > -1.05]
    return min(1.02 * float(distances.max(initial=0) / face.radii[0]), _FARTHEST_REACH)


def _fringe(
    table: Triangles, placed: Floats, is_hair: Flags, is_feature: Flags
) -> tuple[Flags, Flags]:
    """All that is near the eyes and brows, and the hair among it. Nothing if no hair hides them."""
    if not (is_feature := is_feature & table.is_solid).any():
        return is_feature, is_feature
    low, high = box_of(placed[is_feature].reshape(-1, 3))
    least, most = placed.min(axis=1), placed.max(axis=1)

    def within(margin: float) -> Flags:
        inside: Flags = (most > low - margin).all(axis=1) & (least < high + margin)[:, :2].all(
            axis=1
        )
        return inside

    near = within(_FRINGE_MARGIN) & (is_hair & within(0)).any()
    return near, near & is_hair


def _vertex_roles(
    table: Triangles, roles: Integers, face: Face, weights: Floats
) -> NDArray[np.uint8]:
    values = np.zeros((len(weights), 4))
    for role, row in reversed(VERTEX_ROLES.items()):
        values[table.vertices[roles == role]] = row
    # Where the face runs on into a neck, it fades out along a line from the chin to the ear.
    joined = (roles == Role.FACE) & table.joins_body
    _, y, z = np.moveaxis(face.placed(table.corners[joined]), -1, 0)
    above_jaw = y + 1 - 0.6 * np.clip(0.7 - z, 0, 1)
    vertices = table.vertices[joined]
    values[vertices, 0] = np.clip(1 + above_jaw / 0.15, 0, 1) * np.clip(2 * weights[vertices], 0, 1)
    values[vertices, 3] = np.clip(2 * weights[vertices], 0, 1)
    return np.asarray(np.rint(255 * values), np.uint8)
