"""A draw that fills a texture, or blends over it, from other textures."""

from collections.abc import Mapping

import wgpu

from wgsl.compose.shader import Shader, Source
from wgsl.params.color import Rgba
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import BLENDS, Pipeline, render_pipeline
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.projection import Rectangle


def screen_shader(files: str, *sources: Source, encodes_srgb: bool = False) -> Shader:
    """`files` are in wgsl/passes."""
    return shaders.joined(
        *shaders.files("passes", f"screen {files}"), *sources, encodes_srgb=encodes_srgb
    )


class ScreenDraw:
    def __init__(
        self,
        gpu: Gpu,
        label: str,
        shader: Shader,
        entry_point: str,
        target: wgpu.GPUTexture,
        inputs: Mapping[str, object],
        *,
        blend: str | None = None,
        clear: Rgba = (0, 0, 0, 0),
        view_format: str | None = None,
    ) -> None:
        """`inputs` fill the shader's bind group 1."""
        view_format = view_format or target.format
        self._pipeline = gpu.recent(_pipeline, shader, entry_point, view_format, blend)
        self._inputs = self._pipeline.bind(gpu, 1, inputs)
        color = {
            "view": target.create_view(format=view_format),
            "load_op": "load" if blend else "clear",
            "store_op": "store",
            "clear_value": clear,
        }
        self.attachments = Attachments(label, [color])

    def record(
        self, recorder: Recorder, view: wgpu.GPUBindGroup, within: Rectangle | None = None
    ) -> None:
        self.draw(recorder.render_pass(self.attachments), view, within)

    def draw(
        self,
        render_pass: wgpu.GPURenderPassEncoder,
        view: wgpu.GPUBindGroup,
        within: Rectangle | None = None,
    ) -> None:
        """Draws in a pass that was begun on its attachments, and ends that pass."""
        if within:
            render_pass.set_scissor_rect(*within)
        render_pass.set_pipeline(self._pipeline.handle)
        render_pass.set_bind_group(0, view)
        render_pass.set_bind_group(1, self._inputs)
        render_pass.draw(3)
        render_pass.end()


def bilinear(gpu: Gpu) -> wgpu.GPUSampler:
    return gpu.device.create_sampler(mag_filter="linear", min_filter="linear")


def _pipeline(
    gpu: Gpu, shader: Shader, entry_point: str, texel_format: str, blend: str | None
) -> Pipeline:
    targets: list[dict[str, object]] = [{"format": texel_format, "blend": BLENDS[blend]}]
    return render_pipeline(gpu, shader, entry_point, targets).checked()
