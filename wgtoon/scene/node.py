"""One place in a scene's tree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.material import Material
from wgsl.params.values import LARGEST_NUMBER, as_number
from wgsl.support.errors import InvalidValueError, list_choices
from wgtoon.core.arrays import Floats, Integers, frozen
from wgtoon.looks.look import Look, as_look
from wgtoon.scene.clips import Clip
from wgtoon.scene.mesh import Mesh

NO_PARENT = -1
_LAST_ROW = [0.0, 0.0, 0.0, 1.0]


class Skin(NamedTuple):
    joints: Integers
    """Counted from the skinned node, so that a copy of the model needs no renumbering."""
    inverse_binds: Floats


class Rig(NamedTuple):
    """What the root node of a loaded model needs in order to play its clips."""

    clips: dict[str, Clip]
    rest: Floats
    """Translation, rotation and scale of the root and of each node that follows it."""


@dataclass
class Store:
    """What a scene's nodes share. Nodes point here, not at the scene, to leave no cycle."""

    transforms: Floats = field(default_factory=lambda: np.empty((0, 4, 4)))
    structure_version: int = 0
    pose_version: int = 0


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """Made by `Scene.add` and by `load`. What is set on a node holds for all below it."""

    store: Store
    index: int
    parent: int
    name: str = ""
    mesh: Mesh | None = None
    skin: Skin | None = None
    morph_weights: Floats | None = None
    rig: Rig | None = None
    clips: Mapping[str, float] = field(default_factory=dict)
    """The clips that this node can play, with their lengths in seconds."""
    _visible: bool = True
    _look: Look | None = None
    _clip: str | None = None
    _time: float | None = None

    @property
    def transform(self) -> Floats:
        """The 4x4 matrix into its parent's space. Assign a new one; this array is read-only."""
        return frozen(np.array(self.store.transforms[self.index]))

    @transform.setter
    def transform(self, matrix: ArrayLike) -> None:
        self.store.transforms[self.index] = as_transform(matrix)
        self.store.pose_version += 1

    @property
    def visible(self) -> bool:
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.store.structure_version += self._visible != bool(visible)
        self._visible = bool(visible)

    @property
    def look(self) -> Look | None:
        """Replaces the look that the scene is rendered with."""
        return self._look

    @look.setter
    def look(self, look: Look | Material | str | None) -> None:
        self._look = None if look is None else as_look(look)
        self.store.structure_version += 1

    @property
    def clip(self) -> str | None:
        """Replaces the clip of the shot."""
        return self._clip

    @clip.setter
    def clip(self, name: str | None) -> None:
        self._clip = None if name is None else check_clip(name, self.clips)
        self.store.pose_version += 1

    @property
    def time(self) -> float | None:
        """Replaces the time of the shot."""
        return self._time

    @time.setter
    def time(self, seconds: float | None) -> None:
        self._time = None if seconds is None else as_number(seconds, "time")
        self.store.pose_version += 1

    @property
    def label(self) -> str:
        return self.name or (self.mesh.name if self.mesh else "")

    @property
    def deforms(self) -> bool:
        return self.skin is not None or self.morph_weights is not None

    def __repr__(self) -> str:
        return f"<Node {self.name!r}>"


def check_clip(name: object, clips: Mapping[str, float]) -> str:
    if not isinstance(name, str) or name not in clips:
        raise InvalidValueError(f"There is no clip called {name!r}. {list_choices(clips)}")
    return name


def as_transform(value: ArrayLike) -> Floats:
    try:
        matrix = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        raise InvalidValueError("A transform must be a 4x4 array of numbers.") from None
    if matrix.shape != (4, 4):
        raise InvalidValueError(f"A transform must be a 4x4 array, not {matrix.shape}.")
    # Plain floats: this runs per node per frame, and NumPy's reductions cost four times as much.
    x, y, z, last = matrix.tolist()
    if not math.hypot(*x, *y, *z) < LARGEST_NUMBER:
        raise InvalidValueError("A transform cannot hold NaN, infinite or enormous values.")
    if last != _LAST_ROW and not math.dist(last, _LAST_ROW) < 1e-5:
        raise InvalidValueError(
            "A transform's last row must be 0, 0, 0, 1, with the translation in the last column. "
            "Transpose the matrix if it was made for row vectors."
        )
    return matrix


def as_transforms(value: ArrayLike, count: int) -> Floats:
    try:
        matrices = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        raise InvalidValueError("Transforms must be 4x4 arrays of numbers.") from None
    if matrices.shape != (count, 4, 4) and (count or matrices.size):
        raise InvalidValueError(f"Expected {count} 4x4 transforms, not the shape {matrices.shape}.")
    matrices = matrices.reshape(count, 4, 4)
    is_plain = np.abs(matrices).max(initial=0) < LARGEST_NUMBER / 4
    if not (is_plain and (matrices[:, 3] == _LAST_ROW).all()):
        for matrix in matrices:
            as_transform(matrix)
    return matrices
