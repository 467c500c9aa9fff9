"""The textures that frames are drawn in."""

from functools import cached_property

import wgpu

from wgsl.color import Color
from wgsl.errors import InvalidValueError
from wgtoon.renderer.gpu import Gpu
from wgtoon.renderer.screen import ScreenPass
from wgtoon.renderer.target import COLOR_FORMAT, DEPTH_FORMAT, Target

_IMAGE_USAGE = "RENDER_ATTACHMENT|TEXTURE_BINDING|COPY_SRC"


class Canvas:
    def __init__(self, gpu: Gpu, size: tuple[int, int], target: Target, background: Color) -> None:
        if max(size) > (most := gpu.device.limits["max-texture-dimension-2d"]):
            raise InvalidValueError(f"{gpu.adapter.name} draws at most {most} pixels along a side.")
        self._gpu, self._size, self._antialias = gpu, size, target.antialias
        *light, self._background_alpha = background.rgba
        self._image = gpu.texture(size, target.texel_format, _IMAGE_USAGE)

        samples = target.sample_count
        clear = (*(each * self._background_alpha for each in light), self._background_alpha)
        color = {"view": self._image.create_view(), "load_op": "clear", "store_op": "store"}
        if target.antialias:
            sampled = gpu.texture(size, COLOR_FORMAT, "RENDER_ATTACHMENT", sample_count=samples)
            color |= {
                "view": sampled.create_view(),
                "resolve_target": color["view"],
                "store_op": "discard",
            }
        self._colors = [color | {"clear_value": clear}]
        depth = gpu.texture(size, DEPTH_FORMAT, "RENDER_ATTACHMENT", sample_count=samples)
        self._depth = {
            "view": depth.create_view(),
            "depth_clear_value": 0.0,
            "depth_load_op": "clear",
            "depth_store_op": "discard",
        }

    def begin(self, encoder: wgpu.GPUCommandEncoder) -> wgpu.GPURenderPassEncoder:
        return encoder.begin_render_pass(
            color_attachments=self._colors, depth_stencil_attachment=self._depth
        )

    def finish(self, encoder: wgpu.GPUCommandEncoder, has_blending: bool) -> wgpu.GPUTexture:
        """The texture that holds the frame with straight alpha."""
        alpha = self._background_alpha
        if alpha == 1 or (alpha == 0 and not self._antialias and not has_blending):
            return self._image
        straighten, straight = self._straightening
        straighten.encode(encoder)
        return straight

    @cached_property
    def _straightening(self) -> tuple[ScreenPass, wgpu.GPUTexture]:
        straight = self._gpu.texture(self._size, COLOR_FORMAT, _IMAGE_USAGE)
        return ScreenPass(self._gpu, "straighten", self._image, straight), straight
