"""Passes that draw the scene into a texture for later passes to read."""

from functools import cached_property

from wgsl.params.effects import Target
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.passes.transparency import draw_see_through
from wgtoon.renderer.resources.targets import Targets, color_attachment, depth_attachment
from wgtoon.renderer.resources.views import View


class Prepass(Pass):
    """Draws the geometry, the back faces or the emission, with no lights and no outline."""

    reads = (POSE,)

    def __init__(self, targets: Targets, label: str, scene_pass: ScenePass, view: View) -> None:
        assert scene_pass.format
        self._targets, self._scene_pass, self.view = targets, scene_pass, view
        self.label = label
        self.target = Target(label, view.size, scene_pass.format)
        self.writes = (label,)

    def record(self, frame: Frame) -> None:
        view, draws = frame.through(self.view), frame.scene.draw_list(self._scene_pass, Lighting())
        render_pass = frame.recorder.render_pass(self._attachments)
        draws.draw_solid(render_pass, view)
        draw_see_through(frame, render_pass, view, draws)
        render_pass.end()

    @cached_property
    def _attachments(self) -> Attachments:
        self._textures = color, depth = [
            self._targets[each]
            for each in (self.target, Target("prepass depth", self.view.size, formats.DEPTH))
        ]
        return Attachments(
            self.label,
            [color_attachment(color.create_view())],
            depth_attachment(depth.create_view(), "discard"),
        )
