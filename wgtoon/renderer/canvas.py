"""The textures that the scene is drawn in."""

from collections.abc import Callable
from functools import cached_property

import wgpu

from wgsl.params.color import Color, Rgba
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.lens import Rectangle
from wgtoon.renderer.screen import ScreenPass
from wgtoon.renderer.target import COLOR_FORMAT, DEPTH_FORMAT, PLAIN_FORMAT, Target

IMAGE_USAGE = "RENDER_ATTACHMENT|TEXTURE_BINDING|COPY_SRC"


class Canvas:
    """`image` holds premultiplied alpha once `resolve` has run."""

    def __init__(
        self, gpu: Gpu, size: tuple[int, int], target: Target, background: Rgba = (0, 0, 0, 0)
    ) -> None:
        assert target.texel_format
        # OpenGL has neither second views nor reads of samples, and a GPU needs no help.
        is_helped = (gpu.adapter.kind, gpu.adapter.backend) == ("software", "vulkan")
        self.target = target._replace(encodes=is_helped and target.texel_format == COLOR_FORMAT)
        self._gpu, self._size = gpu, size
        *light, self._background_alpha = background
        self._background = background if self._background_alpha else (0, 0, 0, 0)
        red, green, blue = (each * self._background_alpha for each in light)
        clear = (red, green, blue, self._background_alpha)

        def texture(texel_format: str, usage: str, samples: int) -> wgpu.GPUTexture:
            views = [PLAIN_FORMAT] if self.target.encodes and texel_format == COLOR_FORMAT else []
            return gpu.texture(size, texel_format, usage, sample_count=samples, view_formats=views)

        self.image = drawn = texture(target.texel_format, IMAGE_USAGE, 1)
        self._samples: wgpu.GPUTexture | None = None
        color = {"load_op": "clear", "store_op": "store", "clear_value": clear}
        if target.antialias and self.target.encodes:
            usage = "RENDER_ATTACHMENT|TEXTURE_BINDING"
            self._samples = drawn = texture(COLOR_FORMAT, usage, target.sample_count)
        elif target.antialias:
            drawn = texture(COLOR_FORMAT, "RENDER_ATTACHMENT", target.sample_count)
            color |= {"resolve_target": self.image.create_view(), "store_op": "discard"}
        color["view"] = drawn.create_view()
        depth = texture(DEPTH_FORMAT, "RENDER_ATTACHMENT", target.sample_count).create_view()

        if self.target.encodes:
            plain = {"view": drawn.create_view(format=PLAIN_FORMAT), "clear_value": _srgb(clear)}
            self.attachments = Attachments([color | plain], depth_attachment(depth, "store"))
            self.attachments.for_blending = Attachments(
                [color | {"load_op": "load"}], depth_attachment(depth, "discard", "load")
            )
        else:
            self.attachments = Attachments([color], depth_attachment(depth, "discard"))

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
        alpha = self._background_alpha
        if resolved or 0 < alpha < 1:  # Straightening would round that background, leaving a seam.
            covered = _everywhere
        if self._samples and not resolved:
            self._resolving_straight.encode(encoder, covered())
            return self.image
        if alpha == 1 or (alpha == 0 and not self.target.antialias and not blended):
            return self.image
        straighten, straight = self._straightening
        straighten.encode(encoder, covered())
        return straight

    @cached_property
    def _resolving(self) -> ScreenPass:
        return self._resolve_pass("resolve", COLOR_FORMAT)

    @cached_property
    def _resolving_straight(self) -> ScreenPass:
        return self._resolve_pass("resolve_and_straighten", PLAIN_FORMAT)

    def _resolve_pass(self, entry_point: str, view_format: str) -> ScreenPass:
        assert self._samples
        return ScreenPass(
            self._gpu,
            "resolve",
            entry_point,
            self.image,
            [("samples", self._samples.create_view(format=PLAIN_FORMAT))],
            clear=_srgb(self._background),
            view_format=view_format,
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


def depth_attachment(
    view: wgpu.GPUTextureView, store_op: str, load_op: str = "clear"
) -> dict[str, object]:
    return {
        "view": view,
        "depth_clear_value": 0.0,
        "depth_load_op": load_op,
        "depth_store_op": store_op,
    }


def _everywhere() -> None:
    return None


def _srgb(linear: Rgba) -> Rgba:
    return Color.linear(*linear).srgb
