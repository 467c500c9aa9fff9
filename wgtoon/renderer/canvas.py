"""The textures that the scene is drawn in."""

from collections.abc import Callable
from functools import cached_property

import wgpu

from wgsl.color import Rgba
from wgtoon.renderer.commands import Attachments
from wgtoon.renderer.gpu import Gpu
from wgtoon.renderer.lens import Rectangle
from wgtoon.renderer.screen import ScreenPass
from wgtoon.renderer.target import COLOR_FORMAT, DEPTH_FORMAT, Target

IMAGE_USAGE = "RENDER_ATTACHMENT|TEXTURE_BINDING|COPY_SRC"


class Canvas:
    """`image` holds premultiplied alpha once `resolve` has run."""

    def __init__(
        self, gpu: Gpu, size: tuple[int, int], target: Target, background: Rgba = (0, 0, 0, 0)
    ) -> None:
        assert target.texel_format
        self._gpu, self._size, self.target = gpu, size, target
        self.image = gpu.texture(size, target.texel_format, IMAGE_USAGE)
        *light, self._background_alpha = background
        self._background = background if self._background_alpha else (0, 0, 0, 0)
        clear = (*(each * self._background_alpha for each in light), self._background_alpha)
        color = {"view": self.image.create_view(), "load_op": "clear", "store_op": "store"}

        samples = {"sample_count": target.sample_count}
        self._samples: wgpu.GPUTexture | None = None
        # OpenGL reads zeros from a multisampled texture, and a GPU's own resolve is quick.
        if target.antialias and (gpu.adapter.kind, gpu.adapter.backend) == ("software", "vulkan"):
            self._samples = gpu.texture(
                size, COLOR_FORMAT, "RENDER_ATTACHMENT|TEXTURE_BINDING", **samples
            )
            color["view"] = self._samples.create_view()
        elif target.antialias:
            view = gpu.texture(size, COLOR_FORMAT, "RENDER_ATTACHMENT", **samples).create_view()
            color |= {"view": view, "resolve_target": color["view"], "store_op": "discard"}
        depth = gpu.texture(size, DEPTH_FORMAT, "RENDER_ATTACHMENT", **samples)
        self.attachments = Attachments(
            [color | {"clear_value": clear}], depth_attachment(depth.create_view(), "discard")
        )

    def resolve(self, encoder: wgpu.GPUCommandEncoder) -> None:
        if self._samples:
            self._resolving.encode(encoder)

    def finish(
        self,
        encoder: wgpu.GPUCommandEncoder,
        resolved: bool,
        blended: bool,
        covered: Callable[[], Rectangle | None],
    ) -> wgpu.GPUTexture:
        """The texture that holds the frame with straight alpha.

        `covered` gives a rectangle outside which there is only background, if one is known.
        """
        if self._samples and not resolved:
            self._resolving_straight.encode(encoder, covered())
            return self.image
        alpha = self._background_alpha
        if alpha == 1 or (alpha == 0 and not self.target.antialias and not blended):
            return self.image
        straighten, straight = self._straightening
        straighten.encode(encoder, None if resolved else covered())
        return straight

    @cached_property
    def _resolving(self) -> ScreenPass:
        return ScreenPass(self._gpu, "resolve", "resolve", self.image, [("samples", self._samples)])

    @cached_property
    def _resolving_straight(self) -> ScreenPass:
        return ScreenPass(
            self._gpu,
            "resolve",
            "resolve_and_straighten",
            self.image,
            [("samples", self._samples)],
            clear=self._background,
        )

    @cached_property
    def _straightening(self) -> tuple[ScreenPass, wgpu.GPUTexture]:
        straight = self._gpu.texture(self._size, COLOR_FORMAT, IMAGE_USAGE)
        return ScreenPass(
            self._gpu,
            "straighten",
            "straighten",
            straight,
            [("texture", self.image)],
            clear=self._background,
        ), straight


def depth_attachment(view: wgpu.GPUTextureView, store_op: str) -> dict[str, object]:
    return {
        "view": view,
        "depth_clear_value": 0.0,
        "depth_load_op": "clear",
        "depth_store_op": store_op,
    }
