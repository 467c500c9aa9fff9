"""The UVs of an outline's width map, where they are not the mesh's own."""

from typing import NamedTuple

import wgpu

from wgsl.compose.bindings import Placements, texture_switches
from wgsl.compose.shader import constants, material_shader
from wgsl.params.material import Material
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline, compute_pipeline
from wgtoon.renderer.draw.shaders import Lighting, Switches
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.ink.shaders import WORKGROUP, thread_count
from wgtoon.renderer.layouts import STYLE
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.materials import Style

_UV_BYTES = 16


class WidthUvs(NamedTuple):
    style: Style
    placements: Placements

    @classmethod
    def of(cls, item: Item) -> "WidthUvs | None":
        outline = item.style.structure.outline
        if not (outline and outline.width_map and "uvs" in item.slot.page.attributes):
            return None
        placements = item.paint.placements_under(item.style.look)
        differs = outline.width_map_moves or "width_map" in dict(placements)
        return cls(item.style, placements) if differs else None

    def worked_out(
        self, gpu: Gpu, uvs: wgpu.GPUBuffer
    ) -> tuple[wgpu.GPUBuffer, Pipeline, list[wgpu.GPUBindGroup], tuple[int]]:
        """A buffer to read in place of `uvs`, and the dispatch that fills it."""
        material, result = self.style.look.material, gpu.buffer(uvs.size, "STORAGE")
        kernel = gpu.recent(_kernel, type(material), texture_switches(material), self.placements)
        resources = self.style.material.resources | {"uvs": uvs, "width_uvs": result}
        workgroups = thread_count(gpu, uvs.size / _UV_BYTES) // WORKGROUP
        return result, kernel, [kernel.bind(gpu, 1, resources)], (workgroups,)


def _kernel(gpu: Gpu, model: type[Material], maps: Switches, placements: Placements) -> Pipeline:
    host = (
        *shaders.view_sources(),
        *shaders.light_sources(Lighting()),
        *shaders.files("passes", "width_uvs"),
        STYLE.source,
        shaders.placement_source(placements, "width_map"),
        constants(ANTIALIAS=False, ENCODES_SRGB=False, **dict(maps)),
    )
    return compute_pipeline(gpu, material_shader(model, host, "1", placements), "place_widths")
