"""Pictures on the GPU, each uploaded once for as long as it lives."""

from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.params.textures import Picture, Sampling, Texture
from wgtoon.renderer.draw.screen import ScreenDraw, bilinear, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.views import blank_view

_BLANK = Texture(Picture(np.full((1, 1, 4), 255, np.uint8)))


def sampled(gpu: Gpu, name: str, texture: Texture | None, srgb: bool) -> dict[str, object]:
    """The resources `NAME_texture` and `NAME_sampler`. No texture gives a white one."""
    texture = texture or _BLANK
    texel_format = formats.COLOR if srgb else formats.PLAIN
    uploads = gpu.cached(_uploads, texel_format)
    if texture.picture not in uploads:
        uploads[texture.picture] = _with_mipmaps(gpu, texture.picture, texel_format).create_view()
    return {
        f"{name}_texture": uploads[texture.picture],
        f"{name}_sampler": gpu.cached(_sampler, texture.sampling),
    }


def _uploads(_: Gpu, __: str) -> WeakKeyDictionary[Picture, wgpu.GPUTextureView]:
    return WeakKeyDictionary()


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
            inputs = {"larger": larger, "bilinear": gpu.cached(bilinear)}
            halving = ScreenDraw(gpu, "mipmap", screen_shader("mipmap"), "halve", level, inputs)
            halving.draw(halving.attachments.begin(encoder), gpu.cached(blank_view))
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
