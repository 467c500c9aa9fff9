"""Finds a view that holds a scene: from one side, or whichever way it is turned."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from wgsl.params.outline import widest
from wgsl.params.values import Vector, as_number
from wgtoon.core.arrays import Floats, box_of, dot, lengths, normalized, transformed
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.scene.camera import DEFAULT_YAW, MARGIN, Camera, along, orbit_axes
from wgtoon.scene.ground import Shadow, shadow_of, with_shadow
from wgtoon.scene.points import Selection, posed_points
from wgtoon.scene.scene import Scene
from wgtoon.scene.subjects import FULL, PORTRAITS, Subject, heading_of, select

DEFAULT_PITCH = 12.0
_PORTRAIT_PITCH = 3.0
# The pitch rises from the default to this as a model's height falls between these shares of its
# narrower side.
_FLAT_PITCH, _FLAT, _TALL = 38.0, 0.25, 0.55
# This leaves room for the default look's line, even when `fit` is not told the look.
_LEAST_PADDING = 3.5
_DISTANCE_IN_RADII = 4.0
_LEAST_DISTANCE_IN_RADII = 1.5
_RINGS = 128
_AROUND = np.linspace(0, 2 * math.pi, 64, endpoint=False)
_POSES_PER_SECOND = 30
_FEWEST_POSES, _MOST_POSES = 33, 241
_KEPT_VIEWS = 16
_LONGEST_SHADOW = 1.5
_MOST_KEPT_POINTS, _GROUP_POINTS = 6_000_000, 20_000

_PointClouds: TypeAlias = Callable[[], Iterable[Floats]]
"""A function that yields the scene's points, so that a large scene need not hold them all."""


class View(NamedTuple):
    center: Vector
    shift: tuple[float, float]
    """How far right of and above `center`, on screen, the camera aims."""
    distance: float
    half_width: float
    half_height: float
    """In world units if orthographic, else per unit of distance."""


@dataclass
class _FramingCache:
    version: object
    volumes: dict[Subject, tuple[Floats, Floats]] = field(default_factory=dict)
    views: dict[object, View] = field(default_factory=dict)
    selections: dict[str, Selection | None] = field(default_factory=dict)
    pitch: float | None = None


_caches: WeakKeyDictionary[Scene, _FramingCache] = WeakKeyDictionary()


def fit_camera(
    scene: Scene,
    yaw: float | None,
    pitch: float | None,
    orthographic: bool,
    look: LookLike,
    **wanted: Any,
) -> Camera:
    """See `Camera.fit`. `wanted` holds the arguments of `Subject.of`."""
    subject = Subject.of(scene, **wanted)
    if pitch is None:
        pitch = natural_pitch(scene, subject.frame)
    pitch = as_number(pitch, "pitch", -90, 90)
    default_yaw = DEFAULT_YAW + heading_of(scene.rest_pose(), subject.frame)
    right, up, back = axes = orbit_axes(
        default_yaw if yaw is None else as_number(yaw, "yaw"), pitch
    )
    measured_from = axes if yaw is None else orbit_axes(0, pitch)
    chosen = as_optional_look(look)
    shadow = shadow_of(scene, chosen) if subject.frame == FULL else None
    view = _frame_scene(scene, subject, measured_from, bool(orthographic), yaw is not None, shadow)
    target = along(along(view.center, right, view.shift[0]), up, view.shift[1])
    return Camera(
        along(target, back, view.distance),
        target,
        up,
        fov=None if orthographic else math.degrees(2 * math.atan(view.half_height)),
        height=2 * view.half_height if orthographic else None,
        least_aspect=view.half_width / view.half_height,
        padding=max(widest(chosen.outlines, 0)["pixels"] + 1 if chosen else 0, _LEAST_PADDING),
    )


def natural_pitch(scene: Scene, frame: str = FULL) -> float:
    """Nearly level for a figure, and high enough to read for a board, a map or a floor plan."""
    if frame in PORTRAITS:
        return _PORTRAIT_PITCH
    cache = _cache_of(scene)
    if cache.pitch is None:
        corners = [each for points in posed_points(scene.rest_pose()) for each in box_of(points)]
        width, height, depth = np.ptp(corners, axis=0) if corners else (0, 0, 0)
        share = height / narrower if (narrower := min(width, depth)) > 0 else _TALL
        cache.pitch = float(round(np.interp(share, (_FLAT, _TALL), (_FLAT_PITCH, DEFAULT_PITCH))))
    return cache.pitch


def _frame_scene(
    scene: Scene,
    subject: Subject,
    axes: tuple[Vector, Vector, Vector],
    orthographic: bool,
    any_yaw: bool,
    shadow: Shadow | None,
) -> View:
    """`axes` are the camera's right, up and back. It is cached, as a turntable asks each frame."""
    cache, key = _cache_of(scene), (subject, axes, orthographic, any_yaw, shadow)
    if key not in cache.views:
        if len(cache.views) > _KEPT_VIEWS:
            cache.views.clear()
        if any_yaw:
            center, swept = _swept_volume_of(scene, subject)
            if shadow:  # The shadow is swept too, since it may fall on any side.
                swept = _swept_volume(
                    lambda: [with_shadow(swept, shadow, _LONGEST_SHADOW)], center
                )[1]
            shadowed: _PointClouds = partial(list, [swept])
        else:
            clouds = _clouds_of(scene, subject)

            def shadowed() -> Iterator[Floats]:
                return (with_shadow(points, shadow, _LONGEST_SHADOW) for points in clouds())

            center = np.mean(_box(shadowed), axis=0)
        room = _room_under_sky(scene, center)
        cache.views[key] = _view_of(shadowed, center, np.array(axes), orthographic, room)
    return cache.views[key]


