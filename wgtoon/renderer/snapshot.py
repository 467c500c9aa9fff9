"""Captures a scene's state for one frame, so that the scene may change before that is drawn."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from wgsl.support.errors import InvalidArgumentError
from wgtoon.looks.look import Look
from wgtoon.scene.camera import Camera, along
from wgtoon.scene.ground import shadow_of
from wgtoon.scene.lights import Light, Sun, key_light_first
from wgtoon.scene.own_cameras import camera_at
from wgtoon.scene.pose import Pose, Sphere
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import Gaze, GazeLike, as_gaze
from wgtoon.scene.scene import Scene


@dataclass(frozen=True)
class Shot:
    """One frame's camera and moment. With no camera, the scene is framed by `Camera.fit`."""

    camera: Camera | str | None = None
    """A string names one of `scene.cameras`, which is then taken at this moment."""
    clip: str | None = None
    time: float = 0.0
    expression: ExpressionLike = field(default=None, hash=False)
    """Weights of expressions and morph targets, as in `{"blink": 1}`."""
    gaze: GazeLike = field(default=None, hash=False)
    """Where eyes look: "camera", degrees to the character's left and up, or a point."""


class FrameSnapshot(NamedTuple):
    """A frame as the scene stood when its shot was given."""

    pose: Pose
    camera: Camera
    lights: tuple[Light, ...]
    seconds: float
    model_size: float = 0.0
    ground: Sphere | None = None
    """Where on the ground the shadow can fall."""


def camera_of(scene: Scene, look: Look | None, shot: Shot) -> Camera:
    if shot.camera is None:
        return Camera.fit(scene, clip=shot.clip, look=look, expression=shot.expression)
    if isinstance(shot.camera, str):
        return camera_at(scene, shot.camera, shot.clip, shot.time)
    if not isinstance(shot.camera, Camera):
        raise InvalidArgumentError(f"Expected a wt.Camera, not {type(shot.camera).__name__}.")
    return shot.camera


def gaze_of(shot: Shot, camera: Camera) -> Gaze | None:
    if not (isinstance(shot.gaze, str) and shot.gaze == "camera"):
        return as_gaze(shot.gaze)
    # An orthographic camera looks from far away, wherever it stands.
    return along(camera.position, camera.axes().back, 1e4 * (camera.height or 0))


def snapshot_of(
    scene: Scene, look: Look | None, shot: Shot | Camera, size: tuple[int, int]
) -> FrameSnapshot:
    if not isinstance(shot, Shot):
        shot = Shot(shot)
    camera = camera_of(scene, look, shot)
    pose = scene.pose(shot.clip, shot.time, shot.expression, gaze_of(shot, camera))
    lights = key_light_first(scene.lights)
    model_size = scene.rest_pose().model_size if scene.layout().measures_occlusion(look) else 0.0
    shadow = shadow_of(scene, look)
    ground = None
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
