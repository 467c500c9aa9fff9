"""Makes an untidy mesh into the tidy one that its author meant. A tidy one is left unchanged.

The faces keep their order, so that the later of two in one plane can still win.
"""

from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.repair.winding import unify_winding


def repair(draft: Draft) -> None:
    unify_winding(draft)
