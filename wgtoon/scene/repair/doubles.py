"""Settles faces that lie exactly on each other, facing the same way or back to back."""

import dataclasses
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Integers, dot
from wgtoon.scene.groups import connected, first_equal
from wgtoon.scene.paint import Paint
from wgtoon.scene.repair.deformation import motions_of
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.repair.winding import OPPOSED, agreement, reverse_normals
from wgtoon.scene.topology import NO_TWIN
from wgtoon.scene.vertices import taken


class _Stacks(NamedTuple):
    """A row for each face that shares its three corners with another."""

    faces: Integers
    corners: Integers
    """Its vertices, in an order that is the same throughout its stack."""
    stack: Integers
    side: Integers
    """Twice its stack, plus 1 if it is wound against that order."""


def merge_doubles(draft: Draft) -> None:
    """Drops faces that a copy hides, and makes those that lie back to back draw once a side."""
    if (stacks := _find_stacks(draft)) is None:
        return
    faces, _, stack, side = stacks
    looks = _looks(draft, stacks)
    opaque = draft.of_paints(lambda paint: paint.alpha_mode == "opaque")[faces]
    two_sided = draft.of_paints(lambda paint: paint.double_sided)[faces]
    rows = np.arange(len(faces))

    def last(labels: Integers, among: Flags) -> Integers:
        """For each label, its last row among these, or -1."""
        found = np.full(2 * len(rows), -1)
        np.maximum.at(found, labels[among], rows[among])
        return found

    def is_backed_by(among: Flags) -> Flags:
        return np.asarray(last(side, among)[side ^ 1] >= 0)

    # On one side, the later face wins. A see-through one only replaces its own copy.
    look_side = 2 * first_equal(np.column_stack([stack, looks])) + side % 2
    kept = last(look_side, rows >= 0)[look_side] == rows
    covers = np.where(two_sided, last(side, opaque & two_sided)[side], last(side, opaque)[side])
    kept &= ~(opaque & (covers > rows))

    backed = kept & is_backed_by(kept)
    if backed.any():
        backed &= ~_is_between_solids(draft, stacks, kept, backed)
    # Back to back and alike, one double-sided face does for both.
    copy = np.where(backed, last(look_side, backed)[look_side ^ 1], -1)
    merged = (copy >= 0) & (two_sided | _make_double_sided(draft, stacks, kept, copy))
    kept &= ~(merged & (copy < rows))
    draft.shows_backs |= bool(merged.any())

    # Back to back and different, each is seen from its own side only.
    backed &= kept
    is_hidden = np.where(opaque, is_backed_by(backed & opaque), is_backed_by(backed & ~opaque))
    culled = faces[backed & two_sided & is_hidden]
    _point_normals_forwards(draft, culled)

    remaining = np.ones(len(draft.faces), bool)
    remaining[faces[~kept]] = False
    if not kept.all():
        draft.keep(remaining)
    if len(culled):
        draft.make_single_sided(np.cumsum(remaining)[culled] - 1)


