"""A model's nodes as its file has them. A row is one node; row 0 is the root that `load` adds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wgtoon.core.arrays import Floats, Integers, frozen
from wgtoon.scene.clips import Clip
from wgtoon.scene.tree import Climbs, climbs_of, lineage, to_world


@dataclass(frozen=True, eq=False)
class Skeleton:
    names: Sequence[str]
    parents: Integers
    rest: Floats
    """A row of translation, rotation and scale for each node."""
    matrices: Floats
    """The same as matrices, with any shear that the file has."""

    @cached_property
    def climbs(self) -> Climbs:
        return climbs_of(self.parents)

    @cached_property
    def children(self) -> defaultdict[int, list[int]]:
        children = defaultdict(list)
        for row, parent in enumerate(self.parents.tolist()):
            children[parent].append(row)
        return children

    @cached_property
    def rest_world(self) -> Floats:
        return frozen(self.world(self.matrices))

    def world(self, local: Floats) -> Floats:
        return to_world(local.copy(), self.climbs)

    def posed(self, clip: Clip | None, times: Floats, base: Floats | None = None) -> Floats:
        """(times, rows, 4, 4) local matrices. Rows that the clip leaves alone come from `base`."""
        local = np.repeat((self.matrices if base is None else base)[None], len(times), axis=0)
        if clip:
            local[:, clip.moved_rows] = clip.matrices(self.rest, times)
        return local

    def path_to(self, row: int) -> list[int]:
        """From the root down to the row itself."""
        return list(lineage(self.parents, row))[::-1]

    def common_ancestor(self, *rows: int) -> int:
        steps = zip(*map(self.path_to, rows), strict=False)
        return max(int(step[0]) for step in steps if len(set(step)) == 1)

    def is_above(self, upper: int, lower: int) -> bool:
        return upper != lower and upper in lineage(self.parents, lower)
