"""Captures a scene's state for one frame, so that the scene may change before that is drawn."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from wgsl.support.errors import InvalidArgumentError
from wgtoon.looks.look import Look
from wgtoon.scene.camera import Camera
from wgtoon.scene.ground import shadow_of
from wgtoon.scene.lights import Light, Sun, key_light_first
from wgtoon.scene.pose import Pose, Sphere
from wgtoon.scene.scene import Scene


@dataclass(frozen=True)
class Shot:
    """One frame's camera and moment. With no camera, the scene is framed by `Camera.fit`."""

    camera: Camera | None = None
    clip: str | None = None
    time: float = 0.0


class FrameSnapshot(NamedTuple):
    """A frame as the scene stood when its shot was given."""

    pose: Pose
    camera: Camera
    lights: tuple[Light, ...]
    seconds: float
    model_size: float = 0.0
    ground: Sphere | None = None
    """Where on the ground the shadow can fall."""


def snapshot_of(
    scene: Scene, look: Look | None, shot: Shot | Camera, size: tuple[int, int]
) -> FrameSnapshot:
    if not isinstance(shot, Shot):
        shot = Shot(shot)
    camera = Camera.fit(scene, clip=shot.clip, look=look) if shot.camera is None else shot.camera
    if not isinstance(camera, Camera):
        raise InvalidArgumentError(f"Expected a wt.Camera, not {type(camera).__name__}.")
    lights = key_light_first(scene.lights)
    model_size = scene.rest_pose().model_size if scene.layout().measures_occlusion(look) else 0.0
    shadow = shadow_of(scene, look)
    pose, ground = scene.pose(shot.clip, shot.time), None
    if shadow:
        height, slant = shadow
        (x, y, z), radius = pose.subject_sphere
        center = (x - slant[0] * (y - height), height, z - slant[1] * (y - height))
        # A sun's shadow is only stretched; a lamp's spreads, and fades out at this distance.
        ground = Sphere(
            center, (2 if isinstance(lights[0], Sun) else 12) * radius * math.hypot(1, *slant)
        )
    return FrameSnapshot(
        pose, camera.padded_for(size), lights, float(shot.time), model_size, ground
    )
