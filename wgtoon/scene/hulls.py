"""Finds inverted hulls: the inside-out copies of a mesh with which artists model an outline."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from wgtoon.core.arrays import dot, lengths, sum_by
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.paint import Paint
from wgtoon.scene.shells import Shells

_NAMED_AS_INK = re.compile("outline|contour|lineart", re.IGNORECASE)
_LIGHTEST_INK = 0.08

_inside_out: WeakKeyDictionary[Geometry, dict[int, bool]] = WeakKeyDictionary()


def could_be_hull(paint: Paint) -> bool:
    """A room is inside out too, so the paint must also look like ink."""
    is_dark = paint.texture is None and max(paint.color[:3]) < _LIGHTEST_INK
    return not paint.double_sided and (is_dark or bool(_NAMED_AS_INK.search(paint.name)))


def is_inside_out(geometry: Geometry, shells: Shells, first_face: int, face_count: int) -> bool:
    """Whether the faces mostly look towards the middles of their shells."""
    known = _inside_out.setdefault(geometry, {})
    if first_face not in known:
        faces = geometry.faces[first_face : first_face + face_count]
        a, b, c = (geometry.positions[each].astype(np.float64) for each in faces.T)
        spans, centers = np.cross(b - a, c - a), (a + b + c) / 3
        owners, count = shells.of_vertices[faces[:, 0]], len(shells.areas)
        areas = lengths(spans)
        totals = np.maximum(np.bincount(owners, areas, count), 1e-300)[:, None]
        offsets = centers - (sum_by(owners, centers * areas[:, None], count) / totals)[owners]
        volumes = dot(spans, offsets)
        # The second term keeps a flat sheet's rounding from deciding.
        least = 0.5 * np.abs(volumes).sum() + 1e-4 * (areas @ lengths(offsets))
        known[first_face] = bool(-volumes.sum() > least)
    return known[first_face]
