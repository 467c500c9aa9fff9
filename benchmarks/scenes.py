"""What is drawn, as plain arrays: all contenders get the same geometry, camera and light."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.shapes import Floats, Shape

SceneName = Literal[
    "character", "avatar", "town", "sprite", "hero", "scan", "crowd", "crowd-moving"
]
Mode = Literal["default", "plain"]
Vector = tuple[float, float, float]

SUN = (-0.4, 0.8, 0.45)
# The two bands are those of pygfx's MeshToonMaterial; the other toon shaders are set to match it.
THRESHOLD, SHADE = 0.4, 0.7
PERIOD = 24
"""The camera and the crowd repeat their motion after this many frames."""
CLIP_FPS = 30
FOV = 30.0

_SWAY, _PITCH = 10.0, 8.0


class NotRunError(Exception):
    """A case that cannot be run here, or by this contender. The message says why."""


class Part(NamedTuple):
    shape: Shape
    color: tuple[float, float, float, float] = (1, 1, 1, 1)
    double_sided: bool = False
    cutoff: float = 0
    """Texels with less alpha than this are cut out."""
    blends: bool = False
    is_outline: bool = False
    """An outline that the artist modelled gets no hull, and casts no shadow."""
    uvs: Floats | None = None
    texture: NDArray[np.uint8] | None = None


class Rigid(NamedTuple):
    """Instances of the same parts."""

    parts: list[Part]
    colors: list[Vector]
    """One per instance, in linear light."""
    transforms: Floats
    """`(poses, instances, 4, 4)`: one pose if they are still, else `PERIOD`."""
    path: Path | None = None
    """The file that the parts were read from. wgtoon draws that, as its users would."""

    def pose(self, frame: int) -> Floats:
        return np.asarray(self.transforms[frame % len(self.transforms)])

    @property
    def moving(self) -> bool:
        return len(self.transforms) > 1

    @property
    def triangle_count(self) -> int:
        return sum(len(part.shape.faces) for part in self.parts) * len(self.colors)


class Character(NamedTuple):
    path: Path
    clip: str
    seconds: float
    moving: bool = True

    def time(self, frame: int) -> float:
        return frame % max(int(self.seconds * CLIP_FPS), 1) / CLIP_FPS


@dataclass(frozen=True)
class Stage:
    content: Rigid | Character
    size: tuple[int, int]
    target: Vector
    distance: float
    radius: float
    """Of a sphere round the target that holds everything."""
    fov: float = FOV
    """Vertical, in degrees."""
    outline_pixels: float = 3.0
    """As wide as the default look draws it, which is thinner round small things."""

    @property
    def shadow_side(self) -> int:
        """In texels: 1.3 to a pixel, as in wgtoon."""
        pixel = 2 * self.distance * math.tan(math.radians(self.fov / 2)) / self.size[1]
        return round(1.3 * 2 * self.radius / pixel)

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
