"""Gives one humanoid the motion of another."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from wgtoon.core.arrays import Floats, lengths
from wgtoon.scene.clips import TRS_COLUMNS, Clip, Track
from wgtoon.scene.humanoid.bones import (
    ARM,
    FACE,
    FINGER_BONES,
    FINGERS,
    SIDES,
    TORSO,
    parent_among,
    sided,
)
from wgtoon.scene.humanoid.figure import Figure, figure_from, figure_in, leaders_of, local_matrices
from wgtoon.scene.humanoid.flesh import flesh_of
from wgtoon.scene.humanoid.footing import Contacts, grounded, lift_for
from wgtoon.scene.humanoid.poses import relaxed_fingers
from wgtoon.scene.humanoid.recognition import weighted_rows
from wgtoon.scene.humanoid.t_pose import WIDEST_SHRUG, Humanoid
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rotations import (
    X,
    Y,
    about,
    as_matrices,
    as_quaternions,
    rotations_of,
    slerp,
    transposed,
)

_KEYS_PER_SECOND, _MOST_ADDED_KEYS = 30, 18_000
_MATRICES_AT_ONCE = 200_000
# Hips that are turned by fewer degrees than this are only in a stance, as a boxer's are.
_SIDEWAYS = 75.0
# A VRM animation that leaves a VRM's feet this close to the ground, in leg lengths, plays as
# VRM specifies.
_CLOSE_ENOUGH = 0.015
_WIDEST_TWIST = 90.0


def retargeted(
    clip: Clip, source: Model, actor: Humanoid, target: Model, own: Humanoid
) -> list[Track]:
    """The tracks that make `own`, the target's humanoid, move as `actor` does in the clip."""
    is_standard = source.rig.is_vrm and target.rig.is_vrm and _is_in_t_pose(own)
    if is_standard:
        actor, own = _as_authored(actor), _as_authored(own)
    times = _key_times(clip)
    performed = _performed(actor, clip, times)
    if not source.rig.is_vrm and not any(source.with_meshes()):
        performed = _facing_front(performed)
    turns = _turns_for(own, performed.turns, is_standard)
    figure = figure_from(own, turns)
    their_contacts = Contacts(actor, flesh_of(source, actor))
    contacts = Contacts(own, flesh_of(target, own))

    at_rest, own_rest = (figure_in(each, each.skeleton.rest_world[None]) for each in (actor, own))
    hips_height = at_rest.places["hips"][0, 1]
    if is_standard := is_standard and hips_height > 0.5 * actor.leg_length:
        scale = own_rest.places["hips"][0, 1] / hips_height
        is_placed = any(track.path == "translation" for track in clip.tracks)
        figure = figure.moved(
            scale * performed.places["hips"] if is_placed else own_rest.places["hips"]
        )
    else:
        scale, path = own.leg_length / actor.leg_length, performed.pelvis - at_rest.pelvis
        # A take that was captured in a corner of the studio starts where the model stands.
        if lengths(start := path[0] * (1, 0, 1)) > 0.5 * actor.leg_length:
            path = path - start
        figure = figure.moved(own_rest.pelvis + scale * path - figure.pelvis)
    lift = lift_for(figure, contacts, performed, their_contacts, scale)
    if not is_standard or np.abs(lift).max() > _CLOSE_ENOUGH * own.leg_length:
        figure = figure.moved(lift[:, None] * Y)
        figure = grounded(figure, contacts, performed, their_contacts, scale, times)

    # Eyes are left to the gaze. Fingers and arms that the clip lacks are left to the scene's pose.
    left_out = {*FINGER_BONES, *FACE} - set(turns) | set(_still_arms(actor, clip))
    bones = [bone for bone in own.rows if bone not in left_out]
    leaders = leaders_of(own, bones, weighted_rows(target))
    return list(_tracks(own, local_matrices(own, figure, leaders), list(leaders), times))


def _is_in_t_pose(humanoid: Humanoid) -> bool:
    turns = (humanoid.straightening[bone] for bone in sided("UpperArm", "LowerArm"))
    return humanoid.rests_neutral and all(np.trace(turn) > 2.88 for turn in turns)  # 20 degrees.


def _as_authored(humanoid: Humanoid) -> Humanoid:
    """VRM defines the rest pose as the T-pose, even where its bones are not quite in line."""
    rest = humanoid.skeleton.rest_world
    return replace(
        humanoid,
        neutral={b: humanoid.axes @ rotations_of(rest[row]) for b, row in humanoid.rows.items()},
        straightening=dict.fromkeys(humanoid.rows, np.eye(3)),
    )


def _key_times(clip: Clip) -> Floats:
    """The clip's own keys, and more between them where they are sparse."""
    times = [np.array([0, clip.seconds], np.float32)]
    for track in clip.tracks:
        times.append(track.times)
        if track.interpolation == "STEP":
            times.append(np.nextafter(track.times, np.float32(-np.inf)))
    keys = np.unique(np.concatenate(times).clip(min=0))
    grid = np.linspace(0, clip.seconds, min(int(clip.seconds * _KEYS_PER_SECOND), _MOST_ADDED_KEYS))
    is_sparse = (
        np.append(np.diff(keys), 0)[keys.searchsorted(grid, "right") - 1] > 1.5 / _KEYS_PER_SECOND
    )
    return np.union1d(keys, grid[is_sparse].astype(np.float32)).astype(np.float64)


