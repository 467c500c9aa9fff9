"""The scene's lights on the GPU."""

import math
from collections.abc import Sequence
from itertools import accumulate

import wgpu

from wgtoon.renderer.draw.shaders import DEFAULT_SUN, Lighting
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import LAMP, LIGHTS
from wgtoon.scene.lights import Light, PointLight, SpotLight, Sun


class Lights:
    def __init__(self, gpu: Gpu) -> None:
        self.buffer = gpu.buffer(LIGHTS.size, "UNIFORM|COPY_DST")
        self.shadow_map: wgpu.GPUTextureView | None = None
        self.lighting = Lighting()
        """What shaders that read the buffer must be compiled for."""
        self._written = Recorded()

    def update(
        self,
        recorder: Recorder,
        lights: tuple[Light, ...],
        view_counts: tuple[int, ...],
        shadow_views: bytes,
        live: bool,
    ) -> None:
        """`shadow_views` holds all the lights' matrices, and `view_counts` how many each has."""
        if not recorder.must_update(self._written, (lights, view_counts, shadow_views, live)):
            return
        key = lights[0]
        self.lighting = Lighting(
            tuple(isinstance(each, PointLight) + isinstance(each, SpotLight) for each in lights),
            tuple(min(each, 1) for each in view_counts),
            two_sun_views=live or 2 in view_counts,
            key_is_white=key.radiance == (1, 1, 1) and not live,
            key_is_default_sun=isinstance(key, Sun) and key.direction == DEFAULT_SUN and not live,
        )
        lamps = _packed(lights, view_counts).ljust(LIGHTS.offset("shadow_views"), b"\0")
        recorder.write(self.buffer, lamps + shadow_views)


def _packed(lights: Sequence[Light], view_counts: Sequence[int]) -> bytes:
    return b"".join(map(_lamp, lights, accumulate(view_counts, initial=0), view_counts))


def _lamp(light: Light, first_view: int, view_count: int) -> bytes:
    position, reach = (
        (light.position, light.range) if isinstance(light, PointLight) else ((0, 0, 0), None)
    )
    angles = (light.inner_angle, light.outer_angle) if isinstance(light, SpotLight) else (0, 0)
    inner, outer = (math.cos(math.radians(angle)) for angle in angles)
    return LAMP.pack(
        color=light.radiance,
        inverse_range=min(1 / reach, 1e18) if reach else 0,
        direction=light.direction if isinstance(light, (Sun, SpotLight)) else (0, 0, 0),
        inner_cosine=inner,
        position=position,
        outer_cosine=outer,
        first_view=first_view,
        view_count=view_count,
    )
