"""The Frame uniform of hosts/frame.wgsl, and the bind group that holds it."""

import math
import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import wgpu

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.renderer import layouts
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.lens import Window, lens_of
from wgtoon.renderer.shaders import MOST_SHADOW_VIEWS
from wgtoon.renderer.target import DEPTH_FORMAT, LIGHT_FORMAT
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Light, PointLight, SpotLight, Sun
from wgtoon.scene.pose import Pose, Sphere

_HEAD = struct.Struct("<23f4x4f4f4ff12x")
_LAMP = struct.Struct("<12f2I8x")
_MATRIX_BYTES = 64
FRAME_BYTES = _HEAD.size + limits.LIGHTS * _LAMP.size + MOST_SHADOW_VIEWS * _MATRIX_BYTES


class Moment(NamedTuple):
    """A frame as the scene stood when its shot was given."""

    pose: Pose
    camera: Camera
    lights: tuple[Light, ...]
    seconds: float
    model_size: float = 0.0
    ground: Sphere | None = None
    """Where on the ground the shadow can fall."""


def pack_view(moment: Moment, window: Window) -> bytes:
    """All of the frame up to its lights."""
    spheres = [moment.pose.sphere, *filter(None, [moment.ground])]
    center, radius = moment.ground or ((0, 0, 0), 0)
    try:
        return _HEAD.pack(
            *lens_of(moment.camera, window, spheres),
            *moment.camera.position,
            moment.seconds,
            *window.corner,
            *window.image_size,
            *center,
            radius,
            moment.model_size,
        )
    except OverflowError:
        raise InvalidValueError("The camera's view is too small for its distance.") from None


def pack_lights(lights: Sequence[Light], view_counts: Sequence[int], shadow_views: bytes) -> bytes:
    lamps = b"".join(map(_pack_lamp, lights, accumulate(view_counts, initial=0), view_counts))
    return lamps.ljust(limits.LIGHTS * _LAMP.size, b"\0") + shadow_views if shadow_views else lamps


def kind_of(light: Light) -> int:
    return isinstance(light, PointLight) + isinstance(light, SpotLight)


def frame_buffer(gpu: Gpu) -> wgpu.GPUBuffer:
    return gpu.device.create_buffer(size=FRAME_BYTES, usage="UNIFORM|COPY_DST")


def surroundings(
    gpu: Gpu, shadow_map: wgpu.GPUTexture | None, enclosure: wgpu.GPUTexture | None
) -> wgpu.GPUBindGroup:
    blank_shadows, blank_enclosure, comparison = gpu.once(_blanks)
    shadows = (shadow_map or blank_shadows).create_view(dimension="2d-array")
    measured = (enclosure or blank_enclosure).create_view()
    return layouts.bind(gpu, layouts.FRAME, gpu.once(frame_buffer), shadows, comparison, measured)


def blank_surroundings(gpu: Gpu) -> wgpu.GPUBindGroup:
    return surroundings(gpu, None, None)


def _blanks(gpu: Gpu) -> tuple[wgpu.GPUTexture, wgpu.GPUTexture, wgpu.GPUSampler]:
    return (
        gpu.texture((1, 1), DEPTH_FORMAT, "TEXTURE_BINDING|RENDER_ATTACHMENT", layers=2),
        gpu.texture((1, 1), LIGHT_FORMAT, "TEXTURE_BINDING"),
        gpu.device.create_sampler(
            mag_filter="linear", min_filter="linear", compare="greater-equal"
        ),
    )


def _pack_lamp(light: Light, first_view: int, view_count: int) -> bytes:
    direction = light.direction if isinstance(light, (Sun, SpotLight)) else (0, 0, 0)
    position, reach = (
        (light.position, light.range) if isinstance(light, PointLight) else ((0, 0, 0), None)
    )
    angles = (light.inner_angle, light.outer_angle) if isinstance(light, SpotLight) else (0, 0)
    inner, outer = (math.cos(math.radians(angle)) for angle in angles)
    return _LAMP.pack(
        *light.radiance,
        min(1 / reach, 1e18) if reach else 0,
        *direction,
        inner,
        *position,
        outer,
        first_view,
        view_count,
    )
