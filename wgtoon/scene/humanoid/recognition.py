"""Decides which of a model's nodes are its humanoid bones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Flags, Floats, lengths
from wgtoon.scene.humanoid.bones import ARM, LEG, PARENTS, REQUIRED, SIDES, TORSO, sided
from wgtoon.scene.humanoid.by_name import Names
from wgtoon.scene.humanoid.by_shape import Shape
from wgtoon.scene.humanoid.t_pose import NOT_UPRIGHT, TIDY, Humanoid, measure, untidiness
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import X, about
from wgtoon.scene.tree import with_ancestors

# Without a skin, a tree larger than this is scenery, and is not searched for a figure by shape.
_MOST_UNSKINNED_NODES = 500
# It marks the nodes that hold the pivots of an FBX joint.
_PIVOT = "$AssimpFbx$"


class Recognition(NamedTuple):
    rows: dict[str, int]
    """The bones that were found, even if they are too few."""
    humanoid: Humanoid | None

    @property
    def problem(self) -> str:
        if missing := [bone for bone in REQUIRED if bone not in self.rows]:
            return f"these bones were not found: {', '.join(missing)}"
        return "it does not stand upright on two legs"


_known: WeakKeyDictionary[Skeleton, dict[object, Recognition]] = WeakKeyDictionary()


def recognise(model: Model) -> Recognition:
    rig = model.rig
    known, key = _known.setdefault(rig.skeleton, {}), tuple(rig.bones.items())
    if key not in known:
        known[key] = recognise_with(model, [])
    return known[key]


def find_humanoid(model: Model) -> Humanoid | None:
    return recognise(model).humanoid


def not_humanoid(models: Sequence[Model]) -> InvalidValueError:
    """The error for a scene in which no model is recognised."""
    found = [Recognition({}, None), *map(recognise, models)]
    problem = max(found, key=lambda each: len(each.rows)).problem
    return InvalidValueError(
        f"The model is not a humanoid that we recognise: {problem}. Name its bones with "
        '--bone hips=NODE, or in Python scene.bones = {"hips": "NODE"}.'
    )


def recognise_with(model: Model, poses: Sequence[Floats]) -> Recognition:
    """`poses` holds the world matrices of other poses that may show the figure better."""
    rig, skeleton = model.rig, model.rig.skeleton
    nearest: dict[str, int] | None = None
    for rows, most_untidy in _candidates(model, poses):
        nearest = rows if nearest is None else nearest
        if all(bone in rows for bone in REQUIRED):
            others = [*_bind_poses(model, rows), *poses]
            untidy = min(untidiness(pose, rows) for pose in (skeleton.rest_world, *others))
            if rig.bones or untidy < most_untidy:
                humanoid = measure(skeleton, rows, others)
                if humanoid.leg_length > 0:
                    return Recognition(dict(humanoid.rows), humanoid)
    return Recognition(nearest or {}, None)


def weighted_rows(model: Model) -> Flags:
    """The joints that move some vertex."""
    weighted = np.zeros(len(model.rig.offsets), bool)
    for _, node in model.with_meshes():
        if node.skin and node.mesh:
            used = node.skin.joints[node.mesh.geometry.joint_spheres[0]] + node.index
            weighted[model.rows_of(used).clip(min=0)] = True
    return weighted


def _candidates(model: Model, poses: Sequence[Floats]) -> Iterator[tuple[dict[str, int], float]]:
    """Bones by name and then by shape, each with how untidy a pose they may be believed in."""
    skeleton, given = model.rig.skeleton, model.rig.bones
    if model.rig.is_vrm:
        yield dict(given), NOT_UPRIGHT
        return
    weighted, meshes = weighted_rows(model), dict(model.with_meshes())
    joints = with_ancestors(weighted, skeleton.climbs) if weighted.any() else ~weighted
    names = Names(skeleton, joints, {row for row, node in meshes.items() if node.skin})
    shape = Shape(skeleton, joints, skeleton.rest_world[:, :3, 3])
    named = _without_contradictions(skeleton, names.bones())
    yield _completed(skeleton, named, given, names, shape), NOT_UPRIGHT
    if weighted.any() or len(joints) <= _MOST_UNSKINNED_NODES:
        # A bare skeleton may also stand along z, as in Blender and 3ds Max.
        for tilt in (0,) if meshes else (0, -90):
            for pose in (skeleton.rest_world, *poses):
                guess = Shape(skeleton, joints, pose[:, :3, 3] @ about(X, tilt).T).bones()
                yield _completed(skeleton, guess, given, names, shape), 2 * TIDY


def _completed(
    skeleton: Skeleton,
    limbs: Mapping[str, int],
    given: Mapping[str, int],
    names: Names,
    shape: Shape,
) -> dict[str, int]:
    """Adds the bones that the user named, and then the spine and the fingers."""
    found = {bone: row for bone, row in limbs.items() if row not in given.values()} | dict(given)
    if not _has_limbs(found):
        return found
    found |= _torso(skeleton, found, given)
    for side in SIDES:
        limb = found.get(side + "Hand", found[side + "LowerArm"])
        found |= names.fingers(side, limb) or shape.fingers(side, limb)
    # No node may be two bones. Those that the user named, and then the larger ones, come first.
    owners = {found[bone]: bone for bone in reversed(PARENTS) if bone in found}
    owners |= {row: bone for bone, row in given.items()}
    return {bone: row for row, bone in owners.items() if given.get(bone, row) == row}


def _has_limbs(found: Mapping[str, int]) -> bool:
    return all(bone in found for bone in REQUIRED if bone != "hips")


def _without_contradictions(skeleton: Skeleton, found: dict[str, int]) -> dict[str, int]:
    """Drops a limb whose names put its lower bones above its upper ones."""
    for limb in ([side + part for part in parts] for side in SIDES for parts in (ARM, LEG)):
        rows = [found[bone] for bone in limb if bone in found]
        if any(map(skeleton.is_above, rows[1:], rows)):
            found = {bone: row for bone, row in found.items() if bone not in limb}
    return found


def _torso(
    skeleton: Skeleton, found: Mapping[str, int], given: Mapping[str, int]
) -> dict[str, int]:
    """Rigs number their spines in every way, so these are told by their place in the tree."""
    legs, head, named = [found[b] for b in sided("UpperLeg")], found["head"], found.get("hips")
    hips = fork = skeleton.common_ancestor(*legs, head)
    points = skeleton.rest_world[:, :3, 3]
    pelvis = points[legs].mean(axis=0)
    is_far = lengths(points[fork] - pelvis) > 1.4 * lengths(points[found["leftLowerLeg"]] - pelvis)
    if named is not None and ("hips" in given or is_far or skeleton.is_above(named, fork)):
        hips = named
    path = skeleton.path_to(head)
    path = path[path.index(hips) + 1 :] if hips in path else []
    neck = found.get("neck", head)
    spine = [row for row in path[: path.index(neck) if neck in path else -1] if row != named]
    spine = [row for row in spine if _PIVOT not in skeleton.names[row]]
    if len(spine) > 3:
        spine = [spine[0], spine[len(spine) // 2], spine[-1]]
    return {"hips": hips} | dict(zip(TORSO[1:], spine, strict=False)) | dict(given)


def _bind_poses(model: Model, rows: Mapping[str, int]) -> list[Floats]:
    """The pose that the skin was made in, if one skin holds all the main bones."""
    skeleton = model.rig.skeleton
    skins = [(node.skin, node.index) for _, node in model.with_meshes() if node.skin]
    for skin, index in sorted(skins, key=lambda each: -len(each[0].joints))[:1]:
        joints = model.rows_of(skin.joints + index).tolist()
        if {rows[bone] for bone in REQUIRED if bone != "hips"} <= set(joints):
            bound = dict(zip(joints, np.linalg.pinv(skin.inverse_binds), strict=True))
            world = skeleton.rest_world.copy()
            # Nodes above the skin's joints are placed as if its first joint had not moved.
            first = min(row for row in bound if row > 0)
            world[0] = bound[first] @ np.linalg.pinv(world[first]) @ world[0]
            for row, parent in enumerate(skeleton.parents.tolist()[1:], start=1):
                world[row] = bound[row] if row in bound else world[parent] @ skeleton.matrices[row]
            return [world]
    return []
