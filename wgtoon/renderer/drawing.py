"""Everything needed to draw one scene in one look, built once and replayed for each frame."""

import itertools
from collections import defaultdict
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.compose.uniforms import pack
from wgsl.params.outline import widest
from wgtoon.core.arrays import dot
from wgtoon.looks.look import Look
from wgtoon.renderer import layouts, pipelines
from wgtoon.renderer.frame import Moment, blank_surroundings
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.ink import stroke_lists
from wgtoon.renderer.instances import Instances
from wgtoon.renderer.items import list_items, part_offset
from wgtoon.renderer.pages import Page, Slot, place
from wgtoon.renderer.posing import Poser
from wgtoon.renderer.shaders import Lighting
from wgtoon.renderer.surfaces import Surfaces, record
from wgtoon.renderer.target import COLOR_FORMAT, DEPTH_FORMAT, Target
from wgtoon.scene.pose import Pose
from wgtoon.scene.scene import Scene

# A look with every effect takes six.
_KEPT_PER_SCENE = 14
_serials = itertools.count()


class Drawing:
    def __init__(
        self, gpu: Gpu, pose: Pose, look: Look | None, lighting: Lighting, target: Target
    ) -> None:
        self._gpu, self._target, self.serial = gpu, target, next(_serials)
        self._slots = place(gpu, pose.layout.nodes)
        self._surfaces = surfaces = Surfaces(
            gpu, list_items(pose, look, self._slots), lighting, target
        )
        self._instances = Instances(gpu, pose, surfaces.items, any(lighting.casts))
        self._bundles: WeakKeyDictionary[wgpu.GPUBindGroup, list[wgpu.GPURenderBundle]] = (
            WeakKeyDictionary()
        )
        self.reads_enclosure = surfaces.reads_enclosure

        see_through = [surfaces.items[at] for at in surfaces.see_through]
        self._part_offsets = np.array([part_offset(pose, item) for item in see_through])
        self._draw_orders = np.array([item.paint.draw_order for item in see_through])

        deforming: dict[Page, list[tuple[int, Slot]]] = defaultdict(list)
        for row in pose.layout.deforming:
            slot = self._slots[pose.layout.placed[row].node.index]
            deforming[slot.page].append((row, slot))
        self._posers = [Poser(gpu, pose, members) for members in deforming.values()]
        inked = surfaces.items if target.texel_format == COLOR_FORMAT else []
        self._strokes = stroke_lists(gpu, inked, self._instances.buffer, target)
        self.ink_reach = widest({item.look.outline for item in inked if item.look.outline})

        self._ground = None
        if look and look.ground and lighting.casts[0]:
            parameters = layouts.bind(
                gpu, pipelines.GROUND_LAYOUT, gpu.upload(pack(look.ground), "UNIFORM")
            )
            self._ground = gpu.once(pipelines.ground, lighting, target.for_blending), parameters
        self.has_blending = bool(see_through or self._ground)

    def take(self, recorder: Recorder, pose: Pose) -> None:
        """Moves the GPU's copy to `pose`, for the passes that follow."""
        self._instances.take(recorder, pose)
        for poser in self._posers:
            poser.take(recorder, pose)

    def draw(
        self,
        encoder: wgpu.GPUCommandEncoder,
        attachments: Attachments,
        moment: Moment,
        surroundings: wgpu.GPUBindGroup | None = None,
    ) -> None:
        surroundings = surroundings or self._gpu.once(blank_surroundings)
        if self._strokes:
            self._find_strokes(encoder, surroundings)
        render_pass = attachments.begin(encoder)
        if surroundings not in self._bundles:
            self._bundles[surroundings] = [self._bundle(surroundings)]
        render_pass.execute_bundles(self._bundles[surroundings])
        if self.has_blending:
            if attachments.for_blending:
                render_pass.end()
                render_pass = attachments.for_blending.begin(encoder)
            self._draw_see_through(render_pass, moment, surroundings)
        render_pass.end()

    def _find_strokes(
        self, encoder: wgpu.GPUCommandEncoder, surroundings: wgpu.GPUBindGroup
    ) -> None:
        compute_pass = encoder.begin_compute_pass()
        compute_pass.set_bind_group(0, surroundings)
        for strokes in self._strokes:
            strokes.find(compute_pass)
        compute_pass.end()

    def _bundle(self, surroundings: wgpu.GPUBindGroup) -> wgpu.GPURenderBundle:
        encoder = self._gpu.device.create_render_bundle_encoder(
            color_formats=list(filter(None, [self._target.view_format])),
            depth_stencil_format=DEPTH_FORMAT,
            sample_count=self._target.sample_count,
        )
        encoder.set_bind_group(0, surroundings)
        encoder.set_vertex_buffer(0, self._instances.buffer)
        record(encoder, self._surfaces.solid)
        for strokes in self._strokes:
            strokes.draw(encoder)
        return encoder.finish()

    def _draw_see_through(
        self,
        render_pass: wgpu.GPURenderPassEncoder,
        moment: Moment,
        surroundings: wgpu.GPUBindGroup,
    ) -> None:
        render_pass.set_bind_group(0, surroundings)
        if self._ground and moment.ground:
            render_pass.set_pipeline(self._ground[0])
            render_pass.set_bind_group(1, self._ground[1])
            render_pass.draw(4)
        if draws := self._surfaces.see_through:
            instances = np.array(list(draws))
            rows, pose = self._instances.rows[instances], moment.pose
            centers = pose.centers[rows] + dot(
                pose.matrices[rows, :3, :3], self._part_offsets[:, None]
            )
            far_to_near = np.lexsort([centers @ moment.camera.axes().back, self._draw_orders])
            render_pass.set_vertex_buffer(0, self._instances.buffer)
            record(
                render_pass, [draw for at in instances[far_to_near].tolist() for draw in draws[at]]
            )


def drawing_for(
    gpu: Gpu, scene: Scene, pose: Pose, look: Look | None, lighting: Lighting, target: Target
) -> Drawing:
    """The last few of each living scene are kept, and with them the scene's uploads."""
    recent = gpu.once(_recent_drawings).setdefault(scene, {})
    key = (pose.layout.version, pose.mirrored_key, look, lighting, target)
    if key == next(reversed(recent), None):  # Hashing a look takes far longer than this.
        return next(reversed(recent.values()))
    drawing = recent.pop(key, None) or Drawing(gpu, pose, look, lighting, target)
    recent[key] = drawing
    if len(recent) > _KEPT_PER_SCENE:
        del recent[next(iter(recent))]
    return drawing


def _recent_drawings(_: Gpu) -> WeakKeyDictionary[Scene, dict[Hashable, Drawing]]:
    return WeakKeyDictionary()
