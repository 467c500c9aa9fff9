"""Gives each of a head's triangles a role, from where its piece lies on the face.

Names are only hints, because an avatar whose textures were merged has its eyes in a material
called "face", and its hair in one called "skin".
"""

from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, sum_by
from wgtoon.scene.anatomy import colors
from wgtoon.scene.anatomy.face import Face
from wgtoon.scene.anatomy.roles import Role
from wgtoon.scene.anatomy.triangles import Triangles
from wgtoon.scene.groups import connected
from wgtoon.scene.topology import places_of

# As shares of the face's area: the most for an eye, and the least for hair in the face's own shell.
_LARGEST_FEATURE, _LEAST_HAIR = 0.15, 0.06
_SAME_HAIR = 0.6


class _Pieces(NamedTuple):
    """A row for each piece. Positions are in the head's unit sphere."""

    low: Floats
    high: Floats
    areas: Floats
    """As shares of the face's."""
    colors: Floats
    is_skin: Flags
    in_face: Flags
    joins_body: Flags
    hints: Integers
    given: Integers


def roles_of(table: Triangles, face: Face) -> Integers:
    """Limits on position are in the head's unit sphere, where the chin is at -1."""
    matches = colors.difference(table.colors, face.color) < colors.SAME_SKIN
    labels = _split_face(table, face, matches)
    pieces = _measured(table, face, labels, matches)
    main = int(np.argmax(pieces.areas * pieces.in_face * (0.01 + pieces.is_skin)))
    # The face's own name says nothing about the other pieces that share it.
    hints = np.where(pieces.hints == pieces.hints[main], Role.UNKNOWN, pieces.hints)

    (x, y, z), top = ((pieces.low + pieces.high) / 2).T, pieces.high[:, 1]
    is_named_outer = np.isin(hints, (Role.HAIR, Role.HEADWEAR))
    is_within = (top < 1.02) & (pieces.low[:, 1] > -1.1) & (np.abs(x) < 1.8) & ~is_named_outer
    is_feature = (
        is_within
        & (pieces.areas < np.where(pieces.in_face, _LEAST_HAIR, _LARGEST_FEATURE))
        & (top < 0.8)
        & (np.abs(x) < 0.95)
        & (z > 0.25)
        & (z < 1.35)
    )
    is_skin = pieces.is_skin & ~is_named_outer & (is_within | pieces.joins_body)
    roles = _outer_roles(pieces, hints, ~(is_feature | is_skin))
    roles[is_feature | is_skin | (pieces.in_face & (pieces.areas < _LEAST_HAIR))] = Role.FACE
    _mark_eyes(roles, pieces, is_feature & ~pieces.is_skin & (np.abs(x) > 0.15) & (y > -0.6))
    is_named = np.isin(hints, (Role.EYE, Role.BROW))
    roles[is_named] = hints[is_named]
    roles[main] = Role.FACE
    told: Integers = np.where(pieces.given, pieces.given, roles)[labels]
    return told


def _split_face(table: Triangles, face: Face, is_skin: Flags) -> Integers:
    """Pieces, with the islands of the face's texture that are not skin taken out of its own."""
    rows = np.flatnonzero(face.triangles)
    islands = _joined(table.vertices[rows])
    areas = np.bincount(islands, table.areas[rows])
    skin_areas = np.bincount(islands, table.areas[rows] * is_skin[rows])
    # The white of an eye is shaded in its texture, and partly passes for pale skin.
    least_shares = np.where(areas < _LEAST_HAIR * areas.sum(), 0.6, 0.15)
    is_other = (skin_areas < least_shares * areas)[islands]
    labels = table.pieces.copy()
    if len(others := rows[is_other]):
        places = places_of(table.corners[others].reshape(-1, 3)).reshape(-1, 3)
        labels[others] = labels.max() + 1 + _joined(places)
    return np.unique(labels, return_inverse=True)[1]


def _joined(corners: Integers) -> Integers:
    """A label for each triangle, shared with all that it is joined to by its corners."""
    corners = np.unique(corners, return_inverse=True)[1].reshape(-1, 3)
    roots = connected(int(corners.max()) + 1, corners[:, 0].repeat(2), corners[:, 1:].ravel())
    return roots[corners[:, 0]]


def _measured(table: Triangles, face: Face, labels: Integers, is_skin: Flags) -> _Pieces:
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    placed, firsts = face.placed(table.corners[order]), order[starts]
    # The clear margin of a card has no colour.
    weights = table.areas * np.where(table.is_solid, 1, 1e-6) + 1e-30
    totals, areas = np.bincount(labels, weights), np.bincount(labels, table.areas)
    return _Pieces(
        np.minimum.reduceat(placed.min(axis=1), starts),
        np.maximum.reduceat(placed.max(axis=1), starts),
        areas / table.areas[face.triangles].sum(),
        sum_by(labels, table.colors * weights[:, None], len(starts)) / totals[:, None],
        np.bincount(labels, table.areas * (is_skin & table.is_solid)) > 0.5 * areas,
        face.triangles[firsts],
        table.joins_body[firsts],
        table.hints[firsts],
        table.given[firsts],
    )


def _outer_roles(pieces: _Pieces, hints: Integers, is_outer: Flags) -> Integers:
    """Where no name says which is the hair, it is what has the commonest colour."""
    is_collar = pieces.joins_body & (pieces.high[:, 1] < 0)
    roles = np.where(is_collar, Role.NONE, Role.HEADWEAR)
    is_hair = (hints == Role.HAIR) | (pieces.given == Role.HAIR)
    unnamed = is_outer & ~is_collar & (pieces.hints != Role.HEADWEAR)
    if unnamed.any() and not is_hair.any():
        color = colors.commonest(pieces.colors[unnamed], pieces.areas[unnamed])
        is_hair = unnamed & (colors.difference(pieces.colors, color) < _SAME_HAIR)
    roles[is_hair] = Role.HAIR
    return roles


def _mark_eyes(roles: Integers, pieces: _Pieces, is_paired: Flags) -> None:
    """A brow is wider than it is high, and lies wholly above the middle of the eyes."""
    if is_paired.any():
        width, height, _ = (pieces.high - pieces.low).T
        level = np.average(
            pieces.low[is_paired, 1] + height[is_paired] / 2,
            weights=pieces.areas[is_paired] + 1e-30,
        )
        is_brow = (pieces.low[:, 1] > level - 0.05) & (width > 1.5 * height)
        roles[is_paired] = np.where(is_brow, Role.BROW, Role.EYE)[is_paired]
