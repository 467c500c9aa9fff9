"""Textures, samplers and uniforms: the bind group that a draw's paint needs."""

import struct
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.compose.bindings import bindings_of
from wgsl.compose.uniforms import pack
from wgsl.params.parameters import Parameters
from wgsl.params.ramps import ColorRamp
from wgsl.params.textures import Picture, Sampling, Texture
from wgsl.params.values import Vector
from wgtoon.renderer import layouts
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.screen import ScreenPass, bilinear
from wgtoon.renderer.target import COLOR_FORMAT, PLAIN_FORMAT

_BLANK = Texture(Picture(np.full((1, 1, 4), 255, np.uint8)))


class PaintBinding(NamedTuple):
    """Draws with equal bindings are merged, so it holds nothing that a draw does not read."""

    parameters: Parameters
    """A material or an outline."""
    texture: Texture | None = None
    normal_map: Texture | None = None
    emission_map: Texture | None = None
    # The Paint struct of hosts/paint.wgsl.
    cutoff: float = 0.0
    blended: float = 0.0
    opacity: float = 1.0
    normal_scale: float = 1.0
    emission: Vector = (0, 0, 0)
    emission_reads_second_uvs: float = 0.0
    occlusion_distance: float = 0.0


def bind_paint(gpu: Gpu, binding: PaintBinding) -> wgpu.GPUBindGroup:
    owner = type(binding.parameters)
    paint = struct.pack("<9f12x", *binding[4:8], *binding.emission, *binding[9:])
    resources = [
        gpu.upload(pack(binding.parameters), "UNIFORM"),
        *_sampled(gpu, binding.texture, srgb=True),
        *_sampled(gpu, binding.normal_map, srgb=False),
        gpu.upload(paint, "UNIFORM"),
        *_sampled(gpu, binding.emission_map, srgb=True),
    ]
    for parameter, _, sampler in bindings_of(owner):
        value = getattr(binding.parameters, parameter.name)
        resources += _sampled(gpu, value, parameter.srgb) if sampler else [_table(gpu, value)]
    return layouts.bind(gpu, layouts.for_paint(owner), *resources)


def _sampled(gpu: Gpu, texture: Texture | None, srgb: bool) -> list[object]:
    texture = texture or _BLANK
    view = _view(gpu, texture.picture, COLOR_FORMAT if srgb else PLAIN_FORMAT)
    return [view, gpu.once(_sampler, texture.sampling)]


def _table(gpu: Gpu, ramp: ColorRamp) -> wgpu.GPUTextureView:
    rows, cells, _ = ramp.table.shape
    texture = gpu.texture((cells, rows), "rgba32float", "TEXTURE_BINDING|COPY_DST")
    layout = {"bytes_per_row": ramp.table.strides[0]}
    gpu.device.queue.write_texture({"texture": texture}, ramp.table, layout, texture.size)
    return texture.create_view()


def _uploads(_: Gpu, __: str) -> WeakKeyDictionary[Picture, wgpu.GPUTextureView]:
    return WeakKeyDictionary()


def _view(gpu: Gpu, picture: Picture, texel_format: str) -> wgpu.GPUTextureView:
    uploads = gpu.once(_uploads, texel_format)
    if picture not in uploads:
        uploads[picture] = _with_mipmaps(gpu, picture, texel_format).create_view()
    return uploads[picture]


def _with_mipmaps(gpu: Gpu, picture: Picture, texel_format: str) -> wgpu.GPUTexture:
    """Levels are averaged on the GPU, where an sRGB format does it in linear light."""
    height, width, _ = picture.pixels.shape
    levels = max(width, height).bit_length()
    usage = "TEXTURE_BINDING|COPY_DST|COPY_SRC|RENDER_ATTACHMENT"
    texture = gpu.texture((width, height), texel_format, usage, mip_level_count=levels)
    # Each level is drawn in a texture of its own: OpenGL cannot read one that it is writing.
    level = gpu.texture((width, height), texel_format, usage)
    gpu.device.queue.write_texture(
        {"texture": level},
        np.ascontiguousarray(picture.pixels),
        {"bytes_per_row": 4 * width},
        level.size,
    )
    encoder = gpu.device.create_command_encoder()
    for index in range(levels):
        if index:
            size = (max(width >> index, 1), max(height >> index, 1))
            larger, level = level, gpu.texture(size, texel_format, usage)
            ScreenPass(
                gpu,
                "mipmap",
                "halve",
                level,
                [("texture", larger), ("sampler", gpu.once(bilinear))],
            ).encode(encoder)
        destination = {"texture": texture, "mip_level": index}
        encoder.copy_texture_to_texture({"texture": level}, destination, level.size)
    gpu.device.queue.submit([encoder.finish()])
    return texture


def _sampler(gpu: Gpu, sampling: Sampling) -> wgpu.GPUSampler:
    return gpu.device.create_sampler(
        address_mode_u=sampling.wrap_u,
        address_mode_v=sampling.wrap_v,
        mag_filter=sampling.magnify,
        min_filter=sampling.minify,
        mipmap_filter=sampling.mipmaps or "nearest",
        # Not 0, which would also make every lookup count as magnified.
        lod_max_clamp=32 if sampling.mipmaps else 0.25,
    )
