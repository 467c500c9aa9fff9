"""The pass that puts a gradient or an image behind the picture."""

from functools import cached_property

from wgsl.compose.shader import constants
from wgsl.params.effects import Target
from wgsl.params.textures import Sampling, Texture
from wgtoon.core.backdrops import Backdrop
from wgtoon.renderer.draw.screen import ScreenDraw, screen_shader
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.resources.targets import Targets
from wgtoon.renderer.resources.textures import AlphaUse, sampled


class BackdropPass(Pass):
    label = "backdrop"

    def __init__(self, targets: Targets, source: Target, backdrop: Backdrop) -> None:
        self._targets, self._source, self._backdrop = targets, source, backdrop
        self.target = source._replace(name=self.label)
        self.reads, self.writes = (source.name,), (self.label,)

    def record(self, frame: Frame) -> None:
        self._draw.record(frame.recorder, frame.through(self._targets.camera))

    @cached_property
    def _draw(self) -> ScreenDraw:
        targets, picture = self._targets, self._backdrop.picture
        texture = Texture(picture, Sampling("clamp-to-edge", "clamp-to-edge"))
        alpha = AlphaUse() if picture.alpha_range[0] < 1 else None
        switches = constants(STRETCHES=self._backdrop.stretches)
        return ScreenDraw(
            targets.gpu,
            self.label,
            screen_shader("backdrop", switches, encodes_srgb=targets.encodes_srgb),
            "over_backdrop",
            targets[self.target],
            {"source": targets.plain(self._source)}
            | sampled(targets.gpu, "backdrop", texture, srgb=True, alpha=alpha),
            view_format=targets.plain_format(self.target),
        )
