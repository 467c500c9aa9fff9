"""Turns the camera keywords of a still or a film into the camera for each moment."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from wgsl.params.values import VectorLike, as_number, as_vector
from wgsl.support.errors import InvalidArgumentError, InvalidValueError
from wgtoon.looks.look import Look
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_cameras import camera_at
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.scene import Scene
from wgtoon.scene.subjects import FULL, as_frame

# A part that roams over a view this many times its own size is followed instead.
_MOST_WIDENING = 1.6
_FOLLOWING_SAMPLES, _FOLLOWING_SECONDS = 10, 0.4

CameraLike: TypeAlias = Camera | str | Callable[[float], Camera] | None
"""A camera, the name of one of the file's, or a function from seconds to a camera."""


class Framing(NamedTuple):
    camera: CameraLike
    yaw: float | None
    pitch: float | None
    orthographic: bool
    frame: str | None
    zoom: float = 1.0
    target: VectorLike | None = None

    def still(
        self,
        scene: Scene,
        look: Look | None,
        clip: str | None,
        time: float,
        expression: ExpressionLike,
    ) -> Camera:
        """The whole model is framed over the whole clip, so that stills match. A part is not."""
        if self.camera is not None:
            return self.film(scene, look, clip, expression)(time)
        moment = None if as_frame(self.frame) == FULL else time
        return moved(self._fit(scene, look, clip, expression, moment), self.zoom, self.target)

    def film(
        self,
        scene: Scene,
        look: Look | None,
        clip: str | None,
        expression: ExpressionLike,
        follows: bool = True,
    ) -> Callable[[float], Camera]:
        path = self._path(scene, look, clip, expression, follows and self.target is None)
        adjusted = moved if self.camera is None else _aimed
        return lambda time: adjusted(path(time), self.zoom, self.target)

    def _path(
        self,
        scene: Scene,
        look: Look | None,
        clip: str | None,
        expression: ExpressionLike,
        follows: bool,
    ) -> Callable[[float], Camera]:
        camera = self.camera
        if callable(camera):
            return camera
        if isinstance(camera, str):
            if (self.yaw, self.pitch, self.orthographic, self.frame) != (None, None, False, None):
                raise InvalidValueError(
                    "A camera of the file has its own view. Leave out yaw, pitch, ortho and frame."
                )
            camera_at(scene, camera, clip, 0.0)
            return lambda time: camera_at(scene, camera, clip, time)
        steady = self._fit(scene, look, clip, expression, None) if camera is None else camera
        if camera is None and follows and as_frame(self.frame) != FULL:
            close = self._fit(scene, look, clip, expression, 0.0)
            if _size_of(steady) > _MOST_WIDENING * _size_of(close):
                return self._following(close, scene, look, clip)
        return lambda _: steady

    def _following(
        self, close: Camera, scene: Scene, look: Look | None, clip: str | None
    ) -> Callable[[float], Camera]:
        """Keeps one scale and direction, and moves smoothly with the part."""
        seconds = scene.playing_seconds(clip)
        times = np.linspace(0, seconds, int(min(seconds * _FOLLOWING_SAMPLES, 6000)) + 2)
        path = np.array(
            [self._fit(scene, look, clip, None, time).target for time in times.tolist()]
        )
        back = np.subtract(close.position, close.target)

        def camera(time: float) -> Camera:
            time = time if time <= seconds else time % seconds
            # The window narrows at the clip's ends, where it would otherwise lag behind.
            reach = min(_FOLLOWING_SECONDS, time, seconds - time)
            near = time + np.linspace(-reach, reach, 9)
            target = np.array([np.interp(near, times, each).mean() for each in path.T])
            position = as_vector(target + 1.15 * back, "position")
            return replace(close, position=position, target=as_vector(target, "target"))

        return camera

    def _fit(
        self,
        scene: Scene,
        look: Look | None,
        clip: str | None,
        expression: ExpressionLike,
        time: float | None,
    ) -> Camera:
        angles = self.yaw, self.pitch, self.orthographic
        return Camera.fit(
            scene, *angles, clip, look, frame=self.frame, time=time, expression=expression
        )


def moved(camera: Camera, zoom: float, target: VectorLike | None) -> Camera:
    """Keeps the camera's direction, and moves it `zoom` times as near to the target."""
    zoom = _as_zoom(zoom)
    if zoom == 1 and target is None:
        return camera
    aim = camera.target if target is None else as_vector(target, "target")
    back = np.subtract(camera.position, camera.target) / (1 if camera.height else zoom)
    position, height = as_vector(aim + back, "position"), camera.height and camera.height / zoom
    return replace(camera, position=position, target=aim, height=height)


def _aimed(camera: object, zoom: float, target: VectorLike | None) -> Camera:
    """A camera that was given stays where it is: it turns, and its lens zooms."""
    if not isinstance(camera, Camera):
        raise InvalidArgumentError(f"Expected a wt.Camera, not {type(camera).__name__}.")
    if (zoom := _as_zoom(zoom)) != 1:
        fov = camera.fov and math.degrees(
            2 * math.atan(math.tan(math.radians(camera.fov) / 2) / zoom)
        )
        camera = replace(camera, fov=fov, height=camera.height and camera.height / zoom)
    return camera if target is None else replace(camera, target=as_vector(target, "target"))


def _as_zoom(zoom: object) -> float:
    return as_number(zoom, "zoom", 1e-3, 1e4)


def _size_of(camera: Camera) -> float:
    """Half the height that a square picture shows at the target."""
    distance = (
        1.0 if camera.height else float(np.linalg.norm(np.subtract(camera.position, camera.target)))
    )
    return camera.half_height(1.0) * distance
