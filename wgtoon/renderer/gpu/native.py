"""Commands through wgpu-py's private interface. Check this and header.py on moving to a new one.

wgpu-py translates its arguments to C structs on each call, which is half of a small frame's cost.
The commands that every frame repeats are translated once here instead.
"""

from collections.abc import Sequence
from typing import Any

import wgpu
from wgpu.backends.wgpu_native._api import (
    GPUObjectBase,
    GPURenderPassEncoder,
    libf,
    new_array,
    new_struct,
    new_struct_p,
    to_c_string_view,
)
from wgpu.backends.wgpu_native._ffi import ffi, lib


class Attachments:
    """A render pass's label and what it draws into, as `begin_render_pass` takes them."""

    def __init__(
        self, label: str, colors: Sequence[dict[str, Any]], depth: dict[str, Any] | None = None
    ) -> None:
        self.label, self.colors, self.depth = label, colors, depth
        self._descriptor = None

    def begin(self, encoder: wgpu.GPUCommandEncoder) -> wgpu.GPURenderPassEncoder:
        if self._descriptor is None:
            colors = [encoder._create_render_pass_color_attachment(each) for each in self.colors]
            depth = self.depth and encoder._create_render_pass_stencil_attachment(self.depth)
            self._descriptor = new_struct_p(
                "WGPURenderPassDescriptor *",
                label=to_c_string_view(self.label),
                colorAttachments=new_array("WGPURenderPassColorAttachment[]", colors),
                colorAttachmentCount=len(colors),
                depthStencilAttachment=depth,
            )
        begun = libf.wgpuCommandEncoderBeginRenderPass(encoder._internal, self._descriptor)
        return GPURenderPassEncoder(self.label, begun, encoder._device)


class TextureCopy:
    """A copy of a whole texture into a buffer."""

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


class TextureToTexture:
    """A copy of a whole texture into another of its size."""

    def __init__(self, source: wgpu.GPUTexture, destination: wgpu.GPUTexture) -> None:
        self._kept_alive = textures = (source, destination)
        width, height, _ = source.size
        self._arguments = (
            *(
                new_struct_p("WGPUTexelCopyTextureInfo *", texture=each._internal)
                for each in textures
            ),
            new_struct_p("WGPUExtent3D *", width=width, height=height, depthOrArrayLayers=1),
        )

    def encode(self, encoder: wgpu.GPUCommandEncoder) -> None:
        libf.wgpuCommandEncoderCopyTextureToTexture(encoder._internal, *self._arguments)


def can_present(adapter: wgpu.GPUAdapter, canvas_context: Any) -> bool:
    """This asks wgpu-native directly, since wgpu-py reports default formats if there are none."""
    surface = canvas_context._wgpu_context._surface_id
    capabilities = ffi.new("WGPUSurfaceCapabilities *")
    lib.wgpuSurfaceGetCapabilities(surface, adapter._internal, capabilities)
    has_formats = bool(capabilities.formatCount)
    lib.wgpuSurfaceCapabilitiesFreeMembers(capabilities[0])
    return has_formats


def never_release() -> None:
    """Stops wgpu-py from freeing any object for the rest of this process."""
    GPUObjectBase._release = lambda _: None
