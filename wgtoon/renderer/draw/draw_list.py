"""The draws of one scene pass: as few instanced draws as the materials allow."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

import wgpu

from wgsl.compose.bindings import texture_switches
from wgtoon.renderer.draw.pipelines import Pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.draw.surfaces import SurfaceVariant, surface_pipeline
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.bindings import Group, bind
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.materials import PaintBinding, Style, paint_resources, plain_style
from wgtoon.renderer.resources.meshes import Page


class Draw(NamedTuple):
    pipeline: Pipeline
    bind_group: wgpu.GPUBindGroup
    page: Page
    attributes: tuple[str, ...]
    first_face: int
    face_count: int
    first_instance: int
    instance_count: int


class _Batch(NamedTuple):
    """What items must share to be drawn together."""

    style: Style
    paint: PaintBinding
    alpha_mode: str
    unlit: bool
    double_sided: bool
    mirrored: bool
    may_be_solid: bool
    see_through: bool
    page: Page
    first_face: int
    face_count: int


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
        self._solid: list[Draw] = []
        self.see_through: dict[int, list[Draw]] = {}
        """By instance, since they are sorted for each frame."""

        @cache
        def bound(group: Group, style: Style, paint: PaintBinding) -> wgpu.GPUBindGroup:
            return bind(gpu, group, style.material.resources | paint_resources(gpu, paint))

        def draw(batch: _Batch, entry_point: str | None, cull: str, first: int, count: int) -> Draw:
            variant = _variant(batch, entry_point, cull, scene_pass, lighting)
            pipeline = gpu.recent(surface_pipeline, variant)
            group = bound(pipeline.groups[1], batch.style, batch.paint)
            faces = (batch.first_face, batch.face_count)
            return Draw(pipeline, group, batch.page, variant.attributes, *faces, first, count)

        first = 0
        for batch, members in groupby(items, lambda item: _batch_of(gpu, item, scene_pass)):
            count = len(list(members))
            if batch.may_be_solid:
                cull = scene_pass.cull or ("none" if batch.double_sided else "back")
                self._solid.append(draw(batch, _solid_entry(batch, scene_pass), cull, first, count))
            if batch.see_through:
                sides = ("front", "back") if batch.double_sided else ("back",)
                draws = [draw(batch, "blended", cull, first, 1) for cull in sides]
                for at in range(first, first + count):
                    self.see_through[at] = [each._replace(first_instance=at) for each in draws]
            first += count

    def draw_solid(self, render_pass: wgpu.GPURenderPassEncoder, view: wgpu.GPUBindGroup) -> None:
        """Replays a render bundle, so Python's time does not grow with the number of draws."""
        if view not in self._bundles:
            encoder = self._gpu.device.create_render_bundle_encoder(
                color_formats=list(filter(None, [self._scene_pass.view_format])),
                depth_stencil_format=formats.DEPTH,
                sample_count=self._scene_pass.sample_count,
            )
            self.draw(encoder, view, self._solid)
            self._bundles[view] = [encoder.finish()]
        render_pass.execute_bundles(self._bundles[view])

    def draw(
        self, encoder: wgpu.GPURenderCommandsMixin, view: wgpu.GPUBindGroup, draws: Sequence[Draw]
    ) -> None:
        """Sets only the state that changes from one draw to the next."""
        encoder.set_bind_group(0, view)
        encoder.set_vertex_buffer(0, self._instances)
        pipeline = bind_group = vertices = None
        for draw in draws:
            if draw.pipeline is not pipeline:
                pipeline = draw.pipeline
                encoder.set_pipeline(pipeline.handle)
            if draw.bind_group is not bind_group:
                encoder.set_bind_group(1, bind_group := draw.bind_group)
            if (draw.page, draw.attributes) != vertices:
                vertices = draw.page, draw.attributes
                encoder.set_index_buffer(draw.page.indices, "uint32")
                for slot, name in enumerate(draw.attributes, start=1):
                    encoder.set_vertex_buffer(slot, draw.page.buffers[name])
            faces = (3 * draw.face_count, draw.instance_count, 3 * draw.first_face)
            encoder.draw_indexed(*faces, 0, draw.first_instance)


def _batch_of(gpu: Gpu, item: Item, scene_pass: ScenePass) -> _Batch:
    paint, shades, solid_alpha = item.paint, scene_pass.shades, scene_pass.solid_alpha
    opacity, blended = item.style.structure.opacity, paint.alpha_mode == "blend"
    see_through = scene_pass.blends and (blended or opacity < 1)
    binding = PaintBinding(
        texture=paint.texture if shades or paint.alpha_mode != "opaque" else None,
        normal_map=paint.normal_map if scene_pass.normal_maps else None,
        emission_map=paint.emission_map if shades and any(paint.emission) else None,
        cutoff={"opaque": -1.0, "mask": paint.alpha_cutoff, "blend": solid_alpha}[paint.alpha_mode],
        blended=blended,
        normal_scale=paint.normal_scale,
        emission=paint.emission if shades else (0, 0, 0),
        emission_reads_second_uvs=paint.emission_reads_second_uvs,
    )
    # Where none of its values matter, every look shares one style and so one pipeline.
    matters = shades or see_through or item.style.structure.measures_occlusion
    return _Batch(
        item.style if matters else gpu.cached(plain_style),
        binding,
        paint.alpha_mode,
        paint.unlit and shades,
        paint.double_sided,
        item.mirrored,
        opacity >= solid_alpha and not (blended and paint.color[3] < solid_alpha),
        see_through,
        item.page,
        item.first_face,
        item.face_count,
    )


def _solid_entry(batch: _Batch, scene_pass: ScenePass) -> str | None:
    if scene_pass.format is None and batch.alpha_mode == "opaque":
        return None
    return "smooth_cut_out" if batch.alpha_mode == "mask" and scene_pass.antialias else "solid"


def _variant(
    batch: _Batch, entry_point: str | None, cull: str, scene_pass: ScenePass, lighting: Lighting
) -> SurfaceVariant:
    paint, structure = batch.paint, batch.style.structure
    switches = {
        "TEXTURED": paint.texture is not None,
        "NORMAL_MAPPED": paint.normal_map is not None,
        "EMISSIVE": any(paint.emission),
        "EMISSION_MAPPED": paint.emission_map is not None,
        "CUT_OUT": batch.alpha_mode != "opaque",
        "UNLIT": batch.unlit,
        "OCCLUDED": structure.measures_occlusion and scene_pass.lit,
    }
    unread = {"tangent"} if paint.normal_map is None else set()
    if entry_point is None:
        unread = batch.page.buffers.keys() - {"position"}
    return SurfaceVariant(
        structure.model,
        entry_point,
        cull,
        batch.mirrored,
        tuple(name for name in batch.page.buffers if name not in unread),
        (*switches.items(), *texture_switches(batch.style.look.material)),
        structure.fixed,
        lighting,
        scene_pass.for_blending if entry_point == "blended" else scene_pass,
    )
