"""What is drawn, as plain arrays: all contenders get the same geometry, camera and light."""

import colorsys
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from benchmarks.shapes import RADIUS, Floats, Shape, bumpy_icosphere

SceneName = Literal["sprite", "hero", "scan", "crowd", "crowd-moving", "character"]
Mode = Literal["plain", "full"]
Vector = tuple[float, float, float]

SUN = (-0.4, 0.8, 0.45)
# The two bands are those of pygfx's MeshToonMaterial; the other toon shaders are set to match it.
THRESHOLD, SHADOW = 0.4, 0.7
OUTLINE_PIXELS = 2
PERIOD = 24
"""The camera and the crowd repeat their motion after this many frames."""
CLIP_FPS = 30

_FULL_HD = (1920, 1080)
_FOV, _SWAY, _PITCH = 30.0, 10.0, 8.0
_COLUMNS, _ROWS, _SPACING = 40, 25, 2.5


class NotRunError(Exception):
    """A case that cannot be run here, or by this contender. The message says why."""


class Spheres(NamedTuple):
    shape: Shape
    colors: list[Vector]
    """One per node, in linear light."""
    transforms: Floats
    """`(poses, nodes, 4, 4)`: one pose if the nodes are still, else `PERIOD`."""

    @property
    def moving(self) -> bool:
        return len(self.transforms) > 1

    @property
    def triangle_count(self) -> int:
        return len(self.shape.faces) * len(self.colors)


class Character(NamedTuple):
    path: Path
    clip: str
    seconds: float

    def time(self, frame: int) -> float:
        return frame % max(int(self.seconds * CLIP_FPS), 1) / CLIP_FPS


@dataclass(frozen=True)
class Stage:
    content: Spheres | Character
    size: tuple[int, int]
    target: Vector
    distance: float
    fov: float = _FOV
    """Vertical, in degrees."""

    @property
    def depth_range(self) -> tuple[float, float]:
        return self.distance / 4, self.distance * 2

    def eye(self, frame: int) -> Vector:
        """The camera sways, so that a short run and a long one cost the same per frame."""
        turn = 2 * math.pi * frame / PERIOD
        yaw, pitch = math.radians(_SWAY * math.sin(turn)), math.radians(_PITCH * math.cos(turn))
        x, y, z = self.target
        level = self.distance * math.cos(pitch)
        rise = self.distance * math.sin(pitch)
        return x + level * math.sin(yaw), y + rise, z + level * math.cos(yaw)

    def camera_matrices(self) -> Floats:
        """From the camera's space to the world, for each frame of a period."""
        eyes = np.array([self.eye(frame) for frame in range(PERIOD)])
        back = (eyes - self.target) / self.distance
        right = np.cross((0, 1, 0), back)
        right /= np.linalg.norm(right, axis=1, keepdims=True)
        matrices = np.tile(np.eye(4, dtype=np.float32), (PERIOD, 1, 1))
        matrices[:, :3] = np.stack([right, np.cross(back, right), back, eyes], axis=2)
        return matrices


def build_stage(name: SceneName, character: Path, clip: str) -> Stage:
    match name:
        case "sprite":
            return _single(4, (256, 256))
        case "hero":
            return _single(6, _FULL_HD)
        case "scan":
            return _single(8, _FULL_HD)
        case "crowd":
            return _crowd(poses=1)
        case "crowd-moving":
            return _crowd(poses=PERIOD)
        case "character":
            return _character(character, clip)


def require_file(path: Path) -> Path:
    if not path.is_file():
        raise NotRunError(f"{path.name} is absent; name a model with --character")
    return path.resolve()


def _single(subdivisions: int, size: tuple[int, int]) -> Stage:
    in_place = np.eye(4, dtype=np.float32)[None, None]
    spheres = Spheres(bumpy_icosphere(subdivisions), [_color(0.04)], in_place)
    return Stage(spheres, size, (0, 0, 0), _distance_to_fit(1.1 * RADIUS))


def _crowd(poses: int) -> Stage:
    count = _COLUMNS * _ROWS
    row, column = np.divmod(np.arange(count), _COLUMNS)
    angle = np.arange(count) * 0.7 + np.arange(poses)[:, None] * 2 * np.pi / PERIOD
    sine, cosine = np.sin(angle), np.cos(angle)
    transforms = np.tile(np.eye(4, dtype=np.float32), (poses, count, 1, 1))
    transforms[..., 0, 0] = transforms[..., 2, 2] = cosine
    transforms[..., 0, 2], transforms[..., 2, 0] = sine, -sine
    transforms[..., 0, 3] = (column - (_COLUMNS - 1) / 2) * _SPACING
    transforms[..., 1, 3] = (row - (_ROWS - 1) / 2) * _SPACING + 0.5 * sine
    transforms[..., 2, 3] = cosine
    spheres = Spheres(bumpy_icosphere(3), [_color(n / count) for n in range(count)], transforms)
    return Stage(spheres, _FULL_HD, (0, 0, 0), _distance_to_fit(0.56 * _ROWS * _SPACING))


def _character(path: Path, clip: str) -> Stage:
    import wgtoon as wt  # Here, to keep it out of the peers' processes.

    path = require_file(path)
    scene = wt.load(path)
    if clip not in scene.clips:
        raise NotRunError(f"{path.name} has no clip {clip}; name one with --clip")
    camera = wt.Camera.fit(scene, yaw=0, pitch=0, clip=clip)
    distance = math.dist(camera.position, camera.target)
    character = Character(path, clip, scene.clips[clip])
    return Stage(character, _FULL_HD, camera.target, distance, camera.fov or _FOV)


def _distance_to_fit(half_height: float) -> float:
    return half_height / math.tan(math.radians(_FOV / 2))


def _color(hue: float) -> Vector:
    """All are equally bright, so that only lighting can give a picture a second tone."""
    return colorsys.hsv_to_rgb(hue, 0.85, 0.8)
