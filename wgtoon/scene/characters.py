"""What a scene's methods do to the characters in it: name bones, pose them and add clips."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgtoon.core.arrays import Floats, frozen, lengths
from wgtoon.scene.borrowing import borrowed
from wgtoon.scene.clips import Clip
from wgtoon.scene.humanoid.bones import FINGERS, check_bone
from wgtoon.scene.humanoid.poses import POSES, pose_matrices
from wgtoon.scene.humanoid.recognition import find_humanoid, not_humanoid, recognise
from wgtoon.scene.humanoid.t_pose import Humanoid
from wgtoon.scene.node import Node
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rotations import X, Y, about
from wgtoon.scene.tree import NO_PARENT


class MissingBoneError(InvalidValueError, KeyError):
    def __str__(self) -> str:
        return str(InvalidValueError(*self.args))


class Bones(Mapping[str, Node]):
    """Humanoid bones by name. Looking up one that is absent says why it is."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._reason = ""
        self._nodes: dict[str, Node] = {}
        try:
            model, humanoid = humanoids_in(models)[0]
        except InvalidValueError as error:
            self._reason = error.args[0]
        else:
            self._nodes = {b: node for b, row in humanoid.rows.items() if (node := model.node(row))}

    def __getitem__(self, name: str) -> Node:
        if name not in self._nodes:
            raise MissingBoneError(
                self._reason or f"It has no bone {name!r}. {suggest(name, self)}"
            )
        return self._nodes[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __repr__(self) -> str:
        return repr(self._nodes)


def humanoids_in(models: Sequence[Model]) -> list[tuple[Model, Humanoid]]:
    """It is an error if there are none."""
    found = [(model, humanoid) for model in models if (humanoid := find_humanoid(model))]
    if not found:
        raise not_humanoid(models)
    return found


def name_bones(models: Sequence[Model], given: object) -> None:
    """Each model that has all of the given nodes takes them as those bones."""
    if not isinstance(given, Mapping):
        raise InvalidArgumentError('Bones are a dictionary, as in {"hips": "Pelvis"}.')
    found = [{check_bone(b): _row_of(model, node) for b, node in given.items()} for model in models]
    for bone, node in given.items():
        if all(rows[bone] is None for rows in found):
            names = (name for model in models for name in model.rig.skeleton.names if name)
            raise InvalidValueError(f"The model has no node {node!r}. {suggest(node, names)}")
    complete = [
        (m, rows) for m, rows in zip(models, found, strict=True) if None not in rows.values()
    ]
    if given and not complete:
        raise InvalidValueError(
            "Those bones belong to different models. Name one model's at a time."
        )
    for model, rows in complete:
        if len(set(rows.values())) < len(rows):
            raise InvalidValueError("One node cannot be two bones.")
        kept = {bone: row for bone, row in model.rig.bones.items() if row not in rows.values()}
        named = {bone: row for bone, row in rows.items() if row is not None}
        model.root.assign(rig=replace(model.rig, bones=kept | named))


def _row_of(model: Model, node: object) -> int | None:
    if isinstance(node, Node):
        row = int(model.rows_of(np.array([node.index]))[0])
        return row if row > 0 and node.store is model.root.store else None
    names = model.rig.skeleton.names
    return next((row for row, name in enumerate(names) if name and name == node), None)


def posed_nodes(models: Sequence[Model], pose: object) -> dict[Node, Floats]:
    """The transforms that put every humanoid into a named pose."""
    if (name := str(pose).strip().lower()) not in POSES:
        raise InvalidValueError(f"There is no pose called {pose!r}. {suggest(pose, POSES)}")
    known: dict[Humanoid, dict[int, Floats]] = {}
    transforms = {}
    for model, humanoid in humanoids_in(models):
        if humanoid not in known:
            known[humanoid] = pose_matrices(model, humanoid, name)
        for row, matrix in known[humanoid].items():
            if node := model.node(row):
                transforms[node] = matrix
    return transforms


def socket_on(models: Sequence[Model], bone: str) -> tuple[Node, Floats]:
    """A bone's node, and where a prop goes in it: upright, and at the scale of the whole model.

    In a hand, the prop's origin lies in the palm, and its y axis runs out past the thumb.
    """
    node = Bones(models)[bone]
    humanoid, place = humanoids_in(models)[0][1], np.eye(4)
    if bone.endswith("Hand"):
        knuckle = humanoid.offsets.get(bone.removesuffix("Hand") + FINGERS["Middle"][0])
        reach = 0.3 * humanoid.offsets[bone] if knuckle is None else 0.85 * knuckle
        place[:3, :3], place[:3, 3] = about(X, 90), reach - 0.35 * lengths(reach) * Y
    return node, humanoid.frames[bone] @ place


def share_clip(models: Sequence[Model], source: Model, clip: Clip, name: str) -> None:
    """Gives the clip to every model that can play it. It is an error if none can."""
    fitted: dict[object, Clip | None] = {}
    keys = [(model.rig.skeleton, tuple(model.rig.bones.items())) for model in models]
    for model, key in zip(models, keys, strict=True):
        if key not in fitted:
            fitted[key] = borrowed(clip, source, model)
    if not any(fitted.values()):
        if any(recognise(model).humanoid for model in models):
            raise InvalidValueError("It moves nothing that the model has.")
        raise InvalidValueError(f"It was made for another rig. {not_humanoid(models)}")
    for model, key in zip(models, keys, strict=True):
        if own := fitted[key]:
            node = model.root
            node.assign(rig=replace(model.rig, clips={**model.rig.clips, name: own}))
            node.assign(clips={**node.clips, name: own.seconds})
            # The groups that hold the model can choose the clip for it.
            while node.parent != NO_PARENT:
                if not (node := model.nodes[node.parent]).rig:
                    node.assign(clips={**node.clips, name: own.seconds})


def missing_morphs(model: Model, needed: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    """The morph targets, by row, that have yet to be read."""
    missing: dict[int, set[int]] = {}
    for row, target in needed:
        node = model.node(row)
        if node and row in model.rig.morph_loaders and target not in node.morph_targets:
            missing.setdefault(row, set(node.morph_targets)).add(target)
    return missing


def load_morphs(model: Model, row: int, targets: set[int]) -> None:
    mesh, loaded = model.rig.morph_loaders[row](targets)
    if node := model.node(row):
        node.assign(mesh=mesh, morph_targets=loaded, morph_weights=frozen(np.zeros(len(loaded))))
