"""Geometry on the GPU. Meshes share pages of buffers, so that one dispatch serves many."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import wgpu

from wgtoon.core.arrays import Floats, Integers, dot
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.node import Node
from wgtoon.scene.topology import NO_TWIN, next_half_edge

# Adding a mesh uploads its page again, so pages stay small. A larger mesh has one to itself.
_PAGE_BYTES = 32 * 1024**2
# As in hosts/contours.wgsl.
_OPEN_BORDER, _HARD_EDGE = 0xFFFFFFFF, 0x80000000
_SAME_NORMAL = math.cos(math.radians(10))


class Slot(NamedTuple):
    """Where one geometry lies."""

    page: "Page"
    first_vertex: int
    first_face: int


class Page:
    def __init__(self, gpu: Gpu, geometries: Sequence[Geometry]) -> None:
        self._gpu = gpu
        self.geometries = geometries
        self.mapped = _is_mapped(geometries[0])
        self.has_colors = any(each.colors is not None for each in geometries)
        self.first_vertices = np.cumsum([0] + [len(each.positions) for each in geometries]).tolist()
        self.first_faces = np.cumsum([0] + [len(each.faces) for each in geometries]).tolist()
        self.pose: int | None = None
        """The serial of the pose that its deforming vertices hold."""

        faces = [each.faces + np.uint32(first) for each, first in self._with_first_vertices()]
        self.indices = gpu.upload(np.concatenate(faces), "INDEX|STORAGE")
        streams = [self._joined("positions", 3), self._joined("normals", 3)]
        if self.mapped:
            colors = np.rint(self._joined("colors", 4, 1).clip(0, 1) * 65535).astype(np.uint16)
            streams += [self._joined("uvs", 4), colors, self._joined("tangents", 4)]
        self.streams = [gpu.upload(stream, "VERTEX|STORAGE") for stream in streams]
        """Positions and normals; if `mapped`, also UVs, colours and tangents."""

    @cached_property
    def opposites(self) -> wgpu.GPUBuffer:
        """Made only when an outline needs it."""
        parts = [_opposites(each, first) for each, first in self._with_first_vertices()]
        return self._gpu.upload(np.concatenate(parts), "STORAGE")

    def _with_first_vertices(self) -> Iterator[tuple[Geometry, int]]:
        return zip(self.geometries, self.first_vertices, strict=False)

    def _joined(self, name: str, width: int, absent: float = 0) -> Floats:
        joined = np.full((self.first_vertices[-1], width), absent, np.float32)
        for geometry, first in self._with_first_vertices():
            if (array := getattr(geometry, name)) is not None:
                joined[first : first + len(array)] = array
        return joined


def place(gpu: Gpu, nodes: Sequence[Node]) -> dict[int, Slot]:
    """A slot per node with a mesh, by index. Hidden ones too, so showing one uploads nothing."""
    keys: dict[int, Hashable] = {}
    shelves: dict[Hashable, dict[Hashable, Geometry]] = defaultdict(dict)
    for node in nodes:
        if node.mesh and len((geometry := node.mesh.geometry).faces):
            # A deforming node is posed in place, so it shares its vertices with no other.
            keys[node.index] = (geometry.digest, node.index if node.deforms else None)
            shelves[_is_mapped(geometry), node.deforms][keys[node.index]] = geometry

    slots: dict[Hashable, Slot] = {}
    pages = gpu.once(_live_pages)
    for shelf in shelves.values():
        for contents in _split(shelf):
            page = pages.get(tuple(contents)) or Page(gpu, list(contents.values()))
            pages[tuple(contents)] = page
            for key, *firsts in zip(contents, page.first_vertices, page.first_faces, strict=False):
                slots[key] = Slot(page, *firsts)
    return {index: slots[key] for index, key in keys.items()}


def _live_pages(_: Gpu) -> WeakValueDictionary[Hashable, Page]:
    return WeakValueDictionary()


def _split(shelf: dict[Hashable, Geometry]) -> Iterator[dict[Hashable, Geometry]]:
    contents: dict[Hashable, Geometry] = {}
    size = 0
    for key, geometry in shelf.items():
        if contents and size + geometry.byte_count > _PAGE_BYTES:
            yield contents
            contents, size = {}, 0
        contents[key] = geometry
        size += geometry.byte_count
    yield contents


def _is_mapped(geometry: Geometry) -> bool:
    return geometry.uvs is not None or geometry.colors is not None


def _opposites(geometry: Geometry, first_vertex: int) -> Integers:
    twins, corners = geometry.twins, geometry.faces.ravel()
    beyond = next_half_edge(twins)
    opposites = corners[next_half_edge(beyond)] + np.uint32(first_vertex)
    # An edge is hard where its two faces disagree about the normal at its start or its end.
    ends = np.roll(geometry.faces, -1, axis=1).ravel()
    for own, other in ((corners, corners[beyond]), (ends, corners[twins])):
        split = np.flatnonzero(own != other)
        agreement = dot(geometry.normals[own[split]], geometry.normals[other[split]])
        opposites[split[agreement < _SAME_NORMAL]] |= np.uint32(_HARD_EDGE)
    opposites[twins == NO_TWIN] = _OPEN_BORDER
    return opposites
