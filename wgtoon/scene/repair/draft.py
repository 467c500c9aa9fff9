"""A mesh while it is being repaired."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Integers
from wgtoon.scene.groups import first_equal, renumber
from wgtoon.scene.origin import bulk_of
from wgtoon.scene.paint import Paint
from wgtoon.scene.topology import Adjacency, all_twins, find_adjacency, places_of
from wgtoon.scene.vertices import Attributes, taken

# A tolerance is far below a pixel of the whole mesh, and below the gaps that modellers leave.
_SHARE_OF_MESH = 3e-5
_SHARES_OF_EDGE = (1e-6, 2e-4)
_MOST_OF_EDGE = 1e-2


class Draft:
    """It owns its arrays, and repairs change them in place."""

    shows_backs = False
    """Whether the file gave a face for an inner side, which a repair has turned or merged."""

    def __init__(
        self,
        faces: Integers,
        attributes: Attributes,
        origin: Floats,
        paints: Sequence[Paint],
        counts: list[int],
    ) -> None:
        self.faces, self.attributes, self.origin = faces, attributes, origin
        self.paints = list(paints)
        numbers = np.arange(len(paints), dtype=np.min_scalar_type(2 * len(paints)))
        self.part_of: Integers = np.repeat(numbers, counts)
        """For each face, an index into `paints`. It never falls from one face to the next."""
        self.places = places_of(self.positions)
        """For each vertex, the first that lies where it does."""
        low, high = bulk_of([self.positions])
        self._size = math.dist(low, high)
        # Six decimals on a model of unit size, and the steps of a 32-bit float.
        self.rounding = 2e-6 * self._size + 2**-22 * math.hypot(*low)
        """How far apart a file may put two points that were one."""

    @property
    def positions(self) -> Floats:
        return self.attributes["positions"]

    @cached_property
    def adjacency(self) -> Adjacency:
        return find_adjacency(self.places, self.faces)

    def twins(self) -> Integers:
        return all_twins(self.positions, self.places, self.faces, self.adjacency)

    def tolerance(self, edge_lengths: Floats) -> Floats:
        """How far from an edge a point may be, and still be meant to lie on it."""
        least, most = (share * edge_lengths for share in _SHARES_OF_EDGE)
        usual = np.maximum(least, np.minimum(most, _SHARE_OF_MESH * self._size))
        tolerances: Floats = np.minimum(usual + self.rounding, _MOST_OF_EDGE * edge_lengths)
        return tolerances

    def of_paints(self, trait: Callable[[Paint], bool]) -> Flags:
        """For each face, whether its paint has the trait."""
        return np.array([trait(paint) for paint in self.paints], bool)[self.part_of]

    def changed(self) -> None:
        """Forgets the adjacency, after a change to the faces or the places."""
        vars(self).pop("adjacency", None)

    def keep(self, faces: Flags | Integers) -> None:
        """Keeps these faces, and the vertices that they use."""
        self.changed()
        self.faces, self.part_of = self.faces[faces], self.part_of[faces]
        if not (used := renumber(self.faces, len(self.positions))).all():
            self.attributes = taken(self.attributes, np.flatnonzero(used))
            self.places = first_equal(self.places[used])

    def add_vertices(self, added: Attributes, beside: Integers) -> int:
        """Each lies where a vertex of `beside` does. Gives the number of the first."""
        first = len(self.positions)
        self.places = np.concatenate([self.places, self.places[beside]])
        for name, array in self.attributes.items():
            self.attributes[name] = np.concatenate([array, added[name]], dtype=np.float32)
        return first

    def make_single_sided(self, faces: Integers) -> None:
        """They move to a part of their own, straight after the rest of their part."""
        self.paints = [
            each
            for paint in self.paints
            for each in (paint, dataclasses.replace(paint, double_sided=False))
        ]
        self.part_of = self.part_of.astype(np.int32) * 2
        self.part_of[faces] += 1
        self.keep(np.argsort(self.part_of, kind="stable"))

    def parts(self) -> Iterator[tuple[int, int, Paint]]:
        """The first face, the count and the paint of each part that has faces left."""
        numbers = np.arange(len(self.paints) + 1, dtype=self.part_of.dtype)
        starts = self.part_of.searchsorted(numbers).tolist()
        for start, end, paint in zip(starts, starts[1:], self.paints, strict=False):
            if end > start or not len(self.faces):
                yield start, end - start, paint
