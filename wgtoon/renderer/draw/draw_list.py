"""The draws of one scene pass: as few instanced draws as the materials allow."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

import wgpu

from wgsl.compose.bindings import Placements, texture_switches
from wgsl.params.repainting import recolor_count
from wgtoon.renderer.draw.characters import (
    CharacterBinding,
    file_shade_map,
    head_resources,
    pieces_of,
)
from wgtoon.renderer.draw.pipelines import Pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.draw.surfaces import SurfaceVariant, surface_pipeline
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.bindings import Group, bind
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.items import HeadBinding, Item, Triangles
from wgtoon.renderer.resources.materials import (
    PaintBinding,
    Style,
    alpha_use,
    paint_resources,
    plain_style,
)
from wgtoon.renderer.resources.meshes import Page


class Draw(NamedTuple):
    pipeline: Pipeline
    bind_group: wgpu.GPUBindGroup
    page: Page
    attributes: tuple[str, ...]
    roles: wgpu.GPUBuffer | None
    triangles: Triangles
    first_instance: int
    instance_count: int


class _Batch(NamedTuple):
    """What items must share to be drawn together."""

    style: Style
    paint: PaintBinding
    alpha_mode: str
    unlit: bool
    ignores_vertex_colors: bool
    placements: Placements
    cull: str
    mirrored: bool
    writes_depth: bool
    reads_shells: bool
    page: Page
    triangles: Triangles
    character: CharacterBinding


class DrawList:
    """It depends on no value of a look that a buffer holds, so it outlives a change to one."""

    def __init__(
        self,
        gpu: Gpu,
        items: Sequence[Item],
        instances: wgpu.GPUBuffer,
        scene_pass: ScenePass,
        lighting: Lighting,
    ) -> None:
        self._gpu, self._instances, self._scene_pass = gpu, instances, scene_pass
        self._bundles: WeakKeyDictionary[wgpu.GPUBindGroup, list[wgpu.GPURenderBundle]] = (
            WeakKeyDictionary()
        )

        @cache
        def bound(
            group: Group, style: Style, paint: PaintBinding, head: HeadBinding | None
        ) -> wgpu.GPUBindGroup:
            resources = style.material.resources | paint_resources(gpu, paint)
            return bind(gpu, group, resources | head_resources(gpu, head))

        self.draws: list[Draw] = []
        first = 0
        for batches, members in groupby(items, lambda item: _batches_of(gpu, item, scene_pass)):
            count = len(list(members))
            for batch in batches:
                variant = _variant(batch, scene_pass, lighting)
                pipeline = gpu.recent(surface_pipeline, variant)
                group = bound(pipeline.groups[1], batch.style, batch.paint, batch.character.head)
                geometry = (batch.page, variant.attributes, batch.character.roles, batch.triangles)
                self.draws.append(Draw(pipeline, group, *geometry, first, count))
            first += count

    def replay(
        self, render_pass: wgpu.GPURenderPassEncoder, view: wgpu.GPUBindGroup, *more: object
    ) -> None:
        """Draws from a render bundle, so Python's time does not grow with the number of draws.

        `more` are the bind groups from 2 on, which must always be the same with one `view`.
        """
        if not self.draws:
            return
        if view not in self._bundles:
            encoder = self._gpu.device.create_render_bundle_encoder(
                color_formats=self._scene_pass.view_formats,
                depth_stencil_format=formats.DEPTH if self._scene_pass.depth_test else None,
            )
            for index, group in enumerate(more, start=2):
                encoder.set_bind_group(index, group)
            self.draw(encoder, view, self.draws)
            self._bundles[view] = [encoder.finish()]
        render_pass.execute_bundles(self._bundles[view])

    def draw(
        self, encoder: wgpu.GPURenderCommandsMixin, view: wgpu.GPUBindGroup, draws: Sequence[Draw]
    ) -> None:
        """Sets only the state that changes from one draw to the next."""
        encoder.set_bind_group(0, view)
        encoder.set_vertex_buffer(0, self._instances)
        pipeline = bind_group = vertices = indices = None
        for draw in draws:
            if draw.pipeline is not pipeline:
                pipeline = draw.pipeline
                encoder.set_pipeline(pipeline.handle)
            if draw.bind_group is not bind_group:
                encoder.set_bind_group(1, bind_group := draw.bind_group)
            if (draw.page, draw.attributes, draw.roles) != vertices:
                vertices = draw.page, draw.attributes, draw.roles
                for slot, name in enumerate(draw.attributes, start=1):
                    buffer = draw.roles if name == "role" else draw.page.buffer(name)
                    encoder.set_vertex_buffer(slot, buffer)
            if draw.triangles.indices is not indices:
                encoder.set_index_buffer(indices := draw.triangles.indices, "uint32")
            _, first_face, face_count = draw.triangles
            faces = (3 * face_count, draw.instance_count, 3 * first_face)
            encoder.draw_indexed(*faces, 0, draw.first_instance)


def _batches_of(gpu: Gpu, item: Item, scene_pass: ScenePass) -> list[_Batch]:
    if (cutoff := scene_pass.cutoff(item)) is None:
        return []
    paint, shades = item.paint, scene_pass.shades
    needs_albedo = shades or formats.MARKS in scene_pass.formats
    binding = PaintBinding(
        texture=paint.texture if needs_albedo or paint.alpha_mode != "opaque" else None,
        normal_map=paint.normal_map if scene_pass.normal_maps else None,
        emission_map=paint.emission_map if shades and (item.bound or any(paint.emission)) else None,
        alpha=alpha_use(paint),
        cutoff=cutoff,
        normal_scale=paint.normal_scale,
        emission=paint.emission if shades else (0, 0, 0),
        emission_reads_second_uvs=paint.emission_reads_second_uvs,
        shade_map=file_shade_map(item) if shades else None,
        uniforms=item.bound.uniforms if item.bound else None,
    )
    # Where none of its values matter, every look shares one style and so one pipeline.
    matters = shades or item.style.structure.measures_occlusion or item.style.structure.opacity < 1
    matters = matters or (needs_albedo and recolor_count(item.style.structure.model) > 0)
    shared = (
        paint.alpha_mode,
        paint.unlit and shades,
        paint.ignores_vertex_colors and "color" in item.slot.page.attributes,
        paint.placements_under(item.style.look) if scene_pass.normal_maps or shades else (),
        scene_pass.cull or ("none" if paint.double_sided else "back"),
        item.mirrored,
        scene_pass.writes_depth or (scene_pass.entry_point == "blended" and paint.writes_depth),
        scene_pass.reads_shells or (scene_pass.shader == "shadow" and item.slot.upload.has_cards),
        item.slot.page,
    )
    style = item.style if matters else gpu.cached(plain_style)
    smoothed = (
        binding._replace(normal_map=None) if style.structure.character.smooths_head else binding
    )
    return [
        _Batch(style, smoothed if character.is_all_head else binding, *shared, triangles, character)
        for triangles, character in pieces_of(item, scene_pass)
    ]


def _variant(batch: _Batch, scene_pass: ScenePass, lighting: Lighting) -> SurfaceVariant:
    paint, structure = batch.paint, batch.style.structure
    switches = {
        "TEXTURED": paint.texture is not None,
        "NORMAL_MAPPED": paint.normal_map is not None,
        "EMISSIVE": any(paint.emission) or paint.uniforms is not None,
        "CHANGES_UVS": paint.uniforms is not None,
        "EMISSION_MAPPED": paint.emission_map is not None,
        "CUT_OUT": batch.alpha_mode != "opaque",
        "MASKED": batch.alpha_mode == "mask",
        "HAS_HOLES": paint.alpha is not None,
        "HAS_MIPMAPS": bool(paint.alpha and paint.texture and paint.texture.sampling.mipmaps),
        "UNLIT": batch.unlit,
        "IGNORES_VERTEX_COLORS": batch.ignores_vertex_colors,
        "LIGHTS_INK": scene_pass.lights_ink
        or (scene_pass.shades and bool(structure.outline and structure.outline.is_lit)),
        "OCCLUDED": structure.measures_occlusion and scene_pass.lit,
        **batch.character.switches,
        "SMOOTHS_HAIR": batch.character.on_hair and structure.character.smooths_hair,
        "THINS_HEAD_INK": structure.character.role is not None,
        **dict(texture_switches(batch.style.look.material)),
        **({"HAS_SHADE_MAP": True} if paint.shade_map else {}),
    }
    is_depth_only = scene_pass.entry_point == "cut_out" and batch.alpha_mode == "opaque"
    wanted = {
        "tangent": paint.normal_map is not None,
        "shell": batch.reads_shells,
        "role": batch.character.roles is not None,
    }
    attributes = [name for name in batch.page.attributes if wanted.get(name, True)]
    return SurfaceVariant(
        structure.model,
        None if is_depth_only else scene_pass.entry_point,
        batch.cull,
        batch.mirrored,
        batch.writes_depth,
        tuple(name for name in attributes if not is_depth_only or name in ("position", "shell")),
        tuple(switches.items()),
        structure.fixed,
        batch.placements,
        lighting,
        scene_pass,
    )
