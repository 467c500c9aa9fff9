"""Outlines: a compute pass lists the edges to ink, and one indirect draw inks each list."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import wgpu

from wgsl.compose.bindings import texture_switches
from wgsl.params.outline import Outline
from wgtoon.core.arrays import Integers
from wgtoon.renderer import layouts, pipelines, shaders
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.items import Item
from wgtoon.renderer.pages import Page
from wgtoon.renderer.paints import PaintBinding, bind_paint
from wgtoon.renderer.target import Target

# These follow hosts/strokes.wgsl and hosts/contours.wgsl.
_SPAN_FACES = 64
_SPANS_PER_LISTER = 64
_MOST_SPANS = 65535
_HEADER_WORDS = 7
_MARKS_BYTES = 4 * (4 + _SPAN_FACES)

# Glass is outlined, but the clear margin of a decal is not.
_FAINTEST_INKED_ALPHA = 0.1
_CAP_ERROR_PIXELS = 0.2
_MOST_CAP_STEPS = 12


class StrokeList:
    """Up to _MOST_SPANS spans of one page that are inked alike."""

    def __init__(
        self,
        gpu: Gpu,
        page: Page,
        outline: Outline,
        binding: PaintBinding,
        spans: Integers,
        instances: wgpu.GPUBuffer,
        target: Target,
    ) -> None:
        steps = _cap_steps(outline)
        self._indices = gpu.once(_strip_indices, steps)
        self._paint = bind_paint(gpu, binding)
        switches = (
            ("MAPPED", page.mapped),
            ("TEXTURED", bool(binding.texture)),
            ("CUT_OUT", binding.cutoff > 0),
            *texture_switches(outline),
        )
        self._pipeline = gpu.once(pipelines.ink, switches, target)

        size = 4 * (_HEADER_WORDS + 3 * int(spans[:, 1].sum()))
        self._list = gpu.device.create_buffer(size=size, usage="STORAGE|INDIRECT|COPY_DST")
        header = np.array([self._indices.size // 2, 0, 0, 0, 0, 0, steps], np.uint32)
        gpu.device.queue.write_buffer(self._list, 0, header)

        shared = (
            self._list,
            gpu.upload(spans, "STORAGE"),
            instances,
            page.indices,
            page.streams[0],
        )
        colors = page.streams[2:4] if page.mapped else page.streams
        marks = gpu.device.create_buffer(size=_MARKS_BYTES * len(spans), usage="STORAGE")
        self._steps = [
            (gpu.once(pipelines.contours, "find_contours"), len(spans)),
            (gpu.once(pipelines.contours, "count_contours"), 1),
            (gpu.once(pipelines.contours, "list_contours"), -(-len(spans) // _SPANS_PER_LISTER)),
        ]
        self._finding = layouts.bind(gpu, layouts.CONTOURS, *shared, page.opposites, marks)
        self._drawing = layouts.bind(gpu, layouts.INK, *shared, *colors)

    def find(self, compute_pass: wgpu.GPUComputePassEncoder) -> None:
        compute_pass.set_bind_group(1, self._paint)
        compute_pass.set_bind_group(2, self._finding)
        for pipeline, workgroups in self._steps:
            compute_pass.set_pipeline(pipeline)
            compute_pass.dispatch_workgroups(workgroups)

    def draw(self, encoder: wgpu.GPURenderCommandsMixin) -> None:
        encoder.set_pipeline(self._pipeline)
        encoder.set_bind_group(1, self._paint)
        encoder.set_bind_group(2, self._drawing)
        encoder.set_index_buffer(self._indices, "uint16")
        encoder.draw_indexed_indirect(self._list, 0)


def stroke_lists(
    gpu: Gpu, items: Sequence[Item], instances: wgpu.GPUBuffer, target: Target
) -> list[StrokeList]:
    groups: dict[tuple[Page, Outline, PaintBinding], list[tuple[int, ...]]] = defaultdict(list)
    for instance, item in enumerate(items):
        if (outline := item.look.outline) and outline.width:
            flags = item.paint.double_sided | item.mirrored << 1
            run = (item.first_face, item.face_count, instance, flags)
            groups[item.page, outline, _binding_of(item, outline)].append(run)
    return [
        StrokeList(gpu, *key, spans[start : start + _MOST_SPANS], instances, target)
        for key, runs in groups.items()
        for spans in [_spans_of(np.array(runs))]
        for start in range(0, len(spans), _MOST_SPANS)
    ]


def _binding_of(item: Item, outline: Outline) -> PaintBinding:
    paint = item.paint
    cutoff = {"opaque": 0, "mask": paint.alpha_cutoff, "blend": _FAINTEST_INKED_ALPHA}[
        paint.alpha_mode
    ]
    texture = paint.texture if cutoff or outline.surface_mix or outline.multiply else None
    return PaintBinding(outline, texture, cutoff=cutoff)


def _spans_of(runs: Integers) -> Integers:
    """Cuts rows of (first face, face count, instance, flags) into ones of at most _SPAN_FACES."""
    counts = -(-runs[:, 1] // _SPAN_FACES)
    spans = np.repeat(runs, counts, axis=0)
    skipped = (np.arange(len(spans)) - np.repeat(np.cumsum(counts) - counts, counts)) * _SPAN_FACES
    spans[:, 0] += skipped
    spans[:, 1] = np.minimum(spans[:, 1] - skipped, _SPAN_FACES)
    return spans.astype(np.uint32)


def _cap_steps(outline: Outline) -> int:
    """Enough straight pieces for a quarter disc to look round."""
    if outline.units != "pixels":
        return _MOST_CAP_STEPS // 2
    half_step = math.acos(max(1 - _CAP_ERROR_PIXELS / outline.width, 0))
    return min(max(math.ceil(math.pi / 4 / half_step), 2), _MOST_CAP_STEPS)


def _strip_indices(gpu: Gpu, cap_steps: int) -> wgpu.GPUBuffer:
    corners = 2 * (cap_steps + 1)
    strip = np.arange(corners - 2)[:, None] + np.arange(3)
    group = np.arange(shaders.STROKES_PER_GROUP)[:, None, None] * corners + strip
    return gpu.upload(group.astype(np.uint16), "INDEX")
