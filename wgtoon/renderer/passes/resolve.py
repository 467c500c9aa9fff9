"""The passes that turn what was drawn into an image: one sample a pixel, with straight alpha."""

from functools import cached_property

from wgsl.params.color import Color, Rgba
from wgsl.params.effects import Target
from wgtoon.renderer.draw.screen import ScreenDraw, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.projection import Rectangle, covered_by
from wgtoon.renderer.resources.targets import Targets


class ResolvePass(Pass):
    """Averages samples on a software driver, whose own resolve takes several times as long."""

    label = "resolve"

    def __init__(self, targets: Targets, samples: Target, target: Target) -> None:
        self._targets, self._samples, self.target = targets, samples, target
        self.reads, self.writes = (samples.name,), (target.name,)

    def record(self, frame: Frame) -> None:
        self._draw.record(frame.recorder, self._targets.camera.bind_group)

    @cached_property
    def _draw(self) -> ScreenDraw:
        targets = self._targets
        inputs = {"samples": targets[self._samples].create_view(format=formats.PLAIN)}
        shader = screen_shader("resolve")
        return ScreenDraw(targets.gpu, self.label, shader, "resolve", targets[self.target], inputs)


class StraightAlphaPass(Pass):
    """Also averages the samples, if the source has several."""

    label = "straight alpha"

    def __init__(self, targets: Targets, source: Target, background: Rgba, whole: bool) -> None:
        """Unless `whole` is set, only the pixels that the scene can cover are drawn."""
        self._targets, self._source = targets, source
        self._background = background if background[3] else (0, 0, 0, 0)
        # A half-clear background is rounded by this pass, which would leave a seam.
        self._whole = whole or 0 < background[3] < 1
        self.target = Target("image", source.size, source.format)
        self.reads, self.writes = (source.name,), (self.target.name,)

    def record(self, frame: Frame) -> None:
        within = None if self._whole else _covered(frame)
        self._draw.record(frame.recorder, self._targets.camera.bind_group, within)

    @cached_property
    def _draw(self) -> ScreenDraw:
        gpu, source, target = (
            self._targets.gpu,
            *(self._targets[each] for each in (self._source, self.target)),
        )
        if self._source.samples == 1:
            shader, inputs = screen_shader("straighten"), {"premultiplied": source}
            return ScreenDraw(
                gpu, self.label, shader, "straighten", target, inputs, clear=self._background
            )
        return ScreenDraw(
            gpu,
            self.label,
            screen_shader("resolve"),
            "resolve_and_straighten",
            target,
            {"samples": source.create_view(format=formats.PLAIN)},
            clear=Color.linear(*self._background).srgb,
            view_format=formats.PLAIN,
        )


def _covered(frame: Frame) -> Rectangle | None:
    snapshot, reach = frame.snapshot, frame.scene.ink_reach
    if snapshot.ground:
        return None
    sphere = snapshot.pose.sphere
    grown = sphere._replace(radius=sphere.radius + 1.5 * reach["world"])
    margin = max(reach["pixels"], reach["screen"] * frame.tile.image_size[1])
    return covered_by(snapshot.camera, frame.tile, grown, margin)
