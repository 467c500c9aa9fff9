"""Geometry on the GPU. Meshes share pages of buffers, so that one dispatch serves many."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import wgpu

from wgtoon.core.arrays import Integers
from wgtoon.renderer.draw.vertices import encoded
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.layouts import ATTRIBUTES, SHELL_FIELDS, Attribute
from wgtoon.scene.edges import Edges, find_edges
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.layout import Placed
from wgtoon.scene.topology import batches

SPAN_EDGES = 64
EDGES_PER_BUFFER = 4 * 1024**2

# A larger mesh has a page to itself.
_PAGE_BYTES = 32 * 1024**2
# A page is packed again once it has this much more than four times what is drawn from it.
_SPARE_BYTES = 1024**2


class Upload(NamedTuple):
    """A geometry as one mesh uses it."""

    geometry: Geometry
    first_faces: tuple[int, ...]
    """Where its parts begin."""
    deforms: bool

    @property
    def has_flat_faces(self) -> bool:
        if self.geometry not in _flat:
            normals, faces = self.geometry.normals, self.geometry.faces
            numbers = normals @ np.array([1, 0.61, 0.37], np.float32)
            _flat[self.geometry] = any(
                (np.ptp(numbers[faces[rows].T], axis=0) < 1e-6).any()
                for rows in batches(len(faces))
            )
        return _flat[self.geometry]

    @property
    def has_cards(self) -> bool:
        return bool(self.edges.shells.cards.any())

    @property
    def edges(self) -> Edges:
        found = _edges.setdefault(self.geometry, {})
        if (key := self[1:]) not in found:
            found[key] = find_edges(*self)
        return found[key]


_Contents: TypeAlias = dict[Hashable, Upload]
_flat: WeakKeyDictionary[Geometry, bool] = WeakKeyDictionary()
_edges: WeakKeyDictionary[Geometry, dict[object, Edges]] = WeakKeyDictionary()


class Slot(NamedTuple):
    """Where one geometry lies."""

    page: "Page"
    number: int
    first_vertex: int
    first_face: int

    @property
    def upload(self) -> Upload:
        return self.page.uploads[self.number]


class Page:
    """Geometries that have the same attributes, end to end. Only posing ever changes one."""

    def __init__(self, gpu: Gpu, contents: _Contents) -> None:
        self._gpu, self.uploads = gpu, list(contents.values())
        self.geometries = geometries = [each.geometry for each in self.uploads]
        self.byte_count = _bytes_in(contents)
        self._numbers = {key: at for at, key in enumerate(contents)}
        self._first_vertices = np.cumsum([0] + [len(g.positions) for g in geometries]).tolist()
        self._first_faces = np.cumsum([0] + [len(each.faces) for each in geometries]).tolist()
        self.posed = Recorded()

        faces = [each.faces for each in geometries]
        self.indices = gpu.upload(self._renumbered(faces), "INDEX")
        self.attributes = tuple(each.name for each in _attributes_of(geometries[0]))
        self._buffers: dict[str, wgpu.GPUBuffer] = {}

    def slot(self, key: Hashable) -> Slot:
        at = self._numbers[key]
        return Slot(self, at, self._first_vertices[at], self._first_faces[at])

    def buffer(self, name: str) -> wgpu.GPUBuffer:
        """One of `attributes`. It is uploaded when it is first asked for."""
        if name not in self._buffers:
            [attribute] = (each for each in ATTRIBUTES if each.name == name)
            arrays = [
                getattr(each.geometry, attribute.array) if attribute.array else shell_words(each)
                for each in self.uploads
            ]
            joined = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
            self._buffers[name] = self._gpu.upload(encoded(attribute, joined), "VERTEX|STORAGE")
        return self._buffers[name]

    @cached_property
    def first_edges(self) -> list[int]:
        return list(accumulate((len(each.edges.rows) for each in self.uploads), initial=0))

    @cached_property
    def edge_buffers(self) -> list[wgpu.GPUBuffer]:
        """One for every EDGES_PER_BUFFER. Each runs on a little, so that no span is cut."""
        rows = self._renumbered([each.edges.rows for each in self.uploads])
        return [
            self._gpu.upload(rows[at : at + EDGES_PER_BUFFER + SPAN_EDGES], "STORAGE")
            for at in range(0, len(rows), EDGES_PER_BUFFER)
        ]

    def _renumbered(self, tables: Sequence[Integers]) -> Integers:
        """Joins a table of vertex indices for each geometry."""
        if len(tables) == 1:
            return tables[0]
        pairs = zip(tables, self._first_vertices, strict=False)
        return np.concatenate([table + np.uint32(first) for table, first in pairs])


def shell_words(upload: Upload) -> Integers:
    shells = upload.edges.shells
    girths = np.rint(64 * (np.log2(np.maximum(shells.girths, 2.0**-64)) + 64)).clip(0, 2**13 - 1)
    words = (
        np.arange(len(girths)) & SHELL_FIELDS["NUMBER"]
        | shells.cards * SHELL_FIELDS["CARD"]
        | upload.edges.faceted * SHELL_FIELDS["FACETED"]
        | girths.astype(np.int64) << SHELL_FIELDS["GIRTH_SHIFT"]
    )
    of_vertices: Integers = words.astype(np.uint32)[shells.of_vertices]
    return of_vertices


def place(gpu: Gpu, placed: Sequence[Placed]) -> list[Slot]:
    """A slot for each. Only what no living page holds is uploaded."""
    keys: list[Hashable] = []
    shelves: dict[Hashable, _Contents] = defaultdict(dict)
    for node, mesh, *_ in placed:
        # A deforming node is posed in place, so it shares its vertices with no other.
        upload = Upload(mesh.geometry, tuple(part[0] for part in mesh.parts), node.deforms)
        keys.append(
            (mesh.geometry.digest, upload.first_faces, node.index if node.deforms else None)
        )
        shelves[_attributes_of(mesh.geometry), node.deforms][keys[-1]] = upload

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
    for key, upload in shelf.items():
        by_page[pages.get(key)][key] = upload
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
    for key, upload in shelf.items():
        if contents and size + upload.geometry.byte_count > _PAGE_BYTES:
            yield contents
            contents, size = {}, 0
        contents[key] = upload
        size += upload.geometry.byte_count
    if contents:
        yield contents


def _bytes_in(contents: _Contents) -> int:
    return sum(each.geometry.byte_count for each in contents.values())


def _attributes_of(geometry: Geometry) -> tuple[Attribute, ...]:
    return tuple(
        each for each in ATTRIBUTES if not each.array or getattr(geometry, each.array) is not None
    )
