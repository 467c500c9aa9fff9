"""Draws a state's picture when it has changed, and puts it on a surface with no read-back."""

import time
from importlib.resources import files

import wgpu

from wgsl.compose.shader import Shader, Source
from wgsl.support.errors import ShaderError, WgtoonError
from wgsl.support.files import PathLike
from wgsl.support.outputs import check_output_paths
from wgtoon.core.images import as_image_path, save
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.bindings import Binding, bind, pipeline_layout
from wgtoon.renderer.gpu.device import Gpu, shared_gpu
from wgtoon.renderer.renderer import Renderer
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.views import as_seen

_GROUP = (Binding(0, "frame", "texture_2d<f32>"),)
BACKDROP = (196, 199, 209)
"""Behind a transparent picture: light enough for ink to show, dark enough for white to."""


class Viewport:
    def __init__(self, state: ViewerState) -> None:
        self._state = state
        self.gpu = shared_gpu(state.backend)
        self.size = (1, 1)
        self.seconds = 0.0
        """How long the last picture took, waiting for the GPU included."""
        self._renderer: tuple[object, Renderer] | None = None
        self._texture: wgpu.GPUTexture | None = None
        self._asked: object = None
        self._good: tuple[Look, str] | None = None
        self._broken: tuple[object, WgtoonError] | None = None

    def update(self) -> None:
        """A look that cannot be drawn is reported, and the last good one is drawn instead."""
        state = self._state
        with state.reporting("drawing"):
            seen = as_seen(state.shaders.current(state.drawn_look), state.view)
            content = (seen, state.scene, state.scene.version, state.lights)
            asked = (content, self._state.shot(), self.size, state.background, state.antialias)
            if asked != self._asked:
                self._asked = asked
                if not self._broken or self._broken[0] != content:
                    self._attempt(seen, content)
                if self._broken and self._good:
                    self._draw(*self._good)
            if self._broken:
                raise self._broken[1].with_traceback(None)

    def present(self, surface: wgpu.GPUTexture) -> None:
        encoder = self.gpu.device.create_command_encoder()
        backdrop = (*(each / 255 for each in BACKDROP), 1)
        attachment = {"view": surface.create_view(), "load_op": "clear", "store_op": "store"}
        render_pass = encoder.begin_render_pass(
            color_attachments=[attachment | {"clear_value": backdrop}]
        )
        if self._texture:
            pipeline = self.gpu.cached(_pipeline, surface.format)
            frame = bind(self.gpu, _GROUP, {"frame": self._texture})
            render_pass.set_pipeline(pipeline)
            render_pass.set_bind_group(0, frame)
            render_pass.set_scissor_rect(0, 0, *map(min, self._texture.size[:2], surface.size))
            render_pass.draw(3)
        render_pass.end()
        self.gpu.device.queue.submit([encoder.finish()])

    def save_picture(self, path: PathLike) -> None:
        state = self._state
        check_output_paths([as_image_path(path)], state.inputs)
        look, layer = self._good or as_seen(state.drawn_look, state.view)
        renderer = self._renderer_for(layer)
        [image] = renderer.frames(state.scene, look, [state.shot()])
        save(image, path)

    def _attempt(self, seen: tuple[Look, str], content: object) -> None:
        try:
            self._draw(*seen)
            self._good, self._broken = seen, None
        except WgtoonError as error:
            # A shader is not compiled again for each turn of the camera; all else is retried.
            self._broken = content if isinstance(error, ShaderError) else None, error

    def _draw(self, look: Look, layer: str) -> None:
        started = time.perf_counter()
        self._texture = self._renderer_for(layer).draw(self._state.scene, look, self._state.shot())
        self.gpu.device.queue.on_submitted_work_done_sync()
        self.seconds = time.perf_counter() - started

    def _renderer_for(self, layer: str) -> Renderer:
        state = self._state
        settings = (self.size, layer, state.background, state.antialias)
        if self._renderer is None or self._renderer[0] != settings:
            renderer = Renderer(
                self.size,
                antialias=state.antialias,
                background=state.background,
                backend=state.backend,
                layer=layer,
            )
            self._renderer = settings, renderer
        return self._renderer[1]


def _pipeline(gpu: Gpu, texel_format: str) -> wgpu.GPURenderPipeline:
    text = (files("wgtoon.viewer") / "present.wgsl").read_text(encoding="utf-8")
    module = gpu.compile(Shader((Source("present.wgsl", text),))).result()
    blend = {
        "color": {"src_factor": "src-alpha", "dst_factor": "one-minus-src-alpha"},
        "alpha": {"src_factor": "zero", "dst_factor": "one"},
    }
    return gpu.device.create_render_pipeline(
        layout=pipeline_layout(gpu, [_GROUP]),
        vertex={"module": module},
        fragment={"module": module, "targets": [{"format": texel_format, "blend": blend}]},
    )
