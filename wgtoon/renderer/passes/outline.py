"""Outlines: a compute pass lists the edges to ink, and one indirect draw inks each list."""

from collections import defaultdict
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from wgsl.compose.bindings import texture_switches, wgsl_accessors
from wgsl.compose.shader import Shader, Source, constants
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.outline import Outline
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline, compute_pipeline, scene_pipeline
from wgtoon.renderer.draw.scene_pass import LAYERS, ScenePass
from wgtoon.renderer.draw.shaders import Switches
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.layouts import SPAN
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.materials import PaintBinding, Style, cap_steps, paint_resources
from wgtoon.renderer.resources.meshes import HARD_EDGE, OPEN_BORDER, Page
from wgtoon.renderer.resources.views import View

STROKES = "strokes"

_STROKES_PER_GROUP = 32
_SPAN_FACES = 64
_SPANS_PER_LISTER = 64
_MOST_SPANS = 65535
_HEADER_WORDS = 7
_MARKS_BYTES = 4 * (4 + _SPAN_FACES)
# Glass is outlined, but the clear margin of a decal is not.
_FAINTEST_INKED_ALPHA = 0.1


class ContourPass(Pass):
    label = "contours"
    reads = (POSE,)
    writes = (STROKES,)

    def __init__(self, view: View, scene_pass: ScenePass) -> None:
        self._view, self._scene_pass = view, scene_pass

    def record(self, frame: Frame) -> None:
        if lists := frame.scene.derived(stroke_lists, self._scene_pass):
            view = frame.through(self._view)
            compute_pass = frame.recorder.compute_pass(self.label)
            compute_pass.set_bind_group(0, view)
            for strokes in lists:
                strokes.find(compute_pass)
            compute_pass.end()


