"""A pass that fills one texture from another."""

import wgpu

from wgtoon.renderer import pipelines
from wgtoon.renderer.gpu import Gpu


class ScreenPass:
    def __init__(
        self, gpu: Gpu, entry_point: str, source: wgpu.GPUTexture, target: wgpu.GPUTexture
    ) -> None:
        self._pipeline = gpu.once(pipelines.screen_pipeline, entry_point, target.format)
        layout = gpu.once(pipelines.layout, *pipelines.SCREEN_LAYOUT)
        self._bind_group = gpu.bind(layout, source.create_view(), gpu.once(_bilinear))
        self._attachments = [
            {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
        ]

    def encode(self, encoder: wgpu.GPUCommandEncoder) -> None:
        render_pass = encoder.begin_render_pass(color_attachments=self._attachments)
        render_pass.set_pipeline(self._pipeline)
        render_pass.set_bind_group(0, self._bind_group)
        render_pass.draw(3)
        render_pass.end()


def _bilinear(gpu: Gpu) -> wgpu.GPUSampler:
    return gpu.device.create_sampler(mag_filter="linear", min_filter="linear")
