"""Drops the faces that have no area. They draw nothing, but part their neighbours."""

import numpy as np

from wgtoon.scene.groups import batches
from wgtoon.scene.repair.deformation import follows_edge, motions_of
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.topology import is_collapsed
from wgtoon.scene.triangles import inner, sides_of, spans_of

# A cap's height against its shortest side. A long, narrow strip is far above this.
_STEEPEST_CAP = 0.05


def drop_slivers(draft: Draft) -> None:
    """A needle has two corners in one place, and a cap has one corner on the opposite side."""
    dropped = np.zeros(len(draft.faces), bool)
    for rows in batches(len(draft.faces)):
        faces = draft.faces[rows]
        sides = sides_of(draft.positions, faces)
        spans, sizes = spans_of(sides), np.sqrt(inner(sides, sides))
        longest, shortest = sizes.max(axis=0), sizes.min(axis=0)
        heights = np.sqrt(inner(spans, spans)) / np.maximum(longest, 1e-150)
        tolerances = draft.tolerance(longest)
        if not (heights <= np.maximum(tolerances, draft.rounding)).any():
            continue

        is_needle = is_collapsed(draft.places[faces])
        is_needle |= shortest <= np.minimum(tolerances, draft.rounding)
        needles = np.flatnonzero(is_needle)
        # One that is shut at rest may open in another pose.
        motions = motions_of(draft, faces[needles])
        is_shut = (sizes[:, needles] == shortest[needles]).T
        dropped[rows][needles] = (is_shut & (motions == motions[:, (1, 2, 0)])).any(axis=1)

        caps = np.flatnonzero(
            ~is_needle & (heights <= np.minimum(tolerances, _STEEPEST_CAP * shortest))
        )
        order = (sizes[:, caps].argmax(axis=0)[:, None] + (0, 1, 2)) % 3
        shares = sizes[order[:, 2], caps] / longest[caps]
        dropped[rows][caps] = follows_edge(draft.attributes, faces[caps[:, None], order], shares)
    if dropped.any() and not dropped.all():
        draft.keep(~dropped)
