"""The named textures that passes draw into and read, and the views that they are drawn from."""

from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import wgpu

from wgsl.params.effects import Target
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.views import View
from wgtoon.renderer.tiles import Tile

# Occlusion and bloom reach across tiles, so they are worked out for the whole image at this size.
_LONGEST_OVERVIEW = 2048


class Targets:
    """Those of one size of image. A texture is made on first use, and lives while a pass has it."""

    def __init__(self, gpu: Gpu, tile: Tile) -> None:
        self.gpu, self.tile = gpu, tile
        self._textures: WeakValueDictionary[Target, wgpu.GPUTexture] = WeakValueDictionary()
        self._views: dict[Tile, View] = {}
        self.camera = self.magnified(1)

    def magnified(self, factor: int) -> View:
        """The tile that is being drawn, with `factor` texels to a pixel's side."""
        return self._view(partial(Tile.magnified, factor=factor))

    def overview(self) -> View:
        """The whole image, shrunk if it is large."""
        return self._view(partial(Tile.overview, longest=_LONGEST_OVERVIEW))

    def __getitem__(self, target: Target) -> wgpu.GPUTexture:
        if (texture := self._textures.get(target)) is None:
            plain_view = target.format == formats.COLOR and encodes_srgb(self.gpu)
            # OpenGL draws nothing into a multisampled texture that can also be bound.
            usage = "RENDER_ATTACHMENT" + "|TEXTURE_BINDING" * (target.samples == 1 or plain_view)
            usage += "|COPY_SRC" * (target.samples == 1)
            texture = self._textures[target] = self.gpu.texture(
                target.size,
                target.format,
                usage,
                label=target.name,
                sample_count=target.samples,
                view_formats=[formats.PLAIN] * plain_view,
            )
        return texture

    def _view(self, derive: Callable[[Tile], Tile]) -> View:
        """Views that cover the same pixels are one, and so share their prepass."""
        if (key := derive(self.tile)) not in self._views:
            self._views[key] = View(self.gpu, self.tile, derive)
        return self._views[key]


def encodes_srgb(gpu: Gpu) -> bool:
    """Whether shaders encode sRGB, which is slow in a software driver. OpenGL lacks the views."""
    return (gpu.adapter.kind, gpu.adapter.backend) == ("software", "vulkan")


def color_attachment(view: wgpu.GPUTextureView, **changes: object) -> dict[str, object]:
    return {"view": view, "load_op": "clear", "store_op": "store", **changes}


def depth_attachment(
    view: wgpu.GPUTextureView, store_op: str, load_op: str = "clear"
) -> dict[str, object]:
    """Depth is reversed, so it is cleared to 0."""
    return {
        "view": view,
        "depth_clear_value": 0.0,
        "depth_load_op": load_op,
        "depth_store_op": store_op,
    }
