"""Ambient occlusion and thickness, for materials to read."""

from functools import cached_property

from wgsl.compose.shader import constants
from wgsl.params.effects import Target
from wgtoon.renderer.draw.screen import ScreenDraw, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.bounds import covered_by_scene
from wgtoon.renderer.passes.prepass import Prepass
from wgtoon.renderer.resources.targets import Targets


class OcclusionPass(Pass):
    label = "occlusion"

    def __init__(self, targets: Targets, fronts: Prepass, backs: Prepass) -> None:
        self._targets, self._view = targets, fronts.view
        self._inputs = {"geometry": fronts.target, "backs": backs.target}
        self.target = Target(self.label, fronts.view.size, formats.LIGHT)
        self.reads, self.writes = (*fronts.writes, *backs.writes), (self.target.name,)

    def record(self, frame: Frame) -> None:
        within = covered_by_scene(frame, self._view)
        for each in self._draws:
            each.record(frame.recorder, frame.through(self._view), within)

    @cached_property
    def _draws(self) -> list[ScreenDraw]:
        targets = self._targets
        inputs = {name: targets[each] for name, each in self._inputs.items()}
        noisy, result = targets[self.target._replace(name="noisy occlusion")], targets[self.target]
        shader = screen_shader("geometry occlusion", constants(TEXELS_PER_PIXEL=1))
        # The first draw reads nothing from `noisy`, and cannot have its own target bound.
        steps = (
            ("measure", result, noisy),
            ("blur_rows", noisy, result),
            ("blur_columns", result, noisy),
        )
        return [
            ScreenDraw(targets.gpu, self.label, shader, name, target, inputs | {"noisy": source})
            for name, target, source in steps
        ]