class StrokeList:
    """Up to _MOST_SPANS spans of one page that are inked alike."""

    def __init__(
        self,
        scene: GpuScene,
        page: Page,
        style: Style,
        paint: PaintBinding,
        spans: NDArray[Any],
        scene_pass: ScenePass,
    ) -> None:
        gpu, outline = scene.gpu, style.look.outline
        assert outline
        steps = cap_steps(outline)
        self._indices = gpu.cached(_strip_indices, steps)
        switches = (
            ("HAS_UVS", "uvs" in page.buffers),
            ("HAS_COLORS", "color" in page.buffers),
            ("TEXTURED", bool(paint.texture)),
            ("CUT_OUT", paint.cutoff > 0),
            *texture_switches(outline),
        )
        self._pipeline = gpu.recent(_ink_pipeline, switches, scene_pass)
        contours = _shader(*shaders.files("hosts", "contours"))
        self._steps = [
            (gpu.recent(compute_pipeline, contours, entry_point), workgroups)
            for entry_point, workgroups in (
                ("find_contours", len(spans)),
                ("count_contours", 1),
                ("list_contours", -(-len(spans) // _SPANS_PER_LISTER)),
            )
        ]

        size = 4 * (_HEADER_WORDS + 3 * int(spans["face_count"].sum()))
        self._list = gpu.buffer(size, "STORAGE|INDIRECT|COPY_DST")
        header = np.array([self._indices.size // 2, 0, 0, 0, 0, 0, steps], np.uint32)
        gpu.device.queue.write_buffer(self._list, 0, header)
        positions = page.buffers["position"]
        resources = {
            **style.outline.resources,
            **paint_resources(gpu, paint),
            "list": self._list,
            "spans": gpu.upload(spans.tobytes(), "STORAGE"),
            "instances": scene.instances.buffer,
            "indices": page.indices,
            "positions": positions,
            "opposites": page.opposites,
            "marks": gpu.buffer(_MARKS_BYTES * len(spans), "STORAGE"),
            "uvs": page.buffers.get("uvs", positions),
            "colors": page.buffers.get("color", positions),
        }
        self._finding, self._drawing = (
            [each.bind(gpu, index, resources) for index in (1, 2)]
            for each in (self._steps[0][0], self._pipeline)
        )

    def find(self, compute_pass: wgpu.GPUComputePassEncoder) -> None:
        for index, group in enumerate(self._finding, start=1):
            compute_pass.set_bind_group(index, group)
        for pipeline, workgroups in self._steps:
            compute_pass.set_pipeline(pipeline.handle)
            compute_pass.dispatch_workgroups(workgroups)

    def draw(self, render_pass: wgpu.GPURenderPassEncoder) -> None:
        render_pass.set_pipeline(self._pipeline.handle)
        for index, group in enumerate(self._drawing, start=1):
            render_pass.set_bind_group(index, group)
        render_pass.set_index_buffer(self._indices, "uint16")
        render_pass.draw_indexed_indirect(self._list, 0)


def stroke_lists(scene: GpuScene, scene_pass: ScenePass) -> list[StrokeList]:
    groups: dict[tuple[Page, Style, PaintBinding], list[tuple[int, ...]]] = defaultdict(list)
    for instance, item in enumerate(scene.items):
        if item.style.structure.outline:
            run = (
                item.first_face,
                item.face_count,
                instance,
                item.paint.double_sided,
                item.mirrored,
            )
            groups[item.page, item.style, _binding_of(item)].append(run)
    return [
        StrokeList(scene, *key, spans[start : start + _MOST_SPANS], scene_pass)
        for key, runs in groups.items()
        for spans in [_spans_of(np.array(runs, SPAN.dtype))]
        for start in range(0, len(spans), _MOST_SPANS)
    ]


def _binding_of(item: Item) -> PaintBinding:
    paint, outline = item.paint, item.style.look.outline
    assert outline
    cutoffs = {"opaque": 0, "mask": paint.alpha_cutoff, "blend": _FAINTEST_INKED_ALPHA}
    cutoff = cutoffs[paint.alpha_mode]
    texture = paint.texture if cutoff or outline.surface_mix or outline.multiply else None
    return PaintBinding(texture, cutoff=cutoff)


def _spans_of(runs: NDArray[Any]) -> NDArray[Any]:
    """Cuts spans of any length into ones of at most _SPAN_FACES."""
    counts = (runs["face_count"].astype(np.int64) + _SPAN_FACES - 1) // _SPAN_FACES
    spans = np.repeat(runs, counts)
    skipped = (np.arange(len(spans)) - np.repeat(np.cumsum(counts) - counts, counts)) * _SPAN_FACES
    spans["first_face"] = spans["first_face"] + skipped
    spans["face_count"] = np.minimum(spans["face_count"] - skipped, _SPAN_FACES)
    return spans


def _strip_indices(gpu: Gpu, steps: int) -> wgpu.GPUBuffer:
    corners = 2 * (steps + 1)
    strip = np.arange(corners - 2)[:, None] + np.arange(3)
    group = np.arange(_STROKES_PER_GROUP)[:, None, None] * corners + strip
    return gpu.upload(group.astype(np.uint16), "INDEX")


def _shader(*sources: Source) -> Shader:
    shared = constants(
        STROKES_PER_GROUP=_STROKES_PER_GROUP, OPEN_BORDER=OPEN_BORDER, HARD_EDGE=HARD_EDGE
    )
    parameters = Source("generated parameters", wgsl_struct(Outline, "OutlineParameters"))
    return shaders.joined(
        *shaders.files("hosts", "strokes"), *sources, SPAN.source, shared, parameters
    )


def _ink_pipeline(gpu: Gpu, switches: Switches, scene_pass: ScenePass) -> Pipeline:
    own = constants(
        ENCODES_SRGB=scene_pass.encodes_srgb,
        DRAWS_NORMALS=scene_pass.shader == LAYERS["normals"].shader,
        **dict(switches),
    )
    accessors = Source("generated accessors", wgsl_accessors(Outline, "1"))
    shader = _shader(*shaders.paint_sources(), *shaders.files("hosts", "ink"), accessors, own)
    return scene_pipeline(gpu, shader, "ink", scene_pass)
