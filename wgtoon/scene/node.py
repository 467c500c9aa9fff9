"""The nodes of a scene's tree."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.material import Material
from wgsl.params.values import LARGEST_NUMBER, as_number
from wgsl.support.errors import InvalidValueError, list_choices
from wgtoon.core.arrays import Floats, Integers, frozen
from wgtoon.core.attributes import check_assignable
from wgtoon.looks.look import Look, as_look
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.rigs.expressions import ExpressionLike, Expressions, Weights, as_weights
from wgtoon.scene.rigs.rig import Rig

_LAST_ROW = [0.0, 0.0, 0.0, 1.0]


class Skin(NamedTuple):
    joints: Integers
    """Node indices relative to the skinned node's, so that a copy needs no renumbering."""
    inverse_binds: Floats


@dataclass
class Store:
    """State that a scene shares with its nodes, so that they need no reference to the scene."""

    transforms: Floats = field(default_factory=lambda: np.empty((0, 4, 4)))
    expressions: dict[Expressions, None] = field(default_factory=dict)
    """Those of each of the scene's models, in order."""
    structure_version: int = 0
    pose_version: int = 0


class Node:
    """Made by `Scene.add` and by `load`. What is set on a node holds for all below it."""

    store: Store
    index: int
    """Its place in `scene.nodes`, which changes when an earlier node is removed."""
    parent: int
    """The index of the node above it."""
    # Most nodes keep these defaults, which then cost them no memory.
    mesh: Mesh | None = None
    skin: Skin | None = None
    morph_weights: Floats | None = None
    morph_targets: Sequence[int] = ()
    """The file's number for each of the mesh's morph targets."""
    rig: Rig | None = None
    clips: Mapping[str, float] = MappingProxyType({})
    """The clips that this node can play, with their lengths in seconds."""
    removed = False
    _name = ""
    _visible = True
    _casts_shadows: bool | None = None
    _look: Look | None = None
    _clip: str | None = None
    _time: float | None = None
    _expression: Weights | None = None

    def __init__(
        self, store: Store, index: int, parent: int, name: str = "", **fields: Any
    ) -> None:
        self.__dict__.update(fields, store=store, index=index, parent=parent, _name=name)

    def __setattr__(self, name: str, value: object) -> None:
        if self.removed or name != "transform":  # That one is assigned in every frame.
            self.check_present()
            check_assignable(self, name)
        object.__setattr__(self, name, value)

    def assign(self, **fields: Any) -> None:
        """For scenes and loaders: sets fields that users may only read."""
        vars(self).update(fields)

    def copy(self, **changes: Any) -> "Node":
        node = object.__new__(Node)
        vars(node).update(vars(self), **changes)
        return node

    def mark_removed(self) -> None:
        """Lets go of its mesh and look. Its place in the tree is kept for `removal.py` to read."""
        kept = {"store": Store(), "index": self.index, "parent": self.parent, "_name": self.label}
        vars(self).clear()
        self.assign(removed=True, **kept)

    def check_present(self) -> None:
        if self.removed:
            raise InvalidValueError(f"{self!r} has been removed from its scene. Add a new one.")

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self.assign(_name=str(name))
        self.store.structure_version += 1

    @property
    def transform(self) -> Floats:
        """The 4x4 matrix into its parent's space. Assign a new one; this array is read-only."""
        self.check_present()
        return frozen(np.array(self.store.transforms[self.index]))

    @transform.setter
    def transform(self, matrix: ArrayLike) -> None:
        self.store.transforms[self.index] = as_transform(matrix)
        self.store.pose_version += 1

    @property
    def visible(self) -> bool:
        self.check_present()
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.store.structure_version += self._visible != bool(visible)
        self._visible = bool(visible)

    @property
    def casts_shadows(self) -> bool | None:
        """None follows the node above. If no node says, all but a sky dome cast shadows."""
        self.check_present()
        return self._casts_shadows

    @casts_shadows.setter
    def casts_shadows(self, casts: bool | None) -> None:
        casts = None if casts is None else bool(casts)
        self.store.structure_version += self._casts_shadows != casts
        self._casts_shadows = casts

    @property
    def look(self) -> Look | None:
        """Replaces the look that the scene is rendered with."""
        self.check_present()
        return self._look

    @look.setter
    def look(self, look: Look | Material | str | None) -> None:
        self._look = None if look is None else as_look(look)
        self.store.structure_version += 1

    @property
    def clip(self) -> str | None:
        """Replaces the clip of the shot."""
        self.check_present()
        return self._clip

    @clip.setter
    def clip(self, name: str | None) -> None:
        self._clip = None if name is None else check_clip(name, self.clips)
        self.store.pose_version += 1

    @property
    def time(self) -> float | None:
        """Replaces the time of the shot."""
        self.check_present()
        return self._time

    @time.setter
    def time(self, seconds: float | None) -> None:
        self._time = None if seconds is None else as_number(seconds, "time")
        self.store.pose_version += 1

    @property
    def expression(self) -> Mapping[str, float] | None:
        """Replaces the expression of the shot. Assign a new dictionary; this one is read-only."""
        self.check_present()
        return None if self._expression is None else MappingProxyType(dict(self._expression))

    @expression.setter
    def expression(self, weights: ExpressionLike) -> None:
        self._expression = None if weights is None else as_weights(weights, self.store.expressions)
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
    # This runs for each node in each frame, and plain floats are four times as fast as NumPy.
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
