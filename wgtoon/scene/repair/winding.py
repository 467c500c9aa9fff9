"""Turns the faces that are wound against their neighbours, or against their own normals."""

import math

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers, dot, lengths
from wgtoon.scene.groups import batches, renumber, two_colored
from wgtoon.scene.normals import mean_normals
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.topology import find_patches
from wgtoon.scene.triangles import corners_of, face_normals, inner, sides_of, spans_of, unit
from wgtoon.scene.vertices import Attributes

# With this share of a surface facing one way, that way is meant, as inwards is in a room.
_CLEAR_MAJORITY = 0.75
# Cosines between a face and its given normals.
OPPOSED, _SQUARELY_OPPOSED = -0.5, -0.9
# The sharpest bends at which two faces are taken for one surface. Single-sided layers often meet
# at a rim and face the same way on purpose, as a cornea and an iris do.
_DOUBLE_SIDED_BEND, _SINGLE_SIDED_BEND, _BEND_BETWEEN_PARTS = (
    math.cos(math.radians(degrees)) for degrees in (178, 112, 45)
)


def unify_winding(draft: Draft) -> None:
    two_sided = draft.of_paints(lambda paint: paint.double_sided)
    links = _links(draft, two_sided)
    if not len(links) and not _has_opposed_normals(draft, two_sided):
        return
    surfaces, turned = _surfaces(draft, links)
    count, agreements = int(surfaces.max()) + 1, agreement(draft, slice(None))

    def counted(faces: Integers | Flags) -> Integers:
        return np.bincount(surfaces[faces], minlength=count)

    # Where there are normals, they say which side is the front.
    against, mean_agreement, outwardness = _votes(draft, surfaces, count, turned, agreements)
    is_clear = (np.abs(against - 0.5) > _CLEAR_MAJORITY - 0.5) | (np.abs(outwardness) < 1e-4)
    backwards = np.where(is_clear, against > 0.5, outwardness < 0)
    # A card of foliage has normals that lean any way, so an open surface needs better evidence.
    on_links, on_borders = links.ravel() // 3, draft.adjacency.open // 3
    is_inverted = mean_agreement < np.where(counted(on_borders), _SQUARELY_OPPOSED, OPPOSED)
    is_inverted &= counted(~two_sided) == 0
    turned ^= np.where(counted(on_links), backwards, is_inverted)[surfaces]

    # A single-sided face that looks away is hidden, as its file asks, unless its normals disagree
    # or it leaves a hole: more of its outline borders on its surface than on nothing.
    doubtful = turned & ~two_sided & (agreements > OPPOSED)
    enclosed, free = (counted(faces[doubtful[faces]]) for faces in (on_links, on_borders))
    turned &= ((enclosed > free) | (counted(doubtful) == 0))[surfaces]
    if turned.any():
        _turn(draft, turned, surfaces)


def agreement(draft: Draft, chosen: Integers | slice) -> Floats:
    """The mean cosine between each face's normal and those given at its corners, or 0."""
    faces = draft.faces[chosen]
    cosines = np.zeros(len(faces), np.float32)
    if "normals" in draft.attributes:
        for rows in batches(len(faces)):
            directions = unit(spans_of(sides_of(draft.positions, faces[rows])))[0]
            given = corners_of(draft.attributes["normals"], faces[rows]).mean(axis=1)
            cosines[rows] = inner(directions, given)
    return cosines


def reverse_normals(attributes: Attributes, vertices: Flags | slice) -> None:
    attributes["normals"][vertices] *= -1
    if "tangents" in attributes:  # This keeps the bitangent where it was.
        attributes["tangents"][vertices, 3] *= -1
    if "morphs" in attributes:
        attributes["morphs"][vertices, :, 3:] *= -1


def _has_opposed_normals(draft: Draft, two_sided: Flags) -> bool:
    if "normals" not in draft.attributes or not two_sided.any():
        return False
    return bool((agreement(draft, slice(None))[two_sided] < OPPOSED).any())


def _links(draft: Draft, two_sided: Flags) -> Integers:
    """The clashes at which one surface carries on."""
    clashes = draft.adjacency.clashes
    carries_on = np.empty(len(clashes), bool)
    for rows in batches(len(clashes)):
        first, second = clashes[rows].T // 3
        normals = (face_normals(draft.positions, draft.faces[each])[0] for each in (first, second))
        carries_on[rows] = -dot(*normals) > np.select(
            [two_sided[first] & two_sided[second], draft.part_of[first] == draft.part_of[second]],
            [_DOUBLE_SIDED_BEND, _SINGLE_SIDED_BEND],
            _BEND_BETWEEN_PARTS,
        )
    return clashes[carries_on]


def _surfaces(draft: Draft, links: Integers) -> tuple[Integers, Flags]:
    """Each face's connected surface, and which faces to turn so that each is wound one way."""
    patches, count = find_patches(draft.adjacency.twins)
    first, second = patches[links.T // 3]
    surfaces, turned = two_colored(count, first, second, np.ones(len(links), bool))
    renumber(surfaces, count)
    return surfaces[patches], turned[patches]


def _votes(
    draft: Draft, surfaces: Integers, count: int, turned: Flags, agreements: Floats
) -> tuple[Floats, Floats, Floats]:
    """Measures each surface as it is once those faces are turned.

    Gives the share of its area whose front is at the back, its mean agreement, and a number that
    is positive if it bulges forwards, negative if it is hollow, and 0 if it is flat.
    """
    totals = np.zeros((10, count))
    for rows in batches(len(surfaces)):
        faces = draft.faces[rows]
        spans = spans_of(sides_of(draft.positions, faces)) * np.where(turned[rows], -1, 1)
        areas, points = unit(spans)[1], corners_of(draft.positions, faces).mean(axis=1)
        is_against = turned[rows] ^ (agreements[rows] < 0)
        scalars = areas, areas * is_against, areas * agreements[rows], inner(points, spans)
        for total, values in zip(totals, (*scalars, *spans, *(points * areas)), strict=True):
            np.add.at(total, surfaces[rows], values)
    areas = np.maximum(totals[0], 1e-100)
    against, agreeing, cones = totals[1:4] / areas
    volumes = cones - inner(totals[4:7], totals[7:]) / areas**2
    return against, agreeing, volumes / np.sqrt(areas)


def _turn(draft: Draft, turned: Flags, surfaces: Integers) -> None:
    before = draft.faces.copy()
    draft.faces[turned] = before[turned][:, (0, 2, 1)]
    draft.changed()
    draft.shows_backs = True
    if (given := draft.attributes.get("normals")) is None:
        return
    on_turned, on_others = np.zeros((2, len(given)), bool)
    on_turned[before[turned]] = on_others[before[~turned]] = True
    old, new = (mean_normals(draft.positions, x, x, len(given)) for x in (before, draft.faces))
    reverse_normals(draft.attributes, on_turned & ~on_others & (dot(given, new) < 0))

    # An exporter that averaged the faces as they were wound has left normals that lean or cancel.
    surface_of = np.empty(len(given), np.int32)
    surface_of[before] = surfaces[:, None]
    shared = on_turned & on_others & (lengths(given) > 0.5)
    were_averaged = np.bincount(surface_of, shared * dot(given, old - new)) > 0
    spoilt = shared & were_averaged[surface_of]
    given[spoilt] = new[spoilt]
