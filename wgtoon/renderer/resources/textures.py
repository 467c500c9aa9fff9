"""Pictures on the GPU, each uploaded once for as long as it lives."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.params.textures import Picture, Sampling, Texture
from wgtoon.renderer.draw.screen import ScreenDraw, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.views import blank_view

_BLANK = Texture(Picture(np.full((1, 1, 4), 255, np.uint8)))


class AlphaUse(NamedTuple):
    """For a texture whose alpha is opacity, which is uploaded with premultiplied alpha."""

    cutoff: float | None = None
    """Where a cut-out is cut. Its smaller levels then hold the share of it that is solid."""


def sampled(
    gpu: Gpu, name: str, texture: Texture | None, srgb: bool, alpha: AlphaUse | None = None
) -> dict[str, object]:
    """The resources `NAME_texture` and `NAME_sampler`. No texture gives a white one."""
    texture = texture or _BLANK
    key = (formats.COLOR if srgb else formats.PLAIN, alpha, bool(texture.sampling.mipmaps))
    uploads = gpu.cached(_uploads).setdefault(texture.picture, {})
    if key not in uploads:
        uploads[key] = _uploaded(gpu, texture.picture, *key).create_view()
    return {
        f"{name}_texture": uploads[key],
        f"{name}_sampler": gpu.cached(_sampler, texture.sampling),
    }


def _uploads(_: Gpu) -> WeakKeyDictionary[Picture, dict[object, wgpu.GPUTextureView]]:
    return WeakKeyDictionary()


def _uploaded(
    gpu: Gpu, picture: Picture, texel_format: str, alpha: AlphaUse | None, has_mipmaps: bool
) -> wgpu.GPUTexture:
    """Levels are averaged on the GPU, where an sRGB format does it in linear light."""
    height, width, _ = picture.pixels.shape
    levels = max(width, height).bit_length() if has_mipmaps else 1
    usage = "TEXTURE_BINDING|COPY_DST|COPY_SRC|RENDER_ATTACHMENT"
    texture = gpu.texture((width, height), texel_format, usage, mip_level_count=levels)
    # Each level is drawn in a texture of its own: OpenGL cannot read one that it is writing.
    level = gpu.texture((width, height), texel_format, usage) if alpha else texture
    pixels = np.ascontiguousarray(picture.pixels)
    gpu.device.queue.write_texture(
        {"texture": level}, pixels, {"bytes_per_row": 4 * width}, level.size
    )

    steps = {at: "halve" if at else "premultiply" for at in range(not alpha, levels)}
    if alpha and alpha.cutoff and levels > 1:
        steps[1] = "halve_cut_out"
    cutoff = gpu.upload(np.full(4, (alpha and alpha.cutoff) or 0, np.float32), "UNIFORM")
    encoder, shader = gpu.device.create_command_encoder(), screen_shader("mipmap")
    for index, entry_point in steps.items():
        size = (max(width >> index, 1), max(height >> index, 1))
        inputs = {"larger": level, "cutoff": cutoff}
        level = gpu.texture(size, texel_format, usage)
        step = ScreenDraw(gpu, "mipmap", shader, entry_point, level, inputs)
        step.draw(step.attachments.begin(encoder), gpu.cached(blank_view))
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
