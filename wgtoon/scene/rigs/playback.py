"""Poses one model: its clip, gaze, expressions, constraints and springs, in VRM's order."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wgtoon.core.arrays import Floats
from wgtoon.scene.clips import Clip
from wgtoon.scene.humanoid.recognition import find_humanoid
from wgtoon.scene.layout import Playing
from wgtoon.scene.rigs.constraints import constrain
from wgtoon.scene.rigs.expressions import OVERRIDDEN, PaintValues
from wgtoon.scene.rigs.gaze import Gaze, angles_towards
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rigs.rig import Rig
from wgtoon.scene.rigs.spring_motion import SpringMotion
from wgtoon.scene.rigs.springs import Springs
from wgtoon.scene.rotations import as_matrices, inverted
from wgtoon.scene.tree import NO_PARENT

_KEPT_MOTIONS = 32
_motions: WeakKeyDictionary[Springs, dict[object, SpringMotion]] = WeakKeyDictionary()


class Played(NamedTuple):
    """What the models write into, as each is posed."""

    local: Floats
    """Each node's transform."""
    morph_weights: dict[int, Floats]
    """By node."""
    paints: dict[int, dict[str, PaintValues]]
    """By root node and material name."""


def play(model: Model, playing: Playing, played: Played) -> None:
    rig, expressions = model.rig, list(playing.expression)
    clip = None if playing.clip is None else rig.clips[playing.clip]
    time, gaze = clip.local_time(playing.time) if clip else 0.0, playing.gaze
    base = model.local(played.local) if rig.reacts else None
    if clip:
        _play_clip(model, clip, time, played)
        tracks = clip.expressions.items()
        expressions[:0] = [(name, float(track.sample(time)[0, 0])) for name, track in tracks]
        if gaze is None and clip.gaze:
            gaze = angles_towards(as_matrices(clip.gaze.sample(time))[0, :, 2])
    if gaze is not None:
        expressions[:0] = _look(model, gaze, played.local)
    if expressions:
        _express(model, expressions, played)
    if base is not None:
        _react(model, clip, time, base, played.local)


def morphs_needed(rig: Rig, playing: Playing) -> set[tuple[int, int]]:
    """The rows and morph targets that playing this can move, at any time."""
    clip = None if playing.clip is None else rig.clips[playing.clip]
    names = [*dict(playing.expression), *(clip.expressions if clip else ())]
    if not rig.look_at.moves_bones and (playing.gaze is not None or (clip and clip.gaze)):
        names += OVERRIDDEN["overrideLookAt"]
    return rig.expressions.morphs_of(names)


def _play_clip(model: Model, clip: Clip, time: float, played: Played) -> None:
    rig, root = model.rig, model.root.index
    offsets = rig.offsets[clip.moved_rows]
    present = offsets >= 0
    played.local[offsets[present] + root] = clip.matrices(rig.skeleton.rest, time)[present]
    for track in clip.tracks:
        if track.path == "weights":
            values = zip(rig.offsets[track.nodes].tolist(), track.sample(time), strict=True)
            played.morph_weights.update((root + at, each) for at, each in values if at >= 0)


def _look(model: Model, gaze: Gaze, local: Floats) -> list[tuple[str, float]]:
    """Turns the eye bones, or gives the expressions that stand in for them."""
    rig, humanoid = model.rig, find_humanoid(model)
    if len(gaze) == 3:
        if not (humanoid and (head := model.node(humanoid.rows["head"]))):
            return []
        indices = [head.index]
        while (parent := model.nodes[indices[-1]].parent) != NO_PARENT:
            indices.append(parent)
        target = np.linalg.pinv(reduce(np.matmul, local[indices[::-1]])) @ (*gaze, 1)
        eyes = rig.look_at.offset or humanoid.between_eyes
        gaze = angles_towards(inverted(humanoid.frames["head"][:3, :3]) @ (target[:3] - eyes))
    if not rig.look_at.moves_bones:
        return rig.look_at.weights(*gaze)
    for eye, rotation in rig.look_at.eye_rotations(*gaze).items():
        if humanoid and (row := humanoid.rows.get(eye)) and (node := model.node(row)):
            frame = humanoid.frames[eye][:3, :3]
            turn = frame @ rotation @ inverted(frame)
            local[node.index, :3, :3] = rig.skeleton.matrices[row, :3, :3] @ turn
    return []


def _express(model: Model, weights: Iterable[tuple[str, float]], played: Played) -> None:
    mix = model.rig.expressions.mix(weights)
    if mix.paints:
        played.paints[model.root.index] = mix.paints
    changed: dict[int, Floats] = {}
    for row, target in {*mix.set_weights, *mix.added_weights}:
        node = model.node(row)
        if node is None or node.morph_weights is None or target not in node.morph_targets:
            continue
        if node.index not in changed:
            changed[node.index] = played.morph_weights.get(node.index, node.morph_weights).copy()
        values, at = changed[node.index], node.morph_targets.index(target)
        values[at] = mix.set_weights.get((row, target), values[at])
        values[at] += mix.added_weights.get((row, target), 0.0)
    played.morph_weights.update(changed)


def _react(model: Model, clip: Clip | None, time: float, base: Floats, local: Floats) -> None:
    """Applies constraints and springs. A model that nothing has moved stays as it was authored."""
    rig, own = model.rig, model.local(local)
    moved = (own != rig.skeleton.matrices).any(axis=(1, 2))
    moved[0] = False
    if not (clip or moved.any()):
        return
    constrain(rig.constraints, rig.skeleton, own)
    if (springs := rig.springs) and (clip or moved[springs.inputs].any()):
        rotations = _spring_motion(rig, springs, clip, base).rotations(time)
        own[springs.rows, :3, :3] = own[springs.rows, :3, :3] @ rotations
    rows, indices = model.present()
    local[indices] = own[rows]


def _spring_motion(rig: Rig, springs: Springs, clip: Clip | None, base: Floats) -> SpringMotion:
    """Copies of a model that play the same clip share one simulation."""
    matters = np.ones(len(base), bool) if rig.constraints else springs.inputs.copy()
    matters[0] = False
    if clip:
        matters[clip.moved_rows] = False
    motions, key = _motions.setdefault(springs, {}), (clip, base[matters].tobytes())
    if (motion := motions.get(key)) is None:
        if len(motions) >= _KEPT_MOTIONS:
            motions.clear()
        motion = motions[key] = SpringMotion(springs, rig.skeleton, rig.constraints, clip, base)
    return motion
