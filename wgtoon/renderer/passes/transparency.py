"""The passes that draw what is see-through, over the solid surfaces and their ink."""

from functools import cached_property

import numpy as np
import wgpu

from wgsl.compose.shader import constants
from wgsl.params.effects import Target
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import BLENDS, Pipeline, render_pipeline
from wgtoon.renderer.gpu.bindings import bind, groups_of
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.bounds import covered_by_items
from wgtoon.renderer.passes.forward import RenderTarget
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.targets import color_attachment

_FRAGMENT_BYTES = 16
_MOST_FRAGMENTS = 2**23 - 1
# The list holds at least 8 layers over the whole of a band, and 32 over a small image.
_BAND_TEXELS = 2**20
_LAYERS = 32


class OrderedPass(Pass):
    """Blends MToon's materials in the order that they ask for, and then from far to near."""

    label = "ordered blending"

    def __init__(self, target: RenderTarget, color: Target) -> None:
        self._target, self._color = target, color
        self._scene_pass = target.scene_pass.blending("blended", coverage.ordered, "greater-equal")
        self.reads = (*target.needs, color.name, target.depth.name)
        self.writes = (color.name,)

    def prepare(self, frame: Frame) -> None:
        frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)

    def record(self, frame: Frame) -> None:
        scene, view = frame.scene, self._target.lit_view(frame)
        draws = scene.draw_list(self._scene_pass, self._target.lights.lighting)
        singly = [
            each._replace(first_instance=each.first_instance + at, instance_count=1)
            for each in draws.draws
            for at in range(each.instance_count)
        ]
        items = [scene.items[each.first_instance] for each in singly]
        centers = frame.snapshot.pose.centers[[item.row for item in items]]
        parts, queues = np.array([(item.part, item.paint.draw_order) for item in items]).T
        order = np.lexsort([parts, centers @ frame.snapshot.camera.axes().back, queues])
        render_pass = frame.recorder.render_pass(self._attachments)
        draws.draw(render_pass, view, [singly[at] for at in order.tolist()])
        render_pass.end()

    @cached_property
    def _attachments(self) -> Attachments:
        return self._target.over(self.label, self._color)


class TransparencyPass(Pass):
    """Lists every see-through fragment by texel, then blends each list in order of depth."""

    label = "transparency"

    def __init__(self, target: RenderTarget, color: Target) -> None:
        self._target, self._color = target, color
        shader = f"{target.scene_pass.shader} fragments list_fragments"
        blending = target.scene_pass.blending("listed", coverage.unordered, None)
        self._scene_pass = blending._replace(shader=shader)
        self.reads = (*target.needs, color.name, target.depth.name)
        self.writes = (color.name,)
        self._band_rows = min(max(_BAND_TEXELS // color.size[0], 1), color.size[1])
        self._block_columns = -(-color.size[0] // shaders.BLOCK_SIDE)
        self._cleared = Recorded()

    def prepare(self, frame: Frame) -> None:
        frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)

    def record(self, frame: Frame) -> None:
        recorder, view = frame.recorder, self._target.lit_view(frame)
        draws = frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)
        left, top, width, height = covered_by_items(frame, self._target.view, coverage.unordered)
        fragments, heads, blocks = self._buffers
        listing, blending = self._bind_groups
        if recorder.must_update(self._cleared, True):  # Blending leaves them clear.
            recorder.encoder.clear_buffer(heads)
        for first in range(top, top + height * (width > 0), self._band_rows):
            band = (left, first, width, min(self._band_rows, top + height - first))
            recorder.write(fragments, np.array([0, first], np.uint32).tobytes())
            recorder.encoder.clear_buffer(blocks)
            recorder.write(blocks, np.uint32(first).tobytes())
            render_pass = recorder.render_pass(self._attachments)
            render_pass.set_scissor_rect(*band)
            draws.replay(render_pass, view, listing)
            render_pass.end()

            render_pass = recorder.render_pass(self._attachments)
            render_pass.set_scissor_rect(*band)
            render_pass.set_pipeline(self._blending.handle)
            for index, group in enumerate((view, *blending)):
                render_pass.set_bind_group(index, group)
            render_pass.draw(6 * self._block_count(band[3]))
            render_pass.end()

    def _block_count(self, rows: int) -> int:
        return self._block_columns * -(-rows // shaders.BLOCK_SIDE)

    @cached_property
    def _buffers(self) -> tuple[wgpu.GPUBuffer, wgpu.GPUBuffer, wgpu.GPUBuffer]:
        gpu, texels = self._target.targets.gpu, self._band_rows * self._color.size[0]
        capacity = min(_LAYERS * texels, _MOST_FRAGMENTS)
        return (
            gpu.buffer(_FRAGMENT_BYTES * (capacity + 1), "STORAGE|COPY_DST"),
            gpu.buffer(4 * texels, "STORAGE|COPY_DST"),
            gpu.buffer(4 * (1 + self._block_count(self._band_rows)), "STORAGE|COPY_DST"),
        )

    @cached_property
    def _blending(self) -> Pipeline:
        return self._target.targets.gpu.recent(_blending_pipeline, self._color.format)

    @cached_property
    def _bind_groups(self) -> tuple[wgpu.GPUBindGroup, list[wgpu.GPUBindGroup]]:
        targets, (fragments, heads, blocks) = self._target.targets, self._buffers
        depth = targets[self._target.depth]
        resources = {"fragments": fragments, "heads": heads, "blocks": blocks, "depth_table": depth}
        listing = groups_of(shaders.files("passes", "fragments list_fragments"))[2]
        return bind(targets.gpu, listing, resources), [
            self._blending.bind(targets.gpu, index, resources) for index in (1, 2)
        ]

    @cached_property
    def _attachments(self) -> Attachments:
        view = self._target.targets[self._color].create_view()
        return Attachments(self.label, [color_attachment(view, load_op="load")])


def _blending_pipeline(gpu: Gpu, texel_format: str) -> Pipeline:
    targets: list[dict[str, object]] = [{"format": texel_format, "blend": BLENDS["over"]}]
    files = shaders.files("passes", "fragments blend_fragments")
    shader = shaders.joined(*files, constants(BLOCK_SIDE=shaders.BLOCK_SIDE))
    return render_pipeline(gpu, shader, "blend_fragments", targets)


class TranslucentMarksPass(Pass):
    """Adds the front of what is see-through to the depth and the marks, so that it can be inked."""

    label = "translucent marks"

    def __init__(self, target: RenderTarget) -> None:
        self._target = target
        self._scene_pass = target.scene_pass.translucent_marks()
        self.writes = (target.marks.name, target.depth.name)
        self.reads = (*target.needs, *self.writes)

    def prepare(self, frame: Frame) -> None:
        frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)

    def record(self, frame: Frame) -> None:
        view = self._target.lit_view(frame)
        draws = frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)
        render_pass = frame.recorder.render_pass(self._attachments)
        draws.replay(render_pass, view)
        render_pass.end()

    @cached_property
    def _attachments(self) -> Attachments:
        return self._target.over(self.label, self._target.marks)
