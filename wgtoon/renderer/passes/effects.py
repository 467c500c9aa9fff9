"""Runs the steps of a screen effect: interior lines, bloom, or a user's own."""

import re
from collections.abc import Sequence
from functools import cached_property

from wgsl.compose.bindings import texture_switches
from wgsl.compose.shader import Shader, apart_from, constants, own_source
from wgsl.params.effects import Effect, Step, Target
from wgsl.support.errors import ShaderError
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.screen import ScreenDraw, bilinear, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.bounds import covered_by_scene
from wgtoon.renderer.resources.materials import Values
from wgtoon.renderer.resources.targets import Targets

_READS_GEOMETRY = re.compile(r"\b(depth_at|normal_at|id_at|seen_at|seen_in_image)\s*\(")
_NO_GEOMETRY = Target("no geometry", (1, 1), formats.GEOMETRY)
_NO_SOURCE = Target("no source", (1, 1), formats.PLAIN)


class EffectPass(Pass):
    def __init__(
        self,
        targets: Targets,
        effect: Effect,
        steps: Sequence[Step],
        geometry: Target,
        antialias: bool,
    ) -> None:
        self._targets, self._effect, self.steps = targets, effect, tuple(steps)
        self._texels_per_pixel, self._antialias = (
            geometry.size[0] // targets.tile.size[0],
            antialias,
        )
        self._geometry = geometry if _reads_geometry(type(effect)) else _NO_GEOMETRY

        reads, drawn = [geometry.name] * (self._geometry == geometry), set()
        for step in steps:
            needs = (step.source, step.target if step.blend else None)
            reads += [each.name for each in needs if each and each not in drawn]
            drawn.add(step.target)
        self.label = effect.effect_name
        self.reads, self.writes = tuple(reads), (steps[-1].target.name,)

    def record(self, frame: Frame) -> None:
        [effect] = (each for each in frame.look.screen_effects if each.effect_name == self.label)
        self._values.update(frame.recorder, effect)
        view, reach = self._targets.camera, effect.effect_reach
        within = None if reach is None else covered_by_scene(frame, view, margin=reach)
        for each in self._draws:
            each.record(frame.recorder, frame.through(view), within)

    @cached_property
    def _values(self) -> Values:
        return Values(self._targets.gpu, self._effect)

    @cached_property
    def _draws(self) -> list[ScreenDraw]:
        targets = self._targets
        shader = effect_shader(self._effect, self._texels_per_pixel, self._antialias)
        shared = self._values.resources | {
            "effect": self._values.resources["stored"],
            "geometry": targets[self._geometry],
            "bilinear": targets.gpu.cached(bilinear),
        }
        return [
            ScreenDraw(
                targets.gpu,
                self.label,
                shader,
                step.entry_point,
                targets[step.target],
                shared | {"source": targets[step.source or _NO_SOURCE]},
                blend=step.blend,
            )
            for step in self.steps
        ]


def effect_shader(effect: Effect, texels_per_pixel: int = 1, antialias: bool = True) -> Shader:
    kind = type(effect)
    source, has_one_step = own_source(kind), kind.effect_steps is Effect.effect_steps
    if has_one_step and not re.search(r"\bfn\s+apply\b", source.text):
        raise ShaderError(f"{source.name} needs `fn apply(pixel: vec2f) -> vec4f`.")
    switches = constants(
        TEXELS_PER_PIXEL=texels_per_pixel, ANTIALIAS=antialias, **dict(texture_switches(effect))
    )
    parameters = shaders.parameter_source(kind, "EffectParameters")
    ours = screen_shader("geometry effect" + " apply" * has_one_step, parameters, switches).sources
    return Shader((*ours, apart_from(ours, source)))


def _reads_geometry(kind: type[Effect]) -> bool:
    return bool(_READS_GEOMETRY.search(own_source(kind).text))
