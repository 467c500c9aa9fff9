"""A pass that fills a texture, or draws over it, from other textures."""

from collections.abc import Sequence

import wgpu

from wgsl.params.color import Rgba
from wgsl.params.parameters import Parameters
from wgtoon.renderer import layouts, shaders
from wgtoon.renderer.frame import blank_surroundings
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.lens import Rectangle
from wgtoon.renderer.pipelines import OVER
from wgtoon.renderer.shaders import Switches

_SCREEN = {"src_factor": "one", "dst_factor": "one-minus-src", "operation": "add"}
_BLENDS = {None: None, "over": OVER, "screen": {"color": _SCREEN, "alpha": _SCREEN}}


class ScreenPass:
    def __init__(
        self,
        gpu: Gpu,
        files: str,
        entry_point: str,
        target: wgpu.GPUTexture,
        inputs: Sequence[tuple[str, object]],
        *,
        parameters: type[Parameters] | None = None,
        switches: Switches = (),
        blend: str | None = None,
        clear: Rgba = (0, 0, 0, 0),
        view_format: str | None = None,
    ) -> None:
        """`files` are in wgsl/passes. `inputs` are kinds of binding, each with its resource."""
        layout = ("FRAGMENT", " ".join(kind for kind, _ in inputs))
        shader = (files, parameters, switches)
        view_format = view_format or target.format
        self._pipeline = gpu.once(_pipeline, shader, entry_point, layout, view_format, blend)
        resources = (
            each.create_view() if isinstance(each, wgpu.GPUTexture) else each for _, each in inputs
        )
        self._groups = (gpu.once(blank_surroundings), layouts.bind(gpu, layout, *resources))
        operations = {
            "load_op": "load" if blend else "clear",
            "store_op": "store",
            "clear_value": clear,
        }
        self._attachments = Attachments(
            [{"view": target.create_view(format=view_format), **operations}]
        )

    def encode(self, encoder: wgpu.GPUCommandEncoder, within: Rectangle | None = None) -> None:
        render_pass = self._attachments.begin(encoder)
        if within:
            render_pass.set_scissor_rect(*within)
        render_pass.set_pipeline(self._pipeline)
        for index, group in enumerate(self._groups):
            render_pass.set_bind_group(index, group)
        render_pass.draw(3)
        render_pass.end()


def bilinear(gpu: Gpu) -> wgpu.GPUSampler:
    return gpu.device.create_sampler(mag_filter="linear", min_filter="linear")


def _pipeline(
    gpu: Gpu,
    shader: tuple[str, type[Parameters] | None, Switches],
    entry_point: str,
    layout: layouts.Layout,
    texel_format: str,
    blend: str | None,
) -> wgpu.GPURenderPipeline:
    module = gpu.compile(shaders.screen(*shader))
    targets = [{"format": texel_format, "blend": _BLENDS[blend]}]
    return gpu.device.create_render_pipeline(
        layout=layouts.pipeline_layout(gpu, layouts.FRAME, layout),
        vertex={"module": module, "entry_point": "vertex"},
        fragment={"module": module, "entry_point": entry_point, "targets": targets},
    )