def _performed(actor: Humanoid, clip: Clip, times: Floats) -> Figure:
    skeleton = actor.skeleton
    size = max(_MATRICES_AT_ONCE // len(skeleton.parents), 1)
    pieces = [
        figure_in(actor, skeleton.world(skeleton.posed(clip, times[at : at + size])))
        for at in range(0, len(times), size)
    ]
    return Figure._make(
        {bone: np.concatenate([each[bone] for each in half]) for bone in actor.rows}
        for half in zip(*pieces, strict=True)
    )


def _facing_front(figure: Figure) -> Figure:
    """A captured take may start facing any wall of the studio."""
    x, _, z = figure.turns["hips"][0, :, 0].tolist()
    heading = math.degrees(math.atan2(-z, x))
    if abs(heading) < _SIDEWAYS or math.hypot(x, z) < 0.7:
        return figure
    turn = about(Y, -90 * round(heading / 90))
    return Figure(
        {bone: turn @ each for bone, each in figure.turns.items()},
        {bone: each @ turn.T for bone, each in figure.places.items()},
    )


def _turns_for(own: Humanoid, given: Mapping[str, Floats], is_standard: bool) -> dict[str, Floats]:
    turns = {bone: turn for bone, turn in given.items() if bone not in sided("Eye")}
    if is_standard:
        return turns
    # The top of the back carries the arms and head, however many bones lead up to it.
    top, own_top = ([bone for bone in TORSO if bone in each][-1] for each in (given, own.rows))
    if own_top != "hips":
        turns[own_top] = given[top]
    # Flat hands look stiff, so a skeleton without fingers gets loose ones.
    for side in SIDES:
        if not any(bone in given for bone in FINGER_BONES if bone.startswith(side)):
            turns |= relaxed_fingers(side, given.get(side + "Hand", given[side + "LowerArm"]))
        for ring, little in zip(FINGERS["Ring"], FINGERS["Little"], strict=True):
            if side + ring in turns:
                turns.setdefault(side + little, turns[side + ring])
        turns |= _within_reach(side, turns)
    return turns


def _within_reach(side: str, turns: Mapping[str, Floats]) -> dict[str, Floats]:
    """Limits a shrug and a forearm's twist, which on a rig of rigid parts would pinch a skin."""
    changed: dict[str, Floats] = {}
    lower = side + "LowerArm"
    if (shoulder := side + "Shoulder") in turns:
        chest = turns[parent_among(shoulder, turns) or "hips"]
        shrug = as_quaternions(transposed(chest) @ turns[shoulder])
        degrees = 2 * np.degrees(np.arccos(np.abs(shrug[:, 3:]).clip(max=1)))
        kept = slerp(np.array([0.0, 0, 0, 1]), shrug, WIDEST_SHRUG / degrees.clip(WIDEST_SHRUG))
        changed[shoulder] = chest @ as_matrices(kept)
    x, _, _, w = as_quaternions(transposed(turns[side + "UpperArm"]) @ turns[lower]).T
    twist = np.unwrap((2 * np.degrees(np.arctan2(x, w)) + 180) % 360 - 180, period=360)
    changed[lower] = turns[lower] @ about(X, twist.clip(-_WIDEST_TWIST, _WIDEST_TWIST) - twist)
    if side + "Hand" not in turns:  # With no wrist to take up the rest, the fingers follow.
        undone = changed[lower] @ transposed(turns[lower])
        fingers = (bone for bone in FINGER_BONES if bone.startswith(side) and bone in turns)
        changed |= {bone: undone @ turns[bone] for bone in fingers}
    return changed


def _still_arms(actor: Humanoid, clip: Clip) -> Iterator[str]:
    """The bones of each arm that the clip leaves in the actor's T-pose."""
    moved = set(clip.moved_rows.tolist())
    for side in SIDES if _is_in_t_pose(actor) else ():
        arm = [bone for bone in (*sided(*ARM), *FINGER_BONES) if bone.startswith(side)]
        above = actor.skeleton.path_to(actor.rows[parent_among(arm[0], actor.rows) or "hips"])
        paths = (actor.skeleton.path_to(actor.rows[bone]) for bone in arm if bone in actor.rows)
        if moved.isdisjoint({row for path in paths for row in path} - set(above)):
            yield from arm


def _tracks(own: Humanoid, local: Floats, rows: list[int], times: Floats) -> Iterator[Track]:
    rest, keys, nodes = own.skeleton.rest[rows], times.astype(np.float32), np.array(rows)
    scales = rest[:, None, TRS_COLUMNS["scale"]]
    rotations = rotations_of(local[..., :3, :3] / np.where(scales == 0, 1, scales))
    yield Track("rotation", "LINEAR", nodes, keys, as_quaternions(rotations))
    # Besides the hips, only bones that do not hang from their own limb have to be carried along.
    places = local[..., :3, 3]
    shifts = lengths(places - rest[:, TRS_COLUMNS["translation"]]).max(axis=0)
    moves = shifts > 1e-5 * lengths(places).max(axis=0)
    yield Track("translation", "LINEAR", nodes[moves], keys, places[:, moves])
