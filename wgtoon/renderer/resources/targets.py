"""The named textures that passes draw into and read, and the views that they are drawn from."""

import math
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
_LONGEST_SMALL_IMAGE = 768


class Targets:
    """Those of one size of image. A texture is made on first use, and lives while a pass has it."""

    def __init__(self, gpu: Gpu, tile: Tile) -> None:
        self.gpu, self.tile = gpu, tile
        self._textures: WeakValueDictionary[Target, wgpu.GPUTexture] = WeakValueDictionary()
        self._views: dict[Tile, View] = {}
        self.encodes_srgb = (gpu.adapter.kind, gpu.adapter.backend) == ("software", "vulkan")
        """Whether shaders encode sRGB, which a software driver does slowly. OpenGL cannot."""
        self.camera = self.magnified(1)

    def magnified(self, factor: float) -> View:
        """The tile that is being drawn, with `factor` texels to a pixel's side."""
        return self._view(partial(Tile.magnified, factor=factor))

    def overview(self) -> View:
        """The whole image, shrunk if it is large."""
        return self._view(partial(Tile.overview, longest=_LONGEST_OVERVIEW))

    def coarse_overview(self) -> View:
        """The whole image at half its size or less, unless it is small."""
        half = math.ceil(max(self.tile.image_size) / 2)
        longest = min(max(half, _LONGEST_SMALL_IMAGE), _LONGEST_OVERVIEW)
        return self._view(partial(Tile.overview, longest=longest))

    def __getitem__(self, target: Target) -> wgpu.GPUTexture:
        is_color = target.format != formats.DEPTH
        if (texture := self._textures.get(target)) is None:
            texture = self._textures[target] = self.gpu.texture(
                target.size,
                target.format,
                "RENDER_ATTACHMENT|TEXTURE_BINDING" + "|COPY_SRC|COPY_DST" * is_color,
                label=target.name,
                view_formats=[formats.PLAIN]
                * (target.format == formats.COLOR and self.encodes_srgb),
            )
        return texture

    def plain(self, target: Target) -> wgpu.GPUTextureView:
        """The view for shaders that use `for_target` and `from_target`."""
        return self[target].create_view(format=self.plain_format(target))

    def plain_format(self, target: Target) -> str:
        is_encoded = self.encodes_srgb and target.format == formats.COLOR
        return formats.PLAIN if is_encoded else target.format

    def _view(self, derive: Callable[[Tile], Tile]) -> View:
        """Views that cover the same pixels are one, and so share their prepass."""
        if (key := derive(self.tile)) not in self._views:
            self._views[key] = View(self.gpu, self.tile, derive)
        return self._views[key]


def color_attachment(view: object, **changes: object) -> dict[str, object]:
    return {"view": view, "load_op": "clear", "store_op": "store", **changes}


def depth_attachment(
    view: object, store_op: str = "store", load_op: str = "clear"
) -> dict[str, object]:
    """Depth is reversed, so it is cleared to 0."""
    return {
        "view": view,
        "depth_clear_value": 0.0,
        "depth_load_op": load_op,
        "depth_store_op": store_op,
    }
