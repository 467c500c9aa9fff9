"""The vertices that each humanoid bone carries, which say where soles, hips and skirts are."""

from collections import defaultdict

import numpy as np

from wgtoon.core.arrays import Floats, dot, transformed
from wgtoon.scene.humanoid.t_pose import Humanoid
from wgtoon.scene.rigs.model import Model, strongest_joints
from wgtoon.scene.tree import inherited

_MOST_POINTS_PER_MESH = 100_000


def flesh_of(model: Model, humanoid: Humanoid) -> dict[str, Floats]:
    """Points in each bone's frame. Hair and skirts on springs move aside, so they are left out."""
    rig, bones = model.rig, list(humanoid.rows)
    world = rig.skeleton.rest_world
    labels = np.full(len(world), -1)
    if rig.springs:
        labels[rig.springs.rows] = len(bones)
    labels[list(humanoid.rows.values())] = range(len(bones))
    labels = inherited(labels, rig.skeleton.climbs)

    clouds = defaultdict(list)
    for row, node in model.with_meshes():
        assert node.mesh
        some = slice(None, None, len(node.mesh.positions) // _MOST_POINTS_PER_MESH + 1)
        points = node.mesh.positions[some]
        if node.skin:
            joints, slots = (
                model.rows_of(node.skin.joints + node.index),
                strongest_joints(node)[some],
            )
            matrices = (world[joints] @ node.skin.inverse_binds)[slots, :3]
            points = dot(matrices[..., :3], points[:, None]) + matrices[..., 3]
            owners = np.where(joints < 0, -1, labels[joints])[slots]
        else:
            points, owners = transformed(world[row], points), np.full(len(points), labels[row])
        for label in np.unique(owners).tolist():
            if 0 <= label < len(bones):
                clouds[bones[label]].append(points[owners == label])
    return {
        bone: transformed(humanoid.from_model(bone), np.concatenate(each))
        for bone, each in clouds.items()
    }
