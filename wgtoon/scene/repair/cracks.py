"""Closes the cracks between faces that touch without sharing their vertices."""

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Flags, Floats, Integers, lengths, normalized
from wgtoon.scene.groups import connected, first_equal, ranges
from wgtoon.scene.repair.deformation import follows_edge
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.repair.nearby import Contacts
from wgtoon.scene.topology import next_half_edge
from wgtoon.scene.vertices import Attributes, taken


def weld_gaps(draft: Draft, contacts: Contacts) -> bool:
    """Moves together the vertices that only rounding has parted. Gives whether there were any."""
    if not len(contacts.edges):
        return False
    start, end, vertex = contacts.corners.T
    nearer = np.where(contacts.shares < 0.5, start, end)
    gaps = lengths(draft.positions[nearer] - draft.positions[vertex])
    close = gaps <= np.minimum(draft.tolerance(contacts.lengths), 2 * draft.rounding)
    if not close.any():
        return False
    places = draft.places
    targets = connected(len(places), places[nearer[close]], places[vertex[close]])[places]
    moved = np.isin(targets, targets[nearer[close]])
    draft.positions[moved] = draft.positions[targets[moved]]
    draft.places = targets
    draft.changed()
    return True


def split_at_junctions(draft: Draft, contacts: Contacts) -> None:
    """Splits each open edge where a neighbour's vertex lies on it, so that their edges match."""
    if not len(contacts.edges):
        return
    border = draft.adjacency.open
    edges, corners, shares, distances, sizes = contacts
    tips = draft.faces.ravel()[next_half_edge(next_half_edge(border[edges]))]
    usable = np.minimum(shares, 1 - shares) * sizes > np.maximum(distances, draft.rounding)
    usable &= draft.places[corners[:, 2]] != draft.places[tips]
    usable &= follows_edge(draft.attributes, corners, shares)
    contacts = contacts.chosen(usable)
    closing = _closes_a_crack(draft, contacts)
    edges, corners, shares, *_ = contacts.chosen(closing)
    if not len(edges) or len(draft.faces) + len(edges) > limits.MESH_TRIANGLES:
        return
    first = draft.add_vertices(_between(draft.attributes, corners, shares), corners[:, 2])
    _split(draft, border[edges], first + np.arange(len(edges)))


def _closes_a_crack(draft: Draft, contacts: Contacts) -> Flags:
    """Which cuts give an edge a neighbour. A corner that merely rests on an edge gives none."""
    border, vertices, edges = draft.adjacency.open, draft.faces.ravel(), contacts.edges
    cuts = contacts.corners[:, 2]
    starts = np.insert(vertices[border], edges + 1, cuts)
    ends = np.insert(vertices[next_half_edge(border)], edges, cuts)
    starts, ends = draft.places[starts], draft.places[ends]
    pieces = first_equal(np.column_stack([np.minimum(starts, ends), np.maximum(starts, ends)]))
    is_shared = np.bincount(pieces)[pieces] > 1
    before = edges + np.arange(len(edges))
    before, after = is_shared[before], is_shared[before + 1]
    # A wider gap may be meant, unless it is a slit that is shut at both ends.
    is_slit = np.bincount(edges, ~(before & after))[edges] == 0
    is_narrow = contacts.distances <= draft.tolerance(contacts.lengths)
    closing: Flags = is_slit | (is_narrow & (before | after))
    return closing


def _between(attributes: Attributes, corners: Integers, shares: Floats) -> Attributes:
    """New vertices that look like their edge, and stay with the neighbour's vertex in any pose."""
    start, end, made = (taken(attributes, each) for each in corners.T)

    def mixed(name: str) -> Floats:
        blend: Floats = (start[name].T * (1 - shares) + end[name].T * shares).T
        return blend

    for name in made.keys() - {"positions", "joints", "weights", "morphs"}:
        made[name] = mixed(name)
    if "normals" in made:
        made["normals"] = normalized(made["normals"])
    if "tangents" in made:
        made["tangents"][:, 3] = start["tangents"][:, 3]
    if "morphs" in made:
        made["morphs"][..., 3:] = mixed("morphs")[..., 3:]
    return made


def _split(draft: Draft, half_edges: Integers, vertices: Integers) -> None:
    """Cuts one side of the faces at a time, each into a fan from the opposite corner."""
    faces, sides = np.divmod(half_edges, 3)
    for side in range(3):
        here = sides == side
        cuts = np.bincount(faces[here], minlength=len(draft.faces))
        firsts = np.arange(len(cuts)) + np.cumsum(cuts) - cuts
        draft.faces, draft.part_of = (
            np.repeat(each, cuts + 1, axis=0) for each in (draft.faces, draft.part_of)
        )
        rows = ranges(firsts, cuts)
        draft.faces[rows, (side + 1) % 3] = draft.faces[rows + 1, side] = vertices[here]
        # The next side now belongs to the last of the pieces, and the one before to the first.
        faces = firsts[faces] + cuts[faces] * (sides == (side + 1) % 3)
    draft.changed()
