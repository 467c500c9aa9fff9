"""Finds a scene's visible edges, and projects them into one list of segments on the screen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from wgsl.params.textures import Texture
from wgtoon.renderer.draw.pipelines import Pipeline
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.ink.shaders import WORKGROUP, ink_kernel, thread_count
from wgtoon.renderer.ink.width_uvs import WidthUvs
from wgtoon.renderer.layouts import EDGE_GROUP, SEGMENT, SPAN
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.meshes import EDGES_PER_BUFFER, SPAN_EDGES, Page
from wgtoon.renderer.resources.textures import sampled
from wgtoon.scene.edges import EDGE_FLAGS

LIST_HEADER = 8
"""The bytes of the count before a list's items."""
MOST_SEGMENTS = 2_000_000

_MOST_SPANS = 65535
_CANDIDATE_BYTES = 8
# From some sides far more edges show than on average: rough ground seen at a low angle.
SEGMENT_MARGIN, SPARE_SEGMENTS = 8, 65536


class Dispatch(NamedTuple):
    pipeline: Pipeline
    bind_groups: Sequence[wgpu.GPUBindGroup]
    """From group 1 on."""
    workgroups: tuple[int, ...]

    def record(self, compute_pass: wgpu.GPUComputePassEncoder) -> None:
        compute_pass.set_pipeline(self.pipeline.handle)
        for index, group in enumerate(self.bind_groups, start=1):
            compute_pass.set_bind_group(index, group)
        compute_pass.dispatch_workgroups(*self.workgroups)


class _Key(NamedTuple):
    """What the edges of one dispatch share."""

    page: Page
    width_map: Texture | None
    width_channel: int
    inner_edges: int
    width_uvs: WidthUvs | None
    shells: wgpu.GPUBuffer | None


class _Group(NamedTuple):
    key: _Key
    edge_buffer: wgpu.GPUBuffer
    spans: NDArray[Any]
    expected: float


