"""The order of a frame's passes."""

from functools import cached_property, lru_cache

import wgpu

from wgsl.params.color import Rgba
from wgtoon.looks.look import Look, as_look
from wgtoon.renderer.canvas import Canvas
from wgtoon.renderer.drawing import Drawing, drawing_for
from wgtoon.renderer.effects import Enclosure, Glow, InteriorLines
from wgtoon.renderer.frame import Moment, kind_of, pack_lights, pack_view, surroundings
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.lens import Rectangle, Window, covered_by
from wgtoon.renderer.shaders import DEFAULT_SUN, Lighting
from wgtoon.renderer.shadows import Shadows
from wgtoon.renderer.target import Target
from wgtoon.scene.lights import Light, Sun
from wgtoon.scene.scene import Scene


class Stage:
    """Holds the textures for one size of image. An effect's are made when it is first used."""

    def __init__(self, gpu: Gpu, window: Window, target: Target, background: Rgba) -> None:
        self._gpu, self._window = gpu, window
        self._canvas = Canvas(gpu, window.size, target, background)
        self._shadows = Shadows(gpu, window.image_size)
        self._bound: tuple[object, wgpu.GPUBindGroup] | None = None

    def draw(
        self,
        recorder: Recorder,
        scene: Scene,
        look: Look | None,
        moment: Moment,
        window: Window,
        live: bool,
    ) -> wgpu.GPUTexture:
        """Records one window of a frame, and gives the texture that will hold it."""
        canvas, pose, effects = self._canvas, moment.pose, as_look(look)

        def drawing(target: Target, lighting: Lighting = Lighting()) -> Drawing:  # noqa: B008
            return drawing_for(self._gpu, scene, pose, look, lighting, target._replace(live=live))

        def draw_scene(into: Canvas, window: Window) -> None:
            other = drawing(into.target)
            other.take(recorder, pose)
            recorder.set_frame(pack_view(moment, window))
            other.draw(recorder.encoder, into.attachments, moment)

        lighting, lights = Lighting(), b""
        if canvas.target.layer == "color":
            self._shadows.update(recorder, moment, lambda: drawing(Target("shadow")))
            counts, views = self._shadows.view_counts, self._shadows.views
            lighting, lights = _lit_by(moment.lights, counts, views, live)
        main = drawing(canvas.target, lighting)
        if main.reads_enclosure:
            self._enclosure.measure(recorder, draw_scene)
        bloom = effects.bloom if canvas.target.layer == "color" else None
        if bloom:
            self._glow.blur(recorder, draw_scene, bloom)
        lines = effects.lines if canvas.target.layer in ("color", "lines") else None
        bound = self._surroundings(self._enclosure.texture if main.reads_enclosure else None)

        main.take(recorder, pose)
        recorder.set_frame(pack_view(moment, window) + lights)
        main.draw(recorder.encoder, canvas.attachments, moment, bound)
        if bloom or lines:
            canvas.resolve(recorder.encoder)
        if lines and lines.width:
            self._lines.draw(recorder, draw_scene, window, lines)
        if bloom:
            recorder.set_frame(pack_view(moment, window))
            self._glow.add(recorder)

        def covered() -> Rectangle | None:
            if moment.ground:
                return None
            reach = main.ink_reach
            grown = pose.sphere._replace(radius=pose.sphere.radius + 1.5 * reach["world"])
            margin = max(reach["pixels"], reach["screen"] * window.image_size[1])
            return covered_by(moment.camera, window, grown, margin)

        overlaid = bool(bloom or lines)
        return canvas.finish(recorder.encoder, overlaid, overlaid or main.has_blending, covered)

    def _surroundings(self, enclosure: wgpu.GPUTexture | None) -> wgpu.GPUBindGroup:
        textures = (self._shadows.texture, enclosure)
        if self._bound is None or self._bound[0] != textures:
            self._bound = textures, surroundings(self._gpu, *textures)
        return self._bound[1]

    @cached_property
    def _enclosure(self) -> Enclosure:
        return Enclosure(self._gpu, self._window)

    @cached_property
    def _lines(self) -> InteriorLines:
        return InteriorLines(self._gpu, self._window, self._canvas)

    @cached_property
    def _glow(self) -> Glow:
        return Glow(self._gpu, self._window, self._canvas)


@lru_cache(maxsize=4)
def _lit_by(
    lights: tuple[Light, ...], view_counts: tuple[int, ...], shadow_views: bytes, live: bool
) -> tuple[Lighting, bytes]:
    """What the shader is made for, and the end of the frame's uniform."""
    casts = tuple(min(each, 1) for each in view_counts)
    key = lights[0]
    lighting = Lighting(
        tuple(map(kind_of, lights)),
        casts,
        two_sun_views=live or 2 in view_counts,
        key_is_white=key.radiance == (1, 1, 1) and not live,
        key_is_default_sun=isinstance(key, Sun) and key.direction == DEFAULT_SUN and not live,
    )
    return lighting, pack_lights(lights, view_counts, shadow_views)
