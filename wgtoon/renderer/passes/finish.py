"""The pass that averages a supersampled picture down, and makes its alpha straight."""

from functools import cached_property

from wgsl.compose.shader import constants
from wgsl.params.color import Color, Rgba
from wgsl.params.effects import Target
from wgtoon.renderer.draw.screen import ScreenDraw, screen_shader
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.bounds import covered_by_scene
from wgtoon.renderer.resources.targets import Targets


class FinishPass(Pass):
    def __init__(
        self,
        targets: Targets,
        source: Target,
        scale: float,
        straightens: bool,
        background: Rgba | None,
        reach: int = 0,
    ) -> None:
        """Given the `background`, it draws only the scene's pixels, and `reach` more round them."""
        self._targets, self._source, self._straightens = targets, source, straightens
        self._scale, self._background, self._reach = scale, background, reach
        self.label = "straight alpha" if straightens else "downsampling"
        self.target = Target(self.label, targets.tile.size, source.format)
        self.reads, self.writes = (source.name,), (self.target.name,)

    def record(self, frame: Frame) -> None:
        view = self._targets.camera
        within = self._background and covered_by_scene(
            frame, view, with_ink=True, margin=self._reach
        )
        self._draw.record(frame.recorder, view.bind_group, within)

    @cached_property
    def _draw(self) -> ScreenDraw:
        targets, background = self._targets, self._background or (0, 0, 0, 0)
        switches = constants(
            TEXELS_PER_TWO_PIXELS=round(2 * self._scale),
            STRAIGHTENS=self._straightens,
        )
        return ScreenDraw(
            targets.gpu,
            self.label,
            screen_shader("finish", switches, encodes_srgb=targets.encodes_srgb),
            "finish",
            targets[self.target],
            {"source": targets.plain(self._source)},
            clear=Color.linear(*background).srgb if targets.encodes_srgb else background,
            view_format=targets.plain_format(self.target),
        )