def _find_stacks(draft: Draft) -> _Stacks | None:
    found = draft.adjacency
    first, second = found.twins[0::3], found.twins[1::3]
    # Two faces that share all their edges and touch nothing else look like a closed surface.
    is_suspect = (first // 3 == second // 3) & (first != NO_TWIN)
    is_suspect[found.non_manifold // 3] = is_suspect[found.clashes // 3] = True
    if not len(faces := np.flatnonzero(is_suspect)):
        return None
    order = np.argsort(draft.places[draft.faces[faces]], axis=1)
    corners = draft.faces[faces[:, None], order]
    stack = first_equal(np.hstack([draft.places[corners], motions_of(draft, corners)]))
    if not (stacked := np.bincount(stack)[stack] > 1).any():
        return None
    stack = (np.cumsum(stacked) - 1)[stack[stacked]]
    is_reversed = (order[stacked, 1] - order[stacked, 0]) % 3 != 1
    return _Stacks(faces[stacked], corners[stacked], stack, 2 * stack + is_reversed)


def _looks(draft: Draft, stacks: _Stacks) -> Integers:
    """A number for each face, equal where faces have the same paint and colours."""
    numbers: dict[Paint, int] = {}
    paints = np.array([numbers.setdefault(paint, len(numbers)) for paint in draft.paints])
    columns = [paints[draft.part_of[stacks.faces], None].astype(np.float32)]
    if "colors" in draft.attributes:
        columns.append(draft.attributes["colors"][stacks.corners].reshape(-1, 12))
    if "uvs" in draft.attributes:
        textured = draft.of_paints(_is_textured)[stacks.faces, None]
        columns.append(draft.attributes["uvs"][stacks.corners].reshape(-1, 12) * textured)
    return first_equal(np.hstack(columns))


def _is_textured(paint: Paint) -> bool:
    return bool(paint.texture or paint.normal_map or paint.emission_map or paint.look)


def _is_between_solids(draft: Draft, stacks: _Stacks, kept: Flags, backed: Flags) -> Flags:
    """Which faces are the walls where solids touch. Each closes its own solid, so both must stay.

    Each edge of such a wall joins more of the wall, or both solids. At least one joins the solids.
    """
    found, count = draft.adjacency, len(stacks.faces)
    rows = np.full(len(draft.faces), -1)
    rows[stacks.faces] = np.arange(count)
    rows = rows[found.non_manifold // 3]
    edges = np.repeat(np.arange(len(found.face_counts)), found.face_counts)
    is_wall, is_other = (rows >= 0) & backed[rows], (rows < 0) | (kept & ~backed)[rows]
    walls, others = (np.bincount(edges, each)[edges[is_wall]] for each in (is_wall, is_other))
    rows, edges = rows[is_wall], edges[is_wall]

    stack = stacks.stack[rows]
    same_edge = edges[1:] == edges[:-1]
    regions = connected(count, stack[1:][same_edge], stack[:-1][same_edge])[stacks.stack]
    sound_edges = np.bincount(rows, (others >= 2) | ((others == 0) & (walls > 2)), count)
    is_sheet = np.bincount(regions, backed & (sound_edges < 3), count) > 0
    meets_solids = np.bincount(regions[rows], others >= 2, count) > 0
    between: Flags = (meets_solids & ~is_sheet)[regions]
    return between


def _make_double_sided(draft: Draft, stacks: _Stacks, kept: Flags, copy: Integers) -> Flags:
    """Changes each part that is doubled throughout, and would look the same. Gives their rows."""
    parts, mirrored = draft.part_of[stacks.faces], copy >= 0
    if (normals := draft.attributes.get("normals")) is not None:
        sums = normals[stacks.corners] + normals[stacks.corners[copy]]
        mirrored &= (dot(sums, sums) < 1e-3).all(axis=1)
    count = len(draft.paints)
    whole = np.bincount(parts, mirrored | ~kept, count) == np.bincount(draft.part_of, None, count)
    whole &= np.bincount(parts, mirrored, count) > 0
    # The back of a double-sided face shows a normal map's bumps as dents.
    whole &= [paint.normal_map is None for paint in draft.paints]
    whole &= np.bincount(parts, mirrored & ~whole[parts[copy]], count) == 0
    for part in np.flatnonzero(whole).tolist():
        draft.paints[part] = dataclasses.replace(draft.paints[part], double_sided=True)
    changed: Flags = whole[parts] & whole[parts[copy]]
    return changed


def _point_normals_forwards(draft: Draft, faces: Integers) -> None:
    """A back that was made by copying a front often still has the front's normals."""
    faces = faces[agreement(draft, faces) < OPPOSED]
    if len(faces):
        vertices, corners = np.unique(draft.faces[faces], return_inverse=True)
        copies = taken(draft.attributes, vertices)
        reverse_normals(copies, slice(None))
        draft.faces[faces] = draft.add_vertices(copies, vertices) + corners.reshape(-1, 3)
