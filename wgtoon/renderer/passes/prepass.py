"""Passes that draw the scene into a texture for later passes to read."""

from collections.abc import Sequence
from functools import cached_property

import wgpu

from wgsl.params.effects import Target
from wgtoon.renderer.draw.draw_list import DrawList
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.targets import Targets, color_attachment, depth_attachment
from wgtoon.renderer.resources.views import View


class SolidDraw:
    """Draws solid surfaces so that, of two in one plane, the later one shows whole.

    Their depths differ by rounding, so a first pass lays down depth a little too far away. Every
    surface within that margin is then drawn, in order, and nothing hidden is shaded.
    """

    def __init__(
        self,
        label: str,
        scene_passes: Sequence[ScenePass],
        colors: list[dict[str, object]],
        depth: wgpu.GPUTexture,
    ) -> None:
        """The first of `scene_passes` draws the solid surfaces, and any others follow it."""
        view, (solid, *others) = depth.create_view(), scene_passes
        self._at_once = [(Attachments(label, colors, depth_attachment(view)), scene_passes)]
        self._depth_first = [
            (Attachments(f"{label} depth", [], depth_attachment(view)), [solid.depth_alone()]),
            (
                Attachments(label, colors, depth_attachment(view, load_op="load")),
                [solid._replace(writes_depth=False, depth_bias=(0, 0)), *others],
            ),
        ]

    def steps(
        self, scene: GpuScene, lighting: Lighting
    ) -> list[tuple[Attachments, list[DrawList]]]:
        steps = self._depth_first if scene.derived(_has_flat_faces) else self._at_once
        return [
            (attachments, [scene.draw_list(each, lighting) for each in scene_passes])
            for attachments, scene_passes in steps
        ]

    def record(self, frame: Frame, view: wgpu.GPUBindGroup, lighting: Lighting) -> None:
        for attachments, lists in self.steps(frame.scene, lighting):
            render_pass = frame.recorder.render_pass(attachments)
            for each in lists:
                each.replay(render_pass, view)
            render_pass.end()


def _has_flat_faces(scene: GpuScene) -> bool:
    """Without any, nothing lies in one plane, and a dense mesh is spared a second drawing."""
    return any(item.slot.upload.has_flat_faces for item in scene.items)


class Prepass(Pass):
    """Draws the geometry, the back faces or the emission, with no lights and no outline."""

    reads = (POSE,)

    def __init__(self, targets: Targets, label: str, view: View, *scene_passes: ScenePass) -> None:
        self._targets, self._scene_passes, self.view = targets, scene_passes, view
        self.label = label
        self.target = Target(label, view.size, scene_passes[0].formats[0])
        self.writes = (label,)

    def prepare(self, frame: Frame) -> None:
        self._draw.steps(frame.scene, Lighting())

    def record(self, frame: Frame) -> None:
        self._draw.record(frame, frame.through(self.view), Lighting())

    @cached_property
    def _draw(self) -> SolidDraw:
        colors = [color_attachment(self._targets[self.target].create_view())]
        depth = self._targets[Target("prepass depth", self.view.size, formats.DEPTH)]
        return SolidDraw(self.label, self._scene_passes, colors, depth)
