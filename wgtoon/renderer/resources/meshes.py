"""Geometry on the GPU. Meshes share pages of buffers, so that one dispatch serves many."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
import wgpu

from wgtoon.core.arrays import Floats, Integers, dot
from wgtoon.renderer.draw.vertices import encoded, width_of
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.layouts import ATTRIBUTES, Attribute
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.layout import Placed
from wgtoon.scene.topology import NO_TWIN, next_half_edge

OPEN_BORDER, HARD_EDGE = 0xFFFFFFFF, 0x80000000

# A larger mesh has a page to itself.
_PAGE_BYTES = 32 * 1024**2
# A page is packed again once it has this much more than four times what is drawn from it.
_SPARE_BYTES = 1024**2
_SAME_NORMAL = math.cos(math.radians(10))

_Contents: TypeAlias = dict[Hashable, Geometry]


class Slot(NamedTuple):
    """Where one geometry lies."""

    page: "Page"
    first_vertex: int
    first_face: int


class Page:
    """Geometries that have the same attributes, end to end. Only posing ever changes one."""

    def __init__(self, gpu: Gpu, contents: _Contents) -> None:
        self._gpu = gpu
        self.geometries = geometries = list(contents.values())
        self.byte_count = _bytes_in(contents)
        self._first_vertices = np.cumsum([0] + [len(g.positions) for g in geometries]).tolist()
        first_faces = np.cumsum([0] + [len(each.faces) for each in geometries]).tolist()
        self._firsts = dict(
            zip(contents, zip(self._first_vertices, first_faces, strict=True), strict=False)
        )
        self.posed = Recorded()

        faces = [each.faces + np.uint32(first) for each, first in self._with_first_vertices()]
        self.indices = gpu.upload(np.concatenate(faces), "INDEX|STORAGE")
        self.buffers = {
            each.name: gpu.upload(encoded(each, self._joined(each)), "VERTEX|STORAGE")
            for each in _attributes_of(geometries[0])
        }

    def slot(self, key: Hashable) -> Slot:
        return Slot(self, *self._firsts[key])

    @cached_property
    def opposites(self) -> wgpu.GPUBuffer:
        """Made only when an outline needs it."""
        parts = [_opposites(each, first) for each, first in self._with_first_vertices()]
        return self._gpu.upload(np.concatenate(parts), "STORAGE")

    def _with_first_vertices(self) -> Iterator[tuple[Geometry, int]]:
        return zip(self.geometries, self._first_vertices, strict=False)

    def _joined(self, attribute: Attribute) -> Floats:
        arrays = [getattr(each, attribute.array) for each in self.geometries]
        joined: Floats = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
        return joined.reshape(-1, width_of(attribute))


def place(gpu: Gpu, placed: Sequence[Placed]) -> list[Slot]:
    """A slot for each. Only what no living page holds is uploaded."""
    keys: list[Hashable] = []
    shelves: dict[Hashable, _Contents] = defaultdict(dict)
    for node, mesh, *_ in placed:
        # A deforming node is posed in place, so it shares its vertices with no other.
        keys.append((mesh.geometry.digest, node.index if node.deforms else None))
        shelves[_attributes_of(mesh.geometry), node.deforms][keys[-1]] = mesh.geometry

    pages = gpu.cached(_pages_by_key)
    slots: dict[Hashable, Slot] = {}
    for shelf in shelves.values():
        kept, loose = _sorted_out(shelf, pages)
        for contents in _split(loose):
            kept[page := Page(gpu, contents)] = contents
            pages.update(dict.fromkeys(contents, page))
        slots |= {key: page.slot(key) for page, contents in kept.items() for key in contents}
    return [slots[key] for key in keys]


def _sorted_out(
    shelf: _Contents, pages: Mapping[Hashable, Page]
) -> tuple[dict[Page, _Contents], _Contents]:
    """The pages that stay, with what is drawn from each, and the geometries that need a new one."""
    by_page: dict[Page | None, _Contents] = defaultdict(dict)
    for key, geometry in shelf.items():
        by_page[pages.get(key)][key] = geometry
    loose = by_page.pop(None, {})
    loose_bytes, kept = _bytes_in(loose), {}
    for page, contents in sorted(by_page.items(), key=lambda each: _bytes_in(each[1])):
        assert page
        used = _bytes_in(contents)
        # Merging pages of like size keeps them few as a scene grows, and uploads each mesh only a
        # logarithmic number of times.
        merges = used <= 2 * loose_bytes and used + loose_bytes <= _PAGE_BYTES
        if merges or page.byte_count > 4 * used + _SPARE_BYTES:
            loose, loose_bytes = loose | contents, loose_bytes + used
        else:
            kept[page] = contents
    return kept, loose


def _pages_by_key(_: Gpu) -> WeakValueDictionary[Hashable, Page]:
    return WeakValueDictionary()


def _split(shelf: _Contents) -> Iterator[_Contents]:
    contents: _Contents = {}
    size = 0
    for key, geometry in shelf.items():
        if contents and size + geometry.byte_count > _PAGE_BYTES:
            yield contents
            contents, size = {}, 0
        contents[key] = geometry
        size += geometry.byte_count
    if contents:
        yield contents


def _bytes_in(contents: _Contents) -> int:
    return sum(each.byte_count for each in contents.values())


def _attributes_of(geometry: Geometry) -> tuple[Attribute, ...]:
    return tuple(each for each in ATTRIBUTES if getattr(geometry, each.array) is not None)


def _opposites(geometry: Geometry, first_vertex: int) -> Integers:
    twins, corners = geometry.twins, geometry.faces.ravel()
    beyond = next_half_edge(twins)
    opposites = corners[next_half_edge(beyond)] + np.uint32(first_vertex)
    # An edge is hard where its two faces disagree about the normal at its start or its end.
    ends = np.roll(geometry.faces, -1, axis=1).ravel()
    for own, other in ((corners, corners[beyond]), (ends, corners[twins])):
        split = np.flatnonzero(own != other)
        agreement = dot(geometry.normals[own[split]], geometry.normals[other[split]])
        opposites[split[agreement < _SAME_NORMAL]] |= np.uint32(HARD_EDGE)
    opposites[twins == NO_TWIN] = OPEN_BORDER
    return opposites
