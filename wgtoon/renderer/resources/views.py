"""Bind group 0: where a pass looks from, and the lights, shadows and occlusion that it sees."""

import dataclasses
import math
from collections.abc import Callable

import wgpu

from wgsl.params.values import Vector
from wgsl.support.errors import InvalidValueError
from wgtoon.renderer.draw.shaders import view_sources
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.bindings import bind, groups_of
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import LIGHTS, VIEW
from wgtoon.renderer.projection import projection_of, relative
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.renderer.tiles import Tile


class View:
    """The camera at one resolution, in a uniform of its own."""

    def __init__(self, gpu: Gpu, tile: Tile, derive: Callable[[Tile], Tile]) -> None:
        """`derive` gives the pixels that this view covers when a tile of the image is drawn."""
        self.size = derive(tile).size
        self.scale = derive(tile).image_size[1] / tile.image_size[1]
        self.buffer = gpu.buffer(VIEW.size, "UNIFORM|COPY_DST")
        self.bind_group = view_group(gpu, view=self.buffer)
        self.part_of, self._written = derive, Recorded()

    def update(
        self, recorder: Recorder, serial: int, snapshot: FrameSnapshot, tile: Tile, origin: Vector
    ) -> None:
        if recorder.must_update(self._written, serial):
            recorder.write(self.buffer, _packed(snapshot, self.part_of(tile), self.scale, origin))


def view_group(gpu: Gpu, **resources: object) -> wgpu.GPUBindGroup:
    """Whatever is not given is blank."""
    given = {name: each for name, each in resources.items() if each is not None}
    return bind(gpu, groups_of(view_sources())[0], gpu.cached(_blanks) | given)


def blank_view(gpu: Gpu) -> wgpu.GPUBindGroup:
    return view_group(gpu)


def _packed(snapshot: FrameSnapshot, tile: Tile, scale: float, origin: Vector) -> bytes:
    camera, spheres = snapshot.camera, [snapshot.pose.sphere, *filter(None, [snapshot.ground])]
    if any(origin):
        position, target = (relative(each, origin) for each in (camera.position, camera.target))
        camera = dataclasses.replace(camera, position=position, target=target)
        spheres = [each._replace(center=relative(each.center, origin)) for each in spheres]
    center, radius = spheres[1] if snapshot.ground else ((0, 0, 0), 0)
    try:
        matrix, eye, pixel_size = projection_of(camera, tile, spheres)
        return VIEW.pack(
            clip_from_world=matrix,
            eye=eye,
            viewport=tile.size,
            pixel_size=pixel_size,
            seconds=snapshot.seconds,
            origin=camera.position,
            world_origin=origin,
            model_size=snapshot.model_size,
            tile_corner=tile.corner,
            image_size=tile.image_size,
            scale=scale,
            depth_scale=1 / (pixel_size * (math.hypot(*matrix[2:12:4]) or 1)),
            ground=(*center, radius),
        )
    except (OverflowError, ZeroDivisionError):
        raise InvalidValueError("The camera's view is too small for its distance.") from None


def _blanks(gpu: Gpu) -> dict[str, object]:
    shadows = gpu.texture((1, 1), formats.DEPTH, "TEXTURE_BINDING|RENDER_ATTACHMENT", layers=2)
    return {
        "view": gpu.buffer(VIEW.size, "UNIFORM"),
        "lights": gpu.buffer(LIGHTS.size, "UNIFORM"),
        "shadow_map": shadows.create_view(dimension="2d-array"),
        "shadow_sampler": gpu.device.create_sampler(compare="greater-equal"),
        "caster_opacity": gpu.texture((1, 1), formats.OPACITY, "TEXTURE_BINDING", 2).create_view(
            dimension="2d-array"
        ),
        "opacity_sampler": gpu.device.create_sampler(mag_filter="linear", min_filter="linear"),
        "hair_map": gpu.texture((1, 1), formats.OPACITY, "TEXTURE_BINDING"),
        "occlusion_map": gpu.texture((1, 1), formats.LIGHT, "TEXTURE_BINDING"),
    }
