"""The two passes of inking: compute steps that trace edges, and a draw that composites them."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.params.effects import Target
from wgsl.params.outline import widest
from wgtoon.renderer.draw.pipelines import Pipeline, render_pipeline
from wgtoon.renderer.draw.scene_pass import LAYERS
from wgtoon.renderer.draw.shaders import BLOCK_SIDE, Switches
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments, TextureToTexture
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.ink.segments import LIST_HEADER, Dispatch, Segments, is_traced
from wgtoon.renderer.ink.shaders import WORKGROUP, ink_kernel, ink_shader, thread_count
from wgtoon.renderer.layouts import INK_PASS, STROKE
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.bounds import covered_by_items, covered_by_scene
from wgtoon.renderer.passes.forward import RenderTarget
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.targets import color_attachment
from wgtoon.scene.lights import PointLight, Sun

InkMode: TypeAlias = Literal["drawn", "visible", "hidden"]
"""Strokes are drawn, or else the visible or the hidden ones are only listed, for vector output."""

MOST_STROKES = 2_300_000
# The fine grid's cells are this share of the image's height, and at least this many pixels.
CELL_SHARE, LEAST_CELL = 1 / 64, 5
COARSE_CELL = 3


class InkBuffers:
    """What tracing leaves for the composite. The solid and the see-through layer share them."""

    def __init__(self, target: RenderTarget, mode: InkMode) -> None:
        self._target, view, self.mode = target, target.view, mode
        image_height = target.targets.tile.image_size[1]
        fine = max(CELL_SHARE * image_height, LEAST_CELL) * view.scale
        self.cell_sides = fine, COARSE_CELL * fine
        self.block_count = math.prod(-(-side // BLOCK_SIDE) for side in view.size)
        self.texels = self.block_count * BLOCK_SIDE**2
        cells = [math.prod(int(side / each) + 4 for side in view.size) for each in self.cell_sides]
        self.first_cells = self.block_count, self.block_count + cells[0]
        self._cell_count = sum(cells)
        self._cleared = Recorded()

    @cached_property
    def resources(self) -> dict[str, object]:
        targets, usage = self._target.targets, "STORAGE|COPY_DST"
        return {
            "depth_table": targets[self._target.depth],
            "marks": targets[self._target.marks],
            "crossings": targets.gpu.buffer(4 * self.texels, usage),
            "ink": targets.gpu.buffer(8 * self.texels, usage),
            "grid": targets.gpu.buffer(4 * (self.block_count + self._cell_count), usage),
        }

    def clear(self, frame: Frame, keeps_crowding: bool) -> None:
        recorder = frame.recorder
        if recorder.must_update(self._cleared, True):  # The composite leaves them clear.
            recorder.encoder.clear_buffer(self.resources["crossings"])
            recorder.encoder.clear_buffer(self.resources["ink"])
        size = 4 * self.block_count if keeps_crowding else None
        recorder.encoder.clear_buffer(self.resources["grid"], 0, size)


class TracePass(Pass):
    """Finds the edges that show, notes where they cross between texels, and draws their ink."""

    def __init__(
        self, target: RenderTarget, buffers: InkBuffers, translucent: bool, is_first: bool
    ) -> None:
        self._target, self._buffers = target, buffers
        self._translucent, self._is_first = translucent, is_first
        self.label = "translucent edges" if translucent else "edges"
        self.reads, self.writes = (target.depth.name, target.marks.name), (self.label,)
        self._traces: WeakKeyDictionary[Segments, Trace] = WeakKeyDictionary()

    def prepare(self, frame: Frame) -> None:
        self._traced(frame.scene)

    def _traced(self, scene: GpuScene) -> tuple[Segments, "Trace"]:
        target, buffers = self._target, self._buffers
        traits = (self._translucent, target.scene_pass.antialias, buffers.mode == "hidden")
        if (segments := scene.derived(Segments, *traits)) not in self._traces:
            self._traces[segments] = Trace(scene, segments, target, buffers, self._translucent)
        return segments, self._traces[segments]

    def record(self, frame: Frame) -> None:
        recorder, target = frame.recorder, self._target
        view, (segments, trace) = frame.through(target.view), self._traced(frame.scene)
        if self._buffers.mode != "drawn":
            frame.stroke_lists.append((trace.strokes, target.view.scale))
        self._buffers.clear(frame, keeps_crowding=not self._is_first)
        segments.clear(recorder)
        dispatches = trace.begin(frame)
        if not self._translucent:
            frame.solid_ink = trace.redrawing()
        elif self._buffers.mode == "drawn":
            dispatches += frame.solid_ink
        compute_pass = recorder.compute_pass(self.label)
        compute_pass.set_bind_group(0, view)
        for each in (*segments.dispatches, *dispatches):
            each.record(compute_pass)
        compute_pass.end()


class Trace:
    """The lists and the dispatches that trace one scene's segments in one view."""

    def __init__(
        self,
        scene: GpuScene,
        segments: Segments,
        target: RenderTarget,
        buffers: InkBuffers,
        translucent: bool,
    ) -> None:
        gpu, antialias = scene.gpu, target.scene_pass.antialias
        self._gpu, self._view, self._buffers = gpu, target.view, buffers
        self._translucent, self._expected = translucent, segments.expected
        items = [item for item in scene.items if is_traced(item, translucent, antialias)]
        outlines = {item.style.structure.outline for item in items} - {None}
        finds_borders = _can_meet(scene) and (
            antialias or any(each and (each.contacts or each.cut_outs) for each in outlines)
        )

        capacity = min(segments.capacity + buffers.texels // 8, MOST_STROKES) if outlines else 1
        usage = "STORAGE|COPY_DST|COPY_SRC"
        self.strokes = gpu.buffer(LIST_HEADER + STROKE.size * (capacity + 1), usage)
        self._borders = gpu.buffer(8 + 4 * (buffers.texels // 2) * finds_borders, usage)
        self._uniform, self._written = gpu.buffer(INK_PASS.size, "UNIFORM|COPY_DST"), Recorded()
        resources = buffers.resources | {
            "ink_pass": self._uniform,
            "strokes": self.strokes,
            "styles": scene.ink_styles,
            "segments": segments.buffer,
            "borders": self._borders,
        }
        switches: Switches = (
            ("ANTIALIAS", antialias),
            ("HIDDEN_LINES", buffers.mode == "hidden"),
            ("HAS_CUT_OUTS", _has_cut_outs(scene)),
            ("DRAWS_NORMALS", target.scene_pass.shader == LAYERS["normals"].shader),
        )
        steps = [("tracing trace", "trace_segments")]
        if finds_borders and buffers.mode != "hidden":
            steps += [("tracing borders", "find_borders"), ("tracing borders", "trace_borders")]
        if outlines:
            steps += [("draw", "thin_strokes")]
            steps += [("draw", "draw_strokes")] * (buffers.mode == "drawn")
        self._kernels = {}
        for files, entry_point in steps:
            kernel = gpu.recent(ink_kernel, f"canvas lists {files}", entry_point, switches)
            self._kernels[entry_point] = kernel, [kernel.bind(gpu, 1, resources)]
        self._resources, self._switches = resources, switches
        self._outlines: object = None
        self._threads, self._swells = 0, False

    def begin(self, frame: Frame) -> list[Dispatch]:
        """Records what must come before the compute pass, and gives the dispatches."""
        recorder, buffers = frame.recorder, self._buffers
        if self._outlines is not frame.scene.outlines:
            self._fit(frame)
        left, top, width, height = (0, 0, 0, 0)
        if "find_borders" in self._kernels:
            recorder.encoder.clear_buffer(self._borders, 0, 4)
            left, top, width, height = (
                covered_by_items(frame, self._view, coverage.inked_when_see_through)
                if self._translucent
                else covered_by_scene(frame, self._view)
            )
        recorder.encoder.clear_buffer(self.strokes, 0, LIST_HEADER)
        key = (left, top, self._threads, _towards_light(frame) if self._swells else (0, 0))
        if recorder.must_update(self._written, key):
            uniform = INK_PASS.pack(
                towards_light=key[3],
                corner=(left, top),
                cell_sides=buffers.cell_sides,
                first_cells=buffers.first_cells,
                thread_count=self._threads,
                is_translucent=self._translucent,
            )
            recorder.write(self._uniform, uniform)
        searched = (-(-width // WORKGROUP), -(-height // BLOCK_SIDE))
        return [
            Dispatch(*kernel, searched if name == "find_borders" else (self._threads // WORKGROUP,))
            for name, kernel in self._kernels.items()
        ]

    def redrawing(self) -> Iterator[Dispatch]:
        """Draws its strokes again, over the see-through surfaces that lie behind them."""
        if "draw_strokes" in self._kernels:
            yield Dispatch(*self._redraw, (self._threads // WORKGROUP,))

    @cached_property
    def _redraw(self) -> tuple[Pipeline, list[wgpu.GPUBindGroup]]:
        kernel = self._gpu.recent(ink_kernel, "canvas lists draw", "redraw_strokes", self._switches)
        return kernel, [kernel.bind(self._gpu, 1, self._resources)]

    def _fit(self, frame: Frame) -> None:
        """llvmpipe ends a thread's loops after 65,535 turns, so wide lines need more threads."""
        self._outlines = outlines = frame.scene.outlines
        height = frame.tile.image_size[1]
        reach = widest(outlines, height)
        pixels = max(reach["pixels"], reach["screen"] * height, height / 50 * bool(reach["world"]))
        items = self._expected + self._buffers.texels / 64
        self._threads = thread_count(self._gpu, items * max(pixels * self._view.scale / 24, 1) ** 2)
        self._swells = any(each.swell for each in outlines)


def _can_meet(scene: GpuScene) -> bool:
    """Whether it has a cut-out or more than one shell, without which there are no borders."""
    return (
        len(scene.layout.placed) > 1
        or len(scene.items[0].slot.upload.edges.shells.areas) > 1
        or _has_cut_outs(scene)
    )


def _has_cut_outs(scene: GpuScene) -> bool:
    return any(item.paint.alpha_mode != "opaque" for item in scene.items)


def _towards_light(frame: Frame) -> tuple[float, float]:
    key, (right, up, _) = frame.snapshot.lights[0], frame.snapshot.camera.axes()
    if isinstance(key, Sun):
        way = np.array(key.direction)
    else:
        assert isinstance(key, PointLight)
        way = np.subtract(key.position, frame.snapshot.pose.sphere.center)
        way /= max(math.hypot(*way), 1e-30)
    return float(way @ right), float(-way @ up)


class CompositePass(Pass):
    """Copies the picture, and draws the blocks that hold an edge again over the copy."""

    def __init__(
        self,
        target: RenderTarget,
        buffers: InkBuffers,
        trace: TracePass,
        source: Target,
        straightens: bool,
    ) -> None:
        self._targets, self._view, self._buffers = target.targets, target.view, buffers
        self._source, self._straightens = source, straightens
        self.label = trace.label.replace("edges", "ink")
        self.target = source._replace(name="inked") if source == target.color else target.color
        self.reads, self.writes = (source.name, *trace.writes), (self.target.name,)

    def prepare(self, frame: Frame) -> None:
        _ = self._draw

    def record(self, frame: Frame) -> None:
        copy, attachments, pipeline, bind_group, indices = self._draw
        copy.encode(frame.recorder.encoder)
        render_pass = frame.recorder.render_pass(attachments)
        render_pass.set_pipeline(pipeline.handle)
        render_pass.set_bind_group(0, self._view.bind_group)
        render_pass.set_bind_group(1, bind_group)
        render_pass.set_index_buffer(indices, "uint32")
        render_pass.draw_indexed(6 * self._buffers.block_count)
        render_pass.end()

    @cached_property
    def _draw(
        self,
    ) -> tuple[TextureToTexture, Attachments, Pipeline, wgpu.GPUBindGroup, wgpu.GPUBuffer]:
        targets, gpu = self._targets, self._targets.gpu
        texel_format = targets.plain_format(self.target)
        pipeline = gpu.recent(
            _composite_pipeline, texel_format, targets.encodes_srgb, self._straightens
        )
        resources = self._buffers.resources | {"source": targets.plain(self._source)}
        corners = 4 * np.arange(self._buffers.block_count)[:, None] + (0, 1, 2, 2, 1, 3)
        return (
            TextureToTexture(targets[self._source], targets[self.target]),
            Attachments(self.label, [color_attachment(targets.plain(self.target), load_op="load")]),
            pipeline,
            pipeline.bind(gpu, 1, resources),
            gpu.upload(corners.astype(np.uint32), "INDEX"),
        )


def _composite_pipeline(
    gpu: Gpu, texel_format: str, encodes_srgb: bool, straightens: bool
) -> Pipeline:
    shader = ink_shader("canvas composite", (("STRAIGHTENS", straightens),), encodes_srgb)
    return render_pipeline(gpu, shader, "composite_ink", [{"format": texel_format}])
