"""Commands that every frame repeats, translated to C structs once.

wgpu-py translates its arguments on each call, which is half of a small frame's cost. These go
beneath its public interface, and are why its minor version is pinned.
"""

from collections.abc import Sequence
from typing import Any

import wgpu
from wgpu.backends.wgpu_native._api import (
    GPURenderPassEncoder,
    libf,
    new_array,
    new_struct,
    new_struct_p,
)


class Attachments:
    """What a render pass draws into, as `begin_render_pass` takes them."""

    def __init__(
        self, colors: Sequence[dict[str, Any]], depth: dict[str, Any] | None = None
    ) -> None:
        self.colors, self.depth = colors, depth
        self.for_blending: Attachments | None = None
        """A pass that must take over from this one before anything is blended."""
        self._descriptor = None

    def begin(self, encoder: wgpu.GPUCommandEncoder) -> wgpu.GPURenderPassEncoder:
        if self._descriptor is None:
            colors = [encoder._create_render_pass_color_attachment(each) for each in self.colors]
            depth = self.depth and encoder._create_render_pass_stencil_attachment(self.depth)
            self._descriptor = new_struct_p(
                "WGPURenderPassDescriptor *",
                colorAttachments=new_array("WGPURenderPassColorAttachment[]", colors),
                colorAttachmentCount=len(colors),
                depthStencilAttachment=depth,
            )
        begun = libf.wgpuCommandEncoderBeginRenderPass(encoder._internal, self._descriptor)
        return GPURenderPassEncoder("", begun, encoder._device)


class TextureCopy:
    """Of a whole texture into a buffer."""

    def __init__(
        self, texture: wgpu.GPUTexture, buffer: wgpu.GPUBuffer, offset: int, row_bytes: int
    ) -> None:
        self._kept_alive = (texture, buffer)
        width, height, _ = texture.size
        layout = new_struct(
            "WGPUTexelCopyBufferLayout", offset=offset, bytesPerRow=row_bytes, rowsPerImage=height
        )
        self._arguments = (
            new_struct_p("WGPUTexelCopyTextureInfo *", texture=texture._internal),
            new_struct_p("WGPUTexelCopyBufferInfo *", layout=layout, buffer=buffer._internal),
            new_struct_p("WGPUExtent3D *", width=width, height=height, depthOrArrayLayers=1),
        )

    def encode(self, encoder: wgpu.GPUCommandEncoder) -> None:
        libf.wgpuCommandEncoderCopyTextureToBuffer(encoder._internal, *self._arguments)
