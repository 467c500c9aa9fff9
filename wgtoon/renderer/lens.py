"""The uniform block that holds a frame's camera and lights."""

import math
import struct
from collections.abc import Sequence

import wgpu

from wgsl.errors import InvalidValueError
from wgtoon import limits
from wgtoon.camera import Camera
from wgtoon.renderer import pipelines
from wgtoon.renderer.gpu import Gpu
from wgtoon.scene.lights import Sun
from wgtoon.scene.pose import Pose

_LENS = struct.Struct("<23f4x")
_SUN = struct.Struct("<3f4x3f4x")
FRAME_BYTES = _LENS.size + limits.SUNS * _SUN.size
# With the camera among the geometry, the near plane is this share of the distance to the target.
_NEAREST = 1e-3


def frame_uniform(gpu: Gpu) -> tuple[wgpu.GPUBuffer, wgpu.GPUBindGroup]:
    buffer = gpu.device.create_buffer(size=FRAME_BYTES, usage="UNIFORM|COPY_DST")
    return buffer, gpu.bind(gpu.once(pipelines.layout, *pipelines.FRAME_LAYOUT), buffer)


def pack_frame(camera: Camera, size: tuple[int, int], pose: Pose, suns: Sequence[Sun]) -> bytes:
    """The Frame struct of hosts/frame.wgsl."""
    try:
        lens = _pack_lens(camera, size, pose)
    except OverflowError:
        raise InvalidValueError("The camera's view is too small for its distance.") from None
    lights = b"".join(_SUN.pack(*sun.direction, *sun.radiance) for sun in suns)
    return (lens + lights).ljust(FRAME_BYTES, b"\0")


def _pack_lens(camera: Camera, size: tuple[int, int], pose: Pose) -> bytes:
    right, up, back = camera.axes()
    half_height = camera.half_height(size[0] / size[1])
    half_width = half_height * size[0] / size[1]

    def measure(axis: Sequence[float], scale: float) -> tuple[float, ...]:
        """The row that gives a point's scaled offset from the camera along an axis."""
        x, y, z = axis[0] * scale, axis[1] * scale, axis[2] * scale
        return x, y, z, -(x * camera.position[0] + y * camera.position[1] + z * camera.position[2])

    ahead = measure(back, -1)
    middle = sum(a * b for a, b in zip(ahead, (*pose.center, 1), strict=True))
    # Depth is reversed, and spans the scene, so it does not depend on how far away that is.
    w: tuple[float, ...]
    if camera.fov is None:
        slack = pose.radius * 1.1 + 0.1 * half_height
        near = max(middle - slack, 0)
        depth_range = max(middle + slack - near, slack)
        *slope, offset = measure(back, 1 / depth_range)
        depth, w = (*slope, offset + 1 + near / depth_range), (0.0, 0.0, 0.0, 1.0)
        eye = (*back, 0.0)
    else:
        nearest = _NEAREST * min(math.dist(camera.position, camera.target), pose.radius or math.inf)
        depth, w = (0.0, 0.0, 0.0, max(0.5 * (middle - pose.radius), nearest)), ahead
        eye = (*camera.position, 1.0)

    rows = (measure(right, 1 / half_width), measure(up, 1 / half_height), depth, w)
    columns = [row[at] for at in range(4) for row in rows]
    return _LENS.pack(*columns, *eye, *size, 2 * half_height / size[1])
