"""Turns items into as few instanced draws of their surfaces as their paint allows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import wgpu

from wgsl.compose.bindings import texture_switches
from wgsl.compose.specialise import trivial_values
from wgsl.models import TwoBand
from wgsl.params.material import Material
from wgtoon.renderer import pipelines
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.items import Item
from wgtoon.renderer.pages import Page
from wgtoon.renderer.paints import PaintBinding, bind_paint
from wgtoon.renderer.shaders import Lighting
from wgtoon.renderer.target import Target

# Where a blended surface is this opaque it also writes depth, so that hair or a whole character
# marked as blended still hides what is behind it.
_SOLID_ALPHA = 0.998
# Layers that show no colour share this one's pipelines, whatever the look.
_ANY_MATERIAL = TwoBand()


class Draw(NamedTuple):
    pipeline: wgpu.GPURenderPipeline
    bind_group: wgpu.GPUBindGroup
    page: Page
    first_face: int
    face_count: int
    first_instance: int
    instance_count: int


class _Batch(NamedTuple):
    """What items must share to be drawn together."""

    binding: PaintBinding
    alpha_mode: str
    unlit: bool
    double_sided: bool
    mirrored: bool
    may_be_solid: bool
    page: Page
    first_face: int
    face_count: int


class Surfaces:
    items: list[Item]
    """In the order of the instance buffer."""
    solid: list[Draw]
    see_through: dict[int, list[Draw]]
    """By instance: these are sorted for each frame."""
    reads_enclosure: bool

    def __init__(self, gpu: Gpu, items: Iterable[Item], lighting: Lighting, target: Target) -> None:
        batches: dict[_Batch, list[Item]] = defaultdict(list)
        for item in items:
            batches[_batch_of(item, target)].append(item)
        bind = cache(lambda binding: bind_paint(gpu, binding))

        def draw(batch: _Batch, entry_point: str | None, cull: str, first: int, count: int) -> Draw:
            into = target.for_blending if entry_point == "blended" else target
            pipeline = gpu.once(
                pipelines.surface, _variant(batch, entry_point, cull, lighting, into)
            )
            faces = (batch.first_face, batch.face_count)
            return Draw(pipeline, bind(batch.binding), batch.page, *faces, first, count)

        self.items, self.solid, self.see_through = [], [], {}
        for batch, members in batches.items():
            first = len(self.items)
            self.items += members
            if batch.may_be_solid:
                self.solid.append(draw(batch, *_solid_pass(batch, target), first, len(members)))
            if _shows_through(batch, target):
                sides = ("front", "back") if batch.double_sided else ("back",)
                draws = [draw(batch, "blended", cull, first, 1) for cull in sides]
                for at in range(first, len(self.items)):
                    self.see_through[at] = [each._replace(first_instance=at) for each in draws]
        self.reads_enclosure = target.layer == "color" and any(
            batch.binding.occlusion_distance for batch in batches
        )


def record(encoder: wgpu.GPURenderCommandsMixin, draws: Sequence[Draw]) -> None:
    """Sets only the state that changes. The frame and the instances are already bound."""
    pipeline = bind_group = page = None
    for draw in draws:
        if draw.pipeline is not pipeline:
            encoder.set_pipeline(pipeline := draw.pipeline)
        if draw.bind_group is not bind_group:
            encoder.set_bind_group(1, bind_group := draw.bind_group)
        if draw.page is not page:
            page = draw.page
            encoder.set_index_buffer(page.indices, "uint32")
            for slot, stream in enumerate(page.streams, start=1):
                encoder.set_vertex_buffer(slot, stream)
        encoder.draw_indexed(
            3 * draw.face_count, draw.instance_count, 3 * draw.first_face, 0, draw.first_instance
        )


def _batch_of(item: Item, target: Target) -> _Batch:
    paint, material = item.paint, item.look.material
    opacity, blended = material.base_rgba[3], paint.alpha_mode == "blend"
    # Where nothing can blend, a surface counts wherever it is more there than not.
    solid_alpha = _SOLID_ALPHA if target.can_blend else 0.5
    binding = PaintBinding(
        # The base colour travels with the instance, so differently coloured copies are one draw.
        material.without_base_color if target.shades else _ANY_MATERIAL,
        texture=paint.texture if target.shades or paint.alpha_mode != "opaque" else None,
        normal_map=paint.normal_map
        if target.layer in ("color", "normals", "raw_geometry")
        else None,
        emission_map=paint.emission_map if target.shades and any(paint.emission) else None,
        cutoff={"opaque": -1.0, "mask": paint.alpha_cutoff, "blend": solid_alpha}[paint.alpha_mode],
        blended=blended,
        opacity=opacity,
        normal_scale=paint.normal_scale,
        emission=paint.emission if target.shades else (0, 0, 0),
        emission_reads_second_uvs=paint.emission_reads_second_uvs,
        occlusion_distance=getattr(material, "occlusion_distance", 0.0),
    )
    may_be_solid = opacity >= solid_alpha and not (blended and paint.color[3] < solid_alpha)
    faces = (item.first_face, item.face_count)
    return _Batch(
        binding,
        paint.alpha_mode,
        paint.unlit,
        paint.double_sided,
        item.mirrored,
        may_be_solid,
        item.page,
        *faces,
    )


def _solid_pass(batch: _Batch, target: Target) -> tuple[str | None, str]:
    """The entry point, and the faces that are culled."""
    if target.layer == "shadow":
        return None if batch.alpha_mode == "opaque" else "depth_only", "none"
    cull = "front" if target.layer == "backs" else "none" if batch.double_sided else "back"
    if target.is_geometry:
        return "geometry", cull
    return "smooth_cut_out" if batch.alpha_mode == "mask" and target.antialias else "solid", cull


def _shows_through(batch: _Batch, target: Target) -> bool:
    see_through = batch.alpha_mode == "blend" or batch.binding.opacity < 1
    return see_through and target.can_blend and target.layer != "lines"


def _variant(
    batch: _Batch, entry_point: str | None, cull: str, lighting: Lighting, target: Target
) -> pipelines.SurfaceVariant:
    binding, material = batch.binding, batch.binding.parameters
    assert isinstance(material, Material)
    switches = {
        "TEXTURED": binding.texture is not None,
        "NORMAL_MAPPED": binding.normal_map is not None,
        "VERTEX_COLORED": batch.page.has_colors,
        "EMISSIVE": any(binding.emission),
        "EMISSION_MAPPED": binding.emission_map is not None,
        "CUT_OUT": batch.alpha_mode != "opaque",
        "UNLIT": batch.unlit and target.shades,
        "OCCLUDED": bool(binding.occlusion_distance) and target.layer == "color",
    }
    return pipelines.SurfaceVariant(
        type(material),
        entry_point,
        cull,
        batch.mirrored,
        batch.page.mapped,
        (*switches.items(), *texture_switches(material)),
        () if target.live else trivial_values(material),
        lighting,
        target,
    )