class Segments:
    """Of the solid items or the see-through ones. Without smoothing, only of those with ink."""

    def __init__(self, scene: GpuScene, translucent: bool, antialias: bool, hidden: bool) -> None:
        gpu, groups = scene.gpu, list(_groups(scene, translucent, antialias))
        self.expected = sum(each.expected for each in groups)
        wanted = [
            min(
                int(each.spans["edge_count"].sum()), SEGMENT_MARGIN * each.expected + SPARE_SEGMENTS
            )
            for each in groups
        ]
        shrink = min(MOST_SEGMENTS / max(sum(wanted), 1), 1)
        capacities = [int(each * shrink) + 1 for each in wanted]
        self.capacity = sum(capacities)
        self.buffer = gpu.buffer(
            LIST_HEADER + SEGMENT.size * (self.capacity + 1), "STORAGE|COPY_DST"
        )

        counters = 2 ** max(len(groups), 128).bit_length()
        self._counter_bytes = 4 * counters
        size = self._counter_bytes + _CANDIDATE_BYTES * (self.capacity + 1)
        self._candidates = gpu.buffer(size, "STORAGE|COPY_DST")
        finding, projecting, first = [], [], 0
        for number, (group, capacity) in enumerate(zip(groups, capacities, strict=True)):
            page, width_map, width_channel, inner_edges, width_uvs, shells = group.key
            uvs = page.buffer("uvs" if width_map else "position")
            if width_uvs:
                uvs, kernel, inputs, workgroups = width_uvs.worked_out(gpu, uvs)
                finding.append(Dispatch(kernel, inputs, workgroups))
            threads = thread_count(gpu, group.expected)
            uniform = EDGE_GROUP.pack(
                number=number,
                first=first,
                capacity=capacity,
                inner_edges=inner_edges,
                thread_count=threads,
            )
            resources = {
                "edge_group": gpu.upload(uniform.ljust(32, b"\0"), "UNIFORM"),
                "candidates": self._candidates,
                "instances": scene.instances.buffer,
                "edges": group.edge_buffer,
                "positions": page.buffer("position"),
                "spans": gpu.upload(group.spans.tobytes(), "STORAGE"),
                "segments": self.buffer,
                "shells": shells or page.buffer("shell"),
                "uvs": uvs,
                "colors": page.buffer("color" if width_channel else "position"),
                **sampled(gpu, "width_map", width_map, srgb=False),
            }
            shared = (("MOST_EDGE_GROUPS", counters), ("HIDDEN_LINES", hidden))
            painted = (("HAS_WIDTH_MAP", bool(width_map)), ("WIDTH_CHANNEL", width_channel))
            find = gpu.recent(ink_kernel, "edges find", "find_edges", shared)
            project = gpu.recent(ink_kernel, "edges project", "project_edges", shared + painted)
            finding.append(Dispatch(find, [find.bind(gpu, 1, resources)], (len(group.spans),)))
            bound = [project.bind(gpu, index, resources) for index in (1, 2)]
            projecting.append(Dispatch(project, bound, (threads // WORKGROUP,)))
            first += capacity
        self.dispatches = finding + projecting

    def clear(self, recorder: Recorder) -> None:
        recorder.encoder.clear_buffer(self._candidates, 0, self._counter_bytes)
        recorder.encoder.clear_buffer(self.buffer, 0, LIST_HEADER)


def is_traced(item: Item, translucent: bool, antialias: bool) -> bool:
    rule = coverage.inked_when_see_through if translucent else coverage.solid
    in_layer = coverage.is_see_through(item) == translucent and rule(item) is not None
    return in_layer and (antialias or item.style.structure.outline is not None)


def _groups(scene: GpuScene, translucent: bool, antialias: bool) -> Iterator[_Group]:
    runs: dict[_Key, list[tuple[int, ...]]] = defaultdict(list)
    expected: dict[_Key, float] = defaultdict(float)
    for instance, item in enumerate(scene.items):
        if is_traced(item, translucent, antialias):
            page, number, key = item.slot.page, item.slot.number, _key_of(item, antialias)
            edges = page.uploads[number].edges
            start, end = edges.part_starts[item.part : item.part + 2]
            sides = (item.paint.double_sided, item.mirrored)
            runs[key].append((page.first_edges[number] + start, end - start, instance, *sides))
            expected[key] += edges.expected_count * (end - start) / max(len(edges.rows), 1)
    for key, listed in runs.items():
        spans = _spans_of(np.array(listed, SPAN.dtype))
        buffers, spans["first_edge"] = np.divmod(spans["first_edge"], EDGES_PER_BUFFER)
        for number, edge_buffer in enumerate(key.page.edge_buffers):
            own = spans[buffers == number]
            for start in range(0, len(own), _MOST_SPANS):
                some = own[start : start + _MOST_SPANS]
                yield _Group(key, edge_buffer, some, expected[key] * len(some) / len(spans))


def _key_of(item: Item, antialias: bool) -> _Key:
    page, outline = item.slot.page, item.style.structure.outline
    creases = EDGE_FLAGS["HARD"] if outline and outline.creases else 0
    return _Key(
        page,
        outline.width_map if outline and "uvs" in page.attributes else None,
        outline.width_channel if outline and "color" in page.attributes else 0,
        EDGE_FLAGS["SEAM"] if antialias else creases,
        WidthUvs.of(item),
        item.character.shells if item.character and item.style.structure.character.role else None,
    )


def _spans_of(runs: NDArray[Any]) -> NDArray[Any]:
    """Cuts spans of any length into ones of at most SPAN_EDGES."""
    counts = (runs["edge_count"].astype(np.int64) + SPAN_EDGES - 1) // SPAN_EDGES
    spans = np.repeat(runs, counts)
    skipped = (np.arange(len(spans)) - np.repeat(np.cumsum(counts) - counts, counts)) * SPAN_EDGES
    spans["first_edge"] = spans["first_edge"] + skipped
    spans["edge_count"] = np.minimum(spans["edge_count"] - skipped, SPAN_EDGES)
    return spans
