"""The scene's lights on the GPU."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import wgpu

from wgsl.params.values import Vector
from wgtoon.renderer.draw.shaders import DEFAULT_SUN, Lighting
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import LAMP, LIGHTS
from wgtoon.renderer.passes.shadow_views import ShadowView
from wgtoon.renderer.projection import relative
from wgtoon.scene.lights import Ambient, Light, PointLight, SpotLight, Sun


class PlannedView(NamedTuple):
    """A `ShadowView` relative to the frame's origin."""

    columns: tuple[float, ...]
    eye: tuple[float, ...]
    texel: float


class ShadowPlan(NamedTuple):
    side: int = 0
    """0 if nothing casts a shadow."""
    views: tuple[tuple[PlannedView, ...], ...] = ()
    """For each light."""
    has_faded: bool = False

    @classmethod
    def of(
        cls, side: int, views: Sequence[Sequence[ShadowView]], has_faded: bool, origin: Vector
    ) -> "ShadowPlan":
        def planned(view: ShadowView) -> PlannedView:
            matrix, (x, y, z, w) = view.matrix.copy(), view.eye
            matrix[:, 3] = matrix @ (*origin, 1)
            eye = (*relative((x, y, z), origin), w) if w else view.eye
            return PlannedView(tuple(matrix.T.ravel().tolist()), eye, view.texel)

        if not any(views):
            return cls()
        return cls(side, tuple(tuple(map(planned, each)) for each in views), has_faded)


class Lights:
    def __init__(self, gpu: Gpu) -> None:
        self.buffer = gpu.buffer(LIGHTS.size, "UNIFORM|COPY_DST")
        self.shadow_maps: dict[str, object] = {}
        """Their bindings. It is another object whenever they are other textures."""
        self.hair_map: wgpu.GPUTexture | None = None
        self.lighting = Lighting()
        """What shaders that read the buffer must be compiled for."""
        self._data, self._written = LIGHTS.zeros(1), Recorded()

    def update(
        self,
        recorder: Recorder,
        lights: tuple[Light, ...],
        shadows: ShadowPlan,
        origin: Vector,
        live: bool,
    ) -> None:
        """`lights` has the key light first, and any ambient ones last."""
        if not recorder.must_update(self._written, (lights, shadows, origin, live)):
            return
        lamps = [each for each in lights if not isinstance(each, Ambient)]
        views = [*shadows.views[: len(lamps)]] or [()] * len(lamps)
        key, ambient = lamps[0], [each.radiance for each in lights[len(lamps) :]]
        self.lighting = Lighting(
            tuple(isinstance(each, PointLight) + isinstance(each, SpotLight) for each in lamps),
            tuple(min(len(each), 1) for each in views),
            two_sun_views=live or any(len(each) == 2 for each in views),
            key_is_white=key.radiance == (1, 1, 1) and not live,
            key_is_default_sun=isinstance(key, Sun) and key.direction == DEFAULT_SUN and not live,
            has_ambient=bool(ambient),
            has_faded_casters=shadows.has_faded,
        )
        data, matrices = self._data, [view.columns for each in views for view in each]
        firsts = accumulate(map(len, views), initial=0)
        packed = b"".join(_lamp(*each, origin) for each in zip(lamps, firsts, views, strict=False))
        data["lamps"][0, : len(lamps)] = np.frombuffer(packed, LAMP.dtype)
        data["shadow_views"][0, : len(matrices)] = np.reshape(matrices, (-1, 4, 4))
        data["ambient"] = np.sum(ambient, axis=0)
        data["first_faded_layer"] = len(matrices)
        used = LIGHTS.offset("shadow_views") + data["shadow_views"][0, : len(matrices)].nbytes
        recorder.write(self.buffer, data.tobytes()[:used])


def _lamp(light: Light, first_view: int, views: Sequence[PlannedView], origin: Vector) -> bytes:
    position, reach = (
        (light.position, light.range) if isinstance(light, PointLight) else (origin, None)
    )
    angles = (light.inner_angle, light.outer_angle) if isinstance(light, SpotLight) else (0, 0)
    inner, outer = (math.cos(math.radians(angle)) for angle in angles)
    return LAMP.pack(
        color=light.radiance,
        inverse_range=min(1 / reach, 1e18) if reach else 0,
        direction=light.direction if isinstance(light, (Sun, SpotLight)) else (0, 0, 0),
        inner_cosine=inner,
        position=relative(position, origin),
        outer_cosine=outer,
        first_view=first_view,
        view_count=len(views),
        shadow_texels=(views[0].texel, views[-1].texel) if views else (0, 0),
    )
