"""Snaps motion to pixels, as an animator does who moves a drawing and does not redraw it.

Parts that hardly move against each other become one. Each such group keeps an earlier frame's
rotation for as long as that is nearly right, and is only shifted from it by whole pixels.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wgtoon.core.arrays import Floats, lengths, transformed
from wgtoon.scene.pose import Pose
from wgtoon.scene.tree import NO_PARENT

# In pixels: how far a part may be from its true place in its group, and a group from its true turn.
_LOOSEST_JOINT, _LOOSEST_TURN = 0.4, 0.55
# A body that rises and falls by this much, as in breathing, is given one whole pixel of it.
_LEAST_BOB = 0.15
_RECENT_DRAWINGS = 12
# A part's extremities, on a sphere a little smaller than the one that bounds it.
_PROBES = 0.8 * np.vstack([np.eye(3), -np.eye(3)])
_WORLD = NO_PARENT


def held(poses: Sequence[Pose], to_pixels: Floats) -> list[Pose]:
    """`to_pixels` is the 3x3 matrix from the world to pixels across, up and towards the viewer."""
    if len(poses) < 2:
        return list(poses)
    scale = float(lengths(to_pixels[0]))
    parents = [node.parent for node in poses[0].layout.nodes]
    # The world is the last row, where NO_PARENT finds it.
    true = np.stack([np.concatenate([each.world, np.eye(4)[None]]) for each in poses], axis=1)
    leaders, probes = _groups(true, parents, _probes_of(poses[0]), scale)
    shown = true.copy()
    lifts: dict[int, Floats] = {}
    for node, leader in enumerate(leaders[:-1]):
        if leader != node:
            shown[node] = shown[leader] @ _relative(true, node, leader)
        elif node in probes:
            above, origin = parents[node], true[node][..., 3:]
            # A group that is redrawn stays attached to where the one above it is shown.
            slip = shown[above] @ np.linalg.pinv(true[above]) @ origin - origin
            slip = slip[:, :3, 0] * (scale * lengths(slip[:, :3, 0]) < 1)[:, None]
            lift = lifts.get(leaders[above])
            if lift is None:
                lift = _lifts(transformed(true[node], probes[node]).mean(axis=1) @ to_pixels[1])
            lifts[node] = lift
            shown[node] = _snapped(true[node], slip, lift, probes[node], to_pixels)
        elif leaders[parents[node]] in lifts:
            lifts[node] = lifts[leaders[parents[node]]]
    return [pose.with_world(shown[:-1, at]) for at, pose in enumerate(poses)]


def _probes_of(pose: Pose) -> dict[int, list[Floats]]:
    """Points that stand for what each node carries, in that node's space."""
    layout, skins = pose.layout, pose.layout.skins
    probes: dict[int, list[Floats]] = defaultdict(list)
    for row, placed in enumerate(layout.placed):
        if row not in pose.joints:
            center = layout.centers[row] + placed.mesh.geometry.origin
            probes[placed.node.index].append(center + layout.radii[row] * _PROBES)
    for joint, center, radius in zip(skins.sphere_joints, skins.centers, skins.radii, strict=True):
        points = transformed(skins.inverse_binds[joint], center + radius * _PROBES)
        probes[int(skins.joint_nodes[joint])].append(points)
    return probes


def _groups(
    true: Floats, parents: list[int], probes: dict[int, list[Floats]], scale: float
) -> tuple[list[int], dict[int, Floats]]:
    """The node that each one follows, which is itself if it leads; and each leader's probes."""
    bodies = [*range(len(parents)), _WORLD]
    for node, parent in enumerate(parents):
        frozen = true[parent] @ _relative(true, node, parent)
        if np.abs(frozen - true[node]).max() <= 1e-6 * np.abs(true[node, :, :3, :3]).max():
            bodies[node] = bodies[parent]
    points = _pooled(true, bodies, {node: np.vstack(each) for node, each in probes.items()})

    def strays(node: int, leader: int) -> float:
        errors = true[leader] @ _relative(true, node, leader) - true[node]
        return scale * float(lengths(transformed(errors, points[node])).max())

    leaders = bodies.copy()
    for node, parent in enumerate(parents):
        if bodies[node] != node:
            leaders[node] = leaders[parent]
        elif node in points:
            if strays(node, _WORLD) < _LEAST_BOB:
                leaders[node] = _WORLD
            elif leaders[parent] != _WORLD and (
                min(strays(node, leaders[parent]), 2 * strays(node, parent)) < _LOOSEST_JOINT
            ):
                leaders[node] = leaders[parent]
    return leaders, _pooled(true, leaders, points)


def _pooled(true: Floats, leaders: list[int], points: dict[int, Floats]) -> dict[int, Floats]:
    pools = defaultdict(list)
    for node, own in points.items():
        leader = leaders[node]
        pools[leader].append(
            own if leader == node else transformed(_relative(true, node, leader), own)
        )
    return {leader: np.vstack(each) for leader, each in pools.items()}


def _relative(true: Floats, node: int, leader: int) -> Floats:
    """Where a node is in its leader's space, in the first frame."""
    matrix: Floats = np.linalg.pinv(true[leader, 0]) @ true[node, 0]
    return matrix


def _lifts(heights: Floats) -> Floats:
    """What to add to each frame's height, so that a small bob is not rounded away."""
    rises, span = heights - heights[0], float(np.ptp(heights))
    return rises / span - rises if _LEAST_BOB < span < 1 else np.zeros(len(heights))


def _snapped(
    true: Floats, slips: Floats, lifts: Floats, probes: Floats, to_pixels: Floats
) -> Floats:
    """One group's matrix in each frame."""
    shown, drawings = true.copy(), [0]
    from_pixels = np.linalg.inv(to_pixels)
    for at in range(1, len(true)):
        # The first drawing is always tried, so that a loop closes on it.
        earlier = shown[[0, *drawings[1:][-_RECENT_DRAWINGS:]]]
        moves = transformed(true[at] - earlier, probes) @ to_pixels.T
        shifts = moves.mean(axis=1)
        errors = lengths((moves - shifts[:, None])[..., :2]).max(axis=1)
        if errors[best := int(errors.argmin())] < _LOOSEST_TURN:
            shown[at] = earlier[best]
            wanted = shifts[best] + (0, lifts[at], 0)
            shown[at, :3, 3] += from_pixels @ np.floor(wanted + 0.5 + 1e-4)
        else:
            shown[at, :3, 3] += slips[at]
            drawings.append(at)
    return shown