def turning_center(scene: Scene, subject: Subject) -> Floats:
    """The point to turn the scene about, so that it stays inside a view fitted for any yaw."""
    return _swept_volume_of(scene, subject)[0]


def _room_under_sky(scene: Scene, center: Floats) -> float:
    """How far the camera may stand from `center` and still be inside the sky."""
    pose, room = scene.rest_pose(), math.inf
    for row in pose.layout.skies:
        mesh = pose.layout.placed[row].mesh
        a, b, c = (transformed(pose.matrices[row], mesh.geometry.positions) - center)[mesh.faces.T]
        areas = lengths(normals := np.cross(b - a, c - a))
        # A dome's own floor is left out, since the camera stands above it.
        walls = (areas > 1e-3 * areas.mean()) & (np.max([a[:, 1], b[:, 1], c[:, 1]], axis=0) > 0)
        room = min(
            room, 0.9 * float(np.abs(dot(normalized(normals), a))[walls].min(initial=math.inf))
        )
    return room


def _cache_of(scene: Scene) -> _FramingCache:
    if scene not in _caches or _caches[scene].version != scene.version:
        _caches[scene] = _FramingCache(scene.version)
    return _caches[scene]


def _swept_volume_of(scene: Scene, subject: Subject) -> tuple[Floats, Floats]:
    volumes = _cache_of(scene).volumes
    if subject not in volumes:
        if len(volumes) > _KEPT_VIEWS:
            volumes.clear()
        volumes[subject] = _swept_volume(_clouds_of(scene, subject))
    return volumes[subject]


def _clouds_of(scene: Scene, subject: Subject) -> _PointClouds:
    clip, frame, moment, expression = subject
    seconds = scene.playing_seconds(clip) if moment is None else 0.0
    count = int(np.clip(seconds * _POSES_PER_SECOND, _FEWEST_POSES, _MOST_POSES)) if seconds else 1
    times = np.linspace(0, seconds, count) + (moment or 0.0)
    poses = [scene.pose(clip, time, dict(expression)) for time in times.tolist()]
    selections = _cache_of(scene).selections
    if frame not in selections:
        selections[frame] = select(scene.rest_pose(), frame)

    def clouds() -> Iterator[Floats]:
        found = (points for pose in poses for points in posed_points(pose, selections[frame]))
        # With nothing to frame, any view will do.
        yield next(found, np.array([[-1.0, -1, -1], [1, 1, 1]]))
        yield from found

    points = sum(len(each.mesh.geometry.positions) for each in poses[0].layout.placed)
    if count * points > _MOST_KEPT_POINTS:
        return clouds
    kept = list(_regrouped(clouds()))
    return lambda: kept


def _regrouped(clouds: Iterator[Floats]) -> Iterator[Floats]:
    """Joins small arrays, and stores them by column, which is several times quicker to work on."""
    group, size = [], 0
    for points in clouds:
        group.append(points)
        if (size := size + len(points)) >= _GROUP_POINTS:
            yield np.asfortranarray(np.concatenate(group))
            group, size = [], 0
    if group:
        yield np.asfortranarray(np.concatenate(group))


def _box(clouds: _PointClouds) -> tuple[Floats, Floats]:
    return box_of(np.array([corner for points in clouds() for corner in box_of(points)]))


def _swept_volume(clouds: _PointClouds, center: Floats | None = None) -> tuple[Floats, Floats]:
    """The scene's middle, and points on the volume that it sweeps as it turns about that."""
    low, high = _box(clouds)
    center = (low + high) / 2 if center is None else center
    step = max(high[1] - low[1], 1e-30) / _RINGS
    widest = np.full(_RINGS, -1.0)
    for points in clouds():
        rings = np.minimum((points[:, 1] - low[1]) / step, _RINGS - 1).astype(np.intp)
        np.maximum.at(widest, rings, np.hypot(points[:, 0] - center[0], points[:, 2] - center[2]))
    rings = np.flatnonzero(widest >= 0)
    radii = np.tile(widest[rings], 2)[:, None]
    heights = low[1] + step * np.concatenate([rings, rings + 1])[:, None]
    x, z = center[0] + radii * np.sin(_AROUND), center[2] + radii * np.cos(_AROUND)
    return center, np.stack(np.broadcast_arrays(x, heights, z), axis=-1).reshape(-1, 3)


def _view_of(
    clouds: _PointClouds, center: Floats, axes: Floats, orthographic: bool, room: float
) -> View:
    radius = max(float(lengths(points - center).max()) for points in clouds()) or 1.0
    distance = max(min(_DISTANCE_IN_RADII * radius, room), _LEAST_DISTANCE_IN_RADII * radius)
    unit = 1.0 if orthographic else distance

    def on_screen(shift: Floats) -> Iterator[Floats]:
        for points in clouds():
            seen = (axes @ (points - center).T).T
            yield (seen[:, :2] - shift) / (1 if orthographic else distance - seen[:, 2:])

    # One step centres an orthographic view exactly, and a perspective one well enough.
    shift = np.mean(_box(lambda: on_screen(np.zeros(2))), axis=0) * unit
    halves = np.maximum(np.abs(_box(lambda: on_screen(shift))).max(axis=0), 0.01 * radius / unit)
    half_width, half_height = (halves * MARGIN).tolist()
    return View(tuple(center.tolist()), tuple(shift.tolist()), distance, half_width, half_height)
