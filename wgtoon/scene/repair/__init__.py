"""Makes an untidy mesh into the tidy one that its author meant. A tidy one is left unchanged.

The faces keep their order, so that the later of two in one plane can still win.
"""

from wgtoon.scene.repair.cracks import split_at_junctions, weld_gaps
from wgtoon.scene.repair.doubles import merge_doubles
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.repair.nearby import find_contacts
from wgtoon.scene.repair.slivers import drop_slivers
from wgtoon.scene.repair.winding import unify_winding


def repair(draft: Draft) -> None:
    """Each step relies on those before it. A sliver, for one, leaves a T-junction behind."""
    drop_slivers(draft)
    merge_doubles(draft)
    contacts = find_contacts(draft)
    if weld_gaps(draft, contacts):
        drop_slivers(draft)
        merge_doubles(draft)
        contacts = find_contacts(draft)
    split_at_junctions(draft, contacts)
    unify_winding(draft)
