"""Turns items into as few instanced draws of their surfaces as their paint allows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import wgpu

from wgsl.bindings import texture_switches
from wgsl.material import Material
from wgtoon.renderer import pipelines
from wgtoon.renderer.gpu import Gpu
from wgtoon.renderer.items import Item
from wgtoon.renderer.pages import Page
from wgtoon.renderer.paints import PaintBinding, bind_paint
from wgtoon.renderer.target import Target

# Where a blended surface is this opaque it also writes depth, so that hair or a whole character
# marked as blended still hides what is behind it.
_SOLID_ALPHA = 0.998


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

    model: type[Material]
    binding: PaintBinding
    alpha_mode: str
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

    def __init__(self, gpu: Gpu, items: Iterable[Item], light_count: int, target: Target) -> None:
        batches: dict[_Batch, list[Item]] = defaultdict(list)
        for item in items:
            batches[_batch_of(item, target)].append(item)
        bind = cache(lambda binding: bind_paint(gpu, binding))

        def draw(batch: _Batch, entry_point: str, cull: str, first: int, count: int) -> Draw:
            variant = pipelines.SurfaceVariant(
                batch.model,
                entry_point,
                cull,
                batch.mirrored,
                batch.page.mapped,
                batch.binding.texture is not None,
                batch.binding.normal_map is not None,
                texture_switches(batch.binding.parameters),
                light_count,
                target,
            )
            pipeline = gpu.once(pipelines.surface_pipeline, variant)
            faces = (batch.first_face, batch.face_count)
            return Draw(pipeline, bind(batch.binding), batch.page, *faces, first, count)

        masked = "smooth_cut_out" if target.antialias else "cut_out"
        entry_points = {"opaque": "opaque", "mask": masked, "blend": "cut_out"}
        self.items, self.solid, self.see_through = [], [], {}
        for batch, members in batches.items():
            first = len(self.items)
            self.items += members
            if batch.may_be_solid:
                cull = "none" if batch.double_sided else "back"
                self.solid.append(
                    draw(batch, entry_points[batch.alpha_mode], cull, first, len(members))
                )
            if (batch.alpha_mode == "blend" or batch.binding.opacity < 1) and target.layer in (
                "color",
                "normals",
            ):
                sides = ("front", "back") if batch.double_sided else ("back",)
                for at in range(first, len(self.items)):
                    self.see_through[at] = [draw(batch, "blended", cull, at, 1) for cull in sides]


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
    opacity = material.base_rgba[3]
    blended = paint.alpha_mode == "blend"
    # Raw values cannot be blended: there a surface counts wherever it is more there than not.
    solid_alpha = 0.5 if target.is_raw else _SOLID_ALPHA
    binding = PaintBinding(
        # The base colour travels with the instance, so differently coloured copies are one draw.
        material.without_base_color,
        paint.texture,
        paint.normal_map,
        {"opaque": -1.0, "mask": paint.alpha_cutoff, "blend": solid_alpha}[paint.alpha_mode],
        blended,
        opacity,
        paint.normal_scale,
    )
    may_be_solid = opacity >= solid_alpha and not (blended and paint.color[3] < solid_alpha)
    return _Batch(
        type(material),
        binding,
        paint.alpha_mode,
        paint.double_sided,
        item.mirrored,
        may_be_solid,
        item.page,
        item.first_face,
        item.face_count,
    )
