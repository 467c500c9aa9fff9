"""Spring bones: VRMC_springBone with its extended colliders, and VRM 0.x's secondary animation."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wgsl.params.values import Vector, as_number, as_vector
from wgtoon.core import limits
from wgtoon.core.arrays import normalized
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.gltf.vrm import Rows, old_vector, old_vrm
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rigs.springs import Collider, Joint, Springs

# VRM 0.x swings the last bone of a chain too, by a tail that it adds this far beyond.
_ADDED_TAIL = 0.07
_ZERO = (0.0, 0.0, 0.0)


def read_springs(document: Document, rows: Rows, skeleton: Skeleton) -> Springs | None:
    colliders: list[Collider] = []
    if fields := extension(document.json, "VRMC_springBone"):
        found = _joints(fields, rows, skeleton, colliders)
    else:
        found = _old_joints(
            old_vrm(document).get("secondaryAnimation", {}), rows, skeleton, colliders
        )
    joints = []
    for joint in found:
        joints.append(joint)
        limits.enforce(len(joints), limits.SPRING_JOINTS, "spring joints")
        limits.enforce(len(colliders), limits.SPRING_COLLIDERS, "spring colliders")
    return Springs(joints, colliders, skeleton) if any(any(j.tail) for j in joints) else None


def _joints(
    fields: Json, rows: Rows, skeleton: Skeleton, colliders: list[Collider]
) -> Iterator[Joint]:
    numbers = {}
    for at, entry in enumerate(fields.get("colliders", ())):
        if entry.get("node") in rows:
            numbers[at] = len(colliders)
            colliders.append(_collider(entry, rows[entry["node"]]))
    groups = {
        at: [numbers[each] for each in group.get("colliders", ()) if each in numbers]
        for at, group in enumerate(fields.get("colliderGroups", ()))
    }
    for spring in fields.get("springs", ()):
        used = _colliders_of(spring, groups)
        for head, tail in pairwise(each for each in spring["joints"] if each.get("node") in rows):
            row, world = rows[head["node"]], skeleton.rest_world
            end = np.linalg.pinv(world[row]) @ world[rows[tail["node"]], :, 3]
            down = as_vector(head.get("gravityDir", (0, -1, 0)), "gravityDir")
            center = rows.get(spring.get("center"), 0)
            yield _joint(head, row, as_vector(end[:3], "A spring's tail"), down, center, used)


def _collider(entry: Json, row: int) -> Collider:
    shapes = extension(entry, "VRMC_springBone_extended_collider").get("shape") or entry["shape"]
    kind = next((each for each in ("capsule", "plane") if each in shapes), "sphere")
    shape = shapes[kind]
    offset = as_vector(shape.get("offset", _ZERO), "A collider's offset")
    return Collider(
        row,
        offset,
        as_vector(shape.get("tail", _ZERO), "A collider's tail") if kind == "capsule" else offset,
        as_number(shape.get("radius", 0), "A collider's radius"),
        bool(shape.get("inside")),
        as_vector(shape.get("normal", (0, 0, 1)), "A plane's normal") if kind == "plane" else None,
    )


def _old_joints(
    fields: Json, rows: Rows, skeleton: Skeleton, colliders: list[Collider]
) -> Iterator[Joint]:
    groups: dict[int, list[int]] = {}
    for at, group in enumerate(fields.get("colliderGroups", ())):
        for entry in group.get("colliders", ()) if group.get("node") in rows else ():
            offset = old_vector(entry.get("offset", {}), "A collider's offset")
            radius = as_number(entry.get("radius", 0), "A collider's radius")
            groups.setdefault(at, []).append(len(colliders))
            colliders.append(Collider(rows[group["node"]], offset, offset, radius))
    for group in fields.get("boneGroups", ()):
        used, center = _colliders_of(group, groups), rows.get(group.get("center"), 0)
        down = old_vector(group.get("gravityDir", {"y": -1}), "gravityDir")
        settings = group | {"stiffness": group.get("stiffiness", 1)}  # The format's own spelling.
        pending = [rows[each] for each in group.get("bones", ()) if each in rows]
        while pending:
            children = skeleton.children[row := pending.pop()]
            pending += children
            tail = skeleton.rest[children[0] if children else row, :3]
            tail = tail if children else _ADDED_TAIL * normalized(tail)
            yield _joint(settings, row, as_vector(tail, "A spring's tail"), down, center, used)


def _colliders_of(spring: Json, groups: dict[int, list[int]]) -> tuple[int, ...]:
    named = dict.fromkeys(spring.get("colliderGroups", ()))
    return tuple(dict.fromkeys(each for group in named for each in groups.get(group, ())))


def _joint(
    fields: Json, row: int, tail: Vector, down: Vector, center: int, colliders: tuple[int, ...]
) -> Joint:
    def number(key: str, default: float) -> float:
        return as_number(fields.get(key, default), key)

    gravity = as_vector(np.multiply(down, number("gravityPower", 0)), "A spring's gravity")
    drag = min(max(number("dragForce", 0.5), 0.0), 1.0)
    return Joint(
        row, tail, number("stiffness", 1), gravity, drag, number("hitRadius", 0), center, colliders
    )
