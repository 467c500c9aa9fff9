"""The pass that shows eyes and brows through the fringe."""

from functools import cached_property

import wgpu

from wgsl.params.effects import Target
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu.bindings import bind, groups_of
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.forward import RenderTarget
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.targets import color_attachment, depth_attachment


def shows_through_hair(scene: GpuScene) -> bool:
    return any(
        item.character
        and "features" in item.character.subsets
        and coverage.through_hair(item) is not None
        for item in scene.items
    )


class ThroughHairPass(Pass):
    """Draws the face again where the fringe shows, and blends its features over the picture."""

    label = "through hair"

    def __init__(self, target: RenderTarget, color: Target) -> None:
        self._target, self._color = target, color
        self.reads = (*target.needs, color.name, target.depth.name)
        self.writes = (color.name,)
        lit = target.scene_pass._replace(shader=f"{target.scene_pass.shader} through_hair")
        self._face = lit.depth_alone()._replace(cutoff=coverage.mostly_there, subset="face")
        self._fringe = self._face._replace(
            entry_point="open_fringe", subset="fringe", depth_test="always", depth_bias=(0, 0)
        )
        self._closing = self._fringe._replace(entry_point="close_features", subset="features")
        blending = lit.blending("over_fringe", coverage.through_hair, "greater-equal")
        self._features = blending._replace(subset="features")

    def record(self, frame: Frame) -> None:
        recorder, scene, view = frame.recorder, frame.scene, self._target.lit_view(frame)
        opening, blending, depth = self._resources
        render_pass = recorder.render_pass(opening)
        for each in (self._closing, self._fringe, self._face):
            scene.draw_list(each, Lighting()).replay(render_pass, view, depth)
        render_pass.end()
        render_pass = recorder.render_pass(blending)
        features = scene.draw_list(self._features, self._target.lights.lighting)
        features.replay(render_pass, view, depth)
        render_pass.end()

    @cached_property
    def _resources(self) -> tuple[Attachments, Attachments, wgpu.GPUBindGroup]:
        targets, depth = self._target.targets, self._target.depth
        own = targets[depth._replace(name="face depth")].create_view()
        color = color_attachment(targets[self._color].create_view(), load_op="load")
        group = groups_of(shaders.files("passes", "through_hair"))[2]
        return (
            Attachments(self.label, [], depth_attachment(own, load_op="load")),
            Attachments(self.label, [color], depth_attachment(own, load_op="load")),
            bind(targets.gpu, group, {"depth_table": targets[depth]}),
        )
