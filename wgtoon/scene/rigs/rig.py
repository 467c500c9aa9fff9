"""All that moves one loaded model. Its root node holds it, and copies of the model share it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from wgtoon.core.arrays import Floats, Integers
from wgtoon.scene.clips import Clip
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.rigs.constraints import Batch
from wgtoon.scene.rigs.expressions import Expressions
from wgtoon.scene.rigs.gaze import LookAt
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rigs.springs import Springs

MorphLoader = Callable[[set[int]], tuple[Mesh, tuple[int, ...]]]
"""Gives a mesh that has at least these morph targets, and the numbers of those that it has."""


@dataclass(frozen=True, eq=False)
class Rig:
    skeleton: Skeleton
    offsets: Integers
    """How far after the root each row's node comes in the scene, or -1 once it is removed."""
    clips: Mapping[str, Clip] = field(default_factory=dict)
    bones: Mapping[str, int] = field(default_factory=dict)
    """The rows of the humanoid bones that the file or the user has named."""
    is_vrm: bool = False
    """If so, `bones` is the file's whole list, and the rest pose is meant to be a T-pose."""
    expressions: Expressions = field(default_factory=Expressions)
    morph_loaders: Mapping[int, MorphLoader] = field(default_factory=dict)
    """By row. An avatar carries scores of targets, which are read only when one is first used."""
    look_at: LookAt = field(default_factory=LookAt)
    constraints: tuple[Batch, ...] = ()
    springs: Springs | None = None
    cameras: Mapping[str, tuple[int, Floats]] = field(default_factory=dict)
    """Each camera's row, and its node's world matrix when it was loaded."""

    @property
    def reacts(self) -> bool:
        """Whether some of its nodes move by themselves when others are moved."""
        return bool(self.constraints or self.springs)
