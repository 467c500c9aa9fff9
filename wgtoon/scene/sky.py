"""Tells a sky dome, which is only a backdrop, from a room, which is part of the model."""

import math
import re

import numpy as np

from wgtoon.core.arrays import Floats, box_of, dot, lengths, normalized, transformed
from wgtoon.scene.layout import Placed
from wgtoon.scene.pose import Pose, Sphere, sphere_round

_MOST_SHELLS = 6
# How many times as large as its contents a shell that faces inwards must be to count as a sky,
# by whether it looks like one and whether it is rounded.
_LEAST_RATIOS = {(True, True): 1.0, (True, False): 2.5, (False, True): 8.0, (False, False): 200.0}
# One that faces outwards could as well be a character's body, with its eyes inside.
_LEAST_OUTWARD_RATIO = 8.0
_SKY_NAME = re.compile(r"(?<![a-z])sky(?!light|scraper)", re.IGNORECASE)


def find_sky(pose: Pose) -> tuple[list[int], list[int]]:
    """The layout's rows that are a sky, and those of the whole backdrop, with its ground."""
    rows = np.flatnonzero(pose.drawn)
    rows = rows[np.argsort(-pose.radii[rows], kind="stable")]
    skies: list[int] = []
    backdrop: list[int] = []
    # The innermost comes first, so that each layer of a sky is measured against the same contents.
    for at in reversed(range(min(_MOST_SHELLS, len(rows) - 1))):
        row, reach = int(rows[at]), 0.5 * pose.radii[rows[at]]
        if not _may_be_seen_from_inside(pose.layout.placed[row]):
            continue
        others = np.setdiff1d(rows[at + 1 :], backdrop)
        wide = others[pose.radii[others] > reach][:_MOST_SHELLS].tolist()
        ground = [each for each in wide if _is_flat(pose, each)]
        if len(ground) == len(others):
            ground = []
        inside = np.setdiff1d(others, ground)
        contents = sphere_round(pose.centers[inside], pose.radii[inside])
        if contents.radius and _is_sky(pose, row, contents):
            skies.append(row)
            backdrop += [*rows[: at + 1].tolist(), *ground]
    return skies, backdrop


def _may_be_seen_from_inside(placed: Placed) -> bool:
    """A quick test on a sample of the faces, which spares most large meshes the full one."""
    mesh = placed.mesh
    if placed.node.skin:
        return False
    if _looks_like_sky(placed):
        return True
    sample = (
        mesh.geometry.positions[mesh.faces[:: len(mesh.faces) // 1000 + 1]]
        - mesh.geometry.sphere[0]
    )
    return bool(_solid_angles(sample).sum() < 0)


def _is_flat(pose: Pose, row: int) -> bool:
    low, high = box_of(
        transformed(pose.matrices[row], pose.layout.placed[row].mesh.geometry.positions)
    )
    width, height, depth = high - low
    return bool(height < 0.25 * min(width, depth))


def _is_sky(pose: Pose, row: int, contents: Sphere) -> bool:
    placed, ratio = pose.layout.placed[row], pose.radii[row] / contents.radius
    points = transformed(pose.matrices[row], placed.mesh.geometry.positions) - contents.center
    corners = points[placed.mesh.faces]
    is_overhead = corners[..., 1].sum(axis=1) > 0
    # As shares of all directions. They are negative where the faces look inwards.
    angles = _solid_angles(corners) / (-4 * math.pi if pose.mirrored[row] else 4 * math.pi)
    overhead = float(angles[is_overhead].sum())
    if abs(angles.sum()) < 0.4 or abs(overhead) < 0.25:
        return False
    if overhead < 0:
        return bool(ratio > _LEAST_RATIOS[_looks_like_sky(placed), _is_round(corners[is_overhead])])
    paints = [part.paint for part in placed.mesh.parts]
    return (
        _looks_like_sky(placed)
        and all(paint.double_sided and paint.alpha_mode == "opaque" for paint in paints)
        and lengths(corners[is_overhead]).min() > _LEAST_OUTWARD_RATIO * contents.radius / 2
        and ratio > _LEAST_OUTWARD_RATIO
    )


def _looks_like_sky(placed: Placed) -> bool:
    paints = [part.paint for part in placed.mesh.parts]
    names = (placed.node.name, placed.mesh.name, *(paint.name for paint in paints))
    return any(map(_SKY_NAME.search, names)) or all(
        paint.unlit or max(paint.emission) > 0.5 for paint in paints
    )


def _solid_angles(corners: Floats) -> Floats:
    """Of triangles seen from the origin, by Van Oosterom and Strackee's formula."""
    a, b, c = normalized(corners).swapaxes(0, 1)
    return 2 * np.arctan2(dot(a, np.cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a))


def _is_round(corners: Floats) -> bool:
    """Whether the faces have many slopes, where a room's ceiling and walls have few."""
    a, b, c = corners.swapaxes(0, 1)
    normals = np.cross(b - a, c - a)
    areas, slopes = lengths(normals), np.abs(normalized(normals)[:, 1])
    bands = np.bincount(np.minimum(slopes * 8, 7).astype(np.intp), areas, 8)
    # A sphere has the same area in every band, and a pitched roof fills only one.
    return bool((bands > 0.02 * areas.sum()).sum() >= 4)
