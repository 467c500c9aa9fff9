"""Finds the face among a head's triangles, by looking at the head from the front."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, box_of
from wgtoon.scene.anatomy import colors
from wgtoon.scene.anatomy.roles import Role
from wgtoon.scene.anatomy.triangles import Triangles
from wgtoon.scene.groups import batches

# Where the head's box is looked at, as shares of its width and height: the cheeks and the nose.
_COLUMNS, _ROWS = np.linspace(0.343, 0.661, 6), np.linspace(0.101, 0.703, 12)
_OTHER_COLOR_WEIGHT = 0.08
# A head of voxels or a box has this share of its area along the axes, and keeps its own shading.
_BOXY = 0.8
_NAME_WEIGHTS: dict[int, float] = {Role.FACE: 3, Role.HAIR: 0.05, Role.HEADWEAR: 0.05}
# A piece with less than this share of the width of what is called the head is a cheek or a muzzle.
# Without a head bone there is less else to go by.
_NARROWEST = {True: 0.35, False: 0.65}
_DEPTH_OVER_WIDTH = 1.1


class Face(NamedTuple):
    triangles: Flags
    """The piece that it is in, which may also hold hair or a neck."""
    color: Floats
    center: Floats
    radii: Floats
    """Of the ellipsoid that stands for the head."""

    def placed(self, points: Floats) -> Floats:
        """Where points lie when that ellipsoid is the unit sphere."""
        return (points - self.center) / self.radii


def find_face(table: Triangles, bones: Container[str]) -> Face | None:
    is_given = table.given == Role.FACE
    searched = is_given if is_given.any() else (table.given == Role.UNKNOWN) & table.is_solid
    if not searched.any():
        return None
    is_named = searched & np.isin(table.hints, (Role.FACE, Role.HEAD))
    low, high = box_of(table.corners[is_named if is_named.any() else searched].reshape(-1, 3))
    if "head" in bones and high[1] > 0:
        # Long hair hangs far below the head's joint, and a chin only a little.
        low[1] = max(low[1], -0.25 * high[1])
    if not len(hits := _seen_from_front(table, searched, low, high)):
        return None
    weights = np.where(colors.is_flesh(table.colors[hits]), 1, _OTHER_COLOR_WEIGHT)
    weights *= [_NAME_WEIGHTS.get(each, 1) for each in table.hints[hits].tolist()]
    piece = np.bincount(table.pieces[hits], weights).argmax()
    own = table.pieces[hits] == piece
    color, hint = colors.commonest(table.colors[hits[own]], weights[own]), table.hints[hits[own][0]]
    triangles = is_given if is_given.any() else table.pieces == piece
    face = Face(triangles, color, *_ellipsoid(table, triangles))

    is_vouched_for = hint == Role.FACE or ("leftEye" in bones and _NAME_WEIGHTS.get(hint, 1) >= 1)
    is_square = np.abs(table.normals[triangles]).max(axis=1) > 0.999
    is_boxy = table.areas[triangles] @ is_square > _BOXY * table.areas[triangles].sum()
    is_patch = face.radii[0] < _NARROWEST["head" in bones] * (high - low)[0] / 2 and is_named.any()
    is_flesh = "head" in bones and colors.is_flesh(color)
    is_likely = (is_vouched_for or is_flesh) and not (is_boxy or is_patch)
    return face if (is_given.any() or is_likely) and face.radii.min() > 0 else None


def _seen_from_front(table: Triangles, searched: Flags, low: Floats, high: Floats) -> Integers:
    """The first triangle that each of a grid of rays through a box meets."""
    rows = np.flatnonzero(searched)
    lines = [low[at] + (high - low)[at] * shares for at, shares in enumerate((_COLUMNS, _ROWS))]
    for axis, places in enumerate(lines):
        ends = table.corners[rows, :, axis].T
        rows = rows[places.searchsorted(ends.min(axis=0)) < places.searchsorted(ends.max(axis=0))]
    rays = np.dstack(np.meshgrid(*lines)).reshape(-1, 2)
    nearest, hits = np.full(len(rays), -np.inf), np.full(len(rays), -1)
    for some in batches(len(rows)):
        x, y, z = table.corners[rows[some]].T[..., None]
        x, y = x - rays[:, 0], y - rays[:, 1]
        shares = np.roll(x, -1, 0) * np.roll(y, -2, 0) - np.roll(y, -1, 0) * np.roll(x, -2, 0)
        total = shares.sum(axis=0)
        is_inside = (shares * total >= 0).all(axis=0) & (total != 0)
        depths = np.where(is_inside, (shares * z).sum(axis=0) / np.where(total, total, 1), -np.inf)
        hits = np.where(depths.max(axis=0) > nearest, rows[some][depths.argmax(axis=0)], hits)
        nearest = np.maximum(nearest, depths.max(axis=0))
    return hits[hits >= 0]


def _ellipsoid(table: Triangles, chosen: Flags) -> tuple[Floats, Floats]:
    """Ears, a nose and a neck are left out, since they have little of the area."""
    points, weights = table.corners[chosen].reshape(-1, 3), table.areas[chosen].repeat(3)
    left, right = (_quantile(points[:, 0], weights, share) for share in (0.97, 0.03))
    width, front = (left - right) / 2, _quantile(points[:, 2], weights, 0.95)
    chin, top = points[points[:, 2] >= front - 0.6 * width, 1].min(), points[:, 1].max()
    depth = _DEPTH_OVER_WIDTH * width
    center = np.array([(left + right) / 2, (top + chin) / 2, front - depth])
    return center, np.array([width, (top - chin) / 2, depth])


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    sums = np.cumsum(weights[order])
    return float(values[order[sums.searchsorted(share * sums[-1])]])
