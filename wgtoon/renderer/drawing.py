"""Everything needed to draw one scene in one look, built once and replayed for each frame."""

from collections import defaultdict
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgtoon.arrays import dot
from wgtoon.camera import Camera
from wgtoon.looks.look import Look
from wgtoon.renderer import pipelines
from wgtoon.renderer.gpu import Gpu
from wgtoon.renderer.ink import stroke_lists
from wgtoon.renderer.items import list_items, part_offset
from wgtoon.renderer.lens import frame_uniform
from wgtoon.renderer.pages import Page, Slot, place
from wgtoon.renderer.posing import Poser
from wgtoon.renderer.surfaces import Surfaces, record
from wgtoon.renderer.target import DEPTH_FORMAT, Target
from wgtoon.scene.pose import Pose
from wgtoon.scene.scene import Scene

_KEPT_PER_SCENE = 4


class Drawing:
    def __init__(self, gpu: Gpu, pose: Pose, look: Look, light_count: int, target: Target) -> None:
        self._gpu = gpu
        self._frame = gpu.once(frame_uniform)[1]
        self._slots = place(gpu, pose.layout.nodes)
        surfaces = Surfaces(gpu, list_items(pose, look, self._slots), light_count, target)
        self._see_through = surfaces.see_through
        self._part_offsets = np.array(
            [part_offset(pose, surfaces.items[at]) for at in self._see_through]
        )
        self.has_blending = bool(surfaces.see_through)

        # The Instance struct of hosts/frame.wgsl.
        self._rows = np.array([item.row for item in surfaces.items], np.intp)
        self._instances = np.zeros((max(len(self._rows), 1), 4, 4), np.float32)
        colors = [
            (item.paint.color, (*item.look.material.base_rgba[:3], 1)) for item in surfaces.items
        ]
        self._instances[: len(colors), 3] = np.reshape(colors, (-1, 2, 4)).prod(axis=1)
        if target.is_raw:
            self._instances[: len(colors), 3, 0] = pose.layout.node_indices[self._rows] + 1
        self._instance_buffer = gpu.upload(self._instances, "VERTEX|STORAGE|COPY_DST")
        self._uploaded: int | None = None

        deforming: dict[Page, list[tuple[int, Slot]]] = defaultdict(list)
        for row in pose.layout.deforming:
            slot = self._slots[pose.layout.placed[row].node.index]
            deforming[slot.page].append((row, slot))
        self._posers = [Poser(gpu, pose, members) for members in deforming.values()]
        self._strokes = stroke_lists(
            gpu, [] if target.is_raw else surfaces.items, self._instance_buffer, target
        )

        encoder = gpu.device.create_render_bundle_encoder(
            color_formats=[target.texel_format],
            depth_stencil_format=DEPTH_FORMAT,
            sample_count=target.sample_count,
        )
        self._begin(encoder)
        record(encoder, surfaces.solid)
        for strokes in self._strokes:
            strokes.draw(encoder)
        self._bundles = [encoder.finish()]

    def holds(self, pose: Pose) -> bool:
        return self._uploaded == pose.serial and all(poser.holds(pose) for poser in self._posers)

    def take(self, pose: Pose) -> None:
        """Moves the GPU's copy to `pose`, for the commands that are submitted from now on."""
        self._uploaded = None
        self._instances[: len(self._rows), :3] = pose.matrices[self._rows, :3]
        self._gpu.device.queue.write_buffer(self._instance_buffer, 0, self._instances)
        for poser in self._posers:
            poser.take(pose)
        self._uploaded = pose.serial

    def find_strokes(self, encoder: wgpu.GPUCommandEncoder) -> None:
        if not self._strokes:
            return
        for strokes in self._strokes:
            strokes.clear(encoder)
        compute_pass = encoder.begin_compute_pass()
        compute_pass.set_pipeline(self._gpu.once(pipelines.contour_pipeline))
        compute_pass.set_bind_group(0, self._frame)
        for strokes in self._strokes:
            strokes.find(compute_pass)
        compute_pass.end()

    def draw(self, render_pass: wgpu.GPURenderPassEncoder, pose: Pose, camera: Camera) -> None:
        render_pass.execute_bundles(self._bundles)
        if self._see_through:
            instances = np.array(list(self._see_through))
            rows = self._rows[instances]
            centers = pose.centers[rows] + dot(
                pose.matrices[rows, :3, :3], self._part_offsets[:, None]
            )
            nearness = centers @ camera.axes().back
            far_to_near = instances[np.argsort(nearness, kind="stable")].tolist()
            self._begin(render_pass)
            record(render_pass, [draw for at in far_to_near for draw in self._see_through[at]])

    def _begin(self, encoder: wgpu.GPURenderCommandsMixin) -> None:
        encoder.set_bind_group(0, self._frame)
        encoder.set_vertex_buffer(0, self._instance_buffer)


def drawing_for(
    gpu: Gpu, scene: Scene, pose: Pose, look: Look, light_count: int, target: Target
) -> Drawing:
    """The last few of each living scene are kept, and with them the scene's uploads."""
    recent = gpu.once(_recent_drawings).setdefault(scene, {})
    key = (pose.layout.version, pose.mirrored_key, look, light_count, target)
    drawing = recent.pop(key, None) or Drawing(gpu, pose, look, light_count, target)
    recent[key] = drawing
    if len(recent) > _KEPT_PER_SCENE:
        del recent[next(iter(recent))]
    return drawing


def _recent_drawings(_: Gpu) -> WeakKeyDictionary[Scene, dict[Hashable, Drawing]]:
    return WeakKeyDictionary()
