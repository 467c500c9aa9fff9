"""Finds what a camera is looking at, which its target need not be near."""

import math

import numpy as np

from wgsl.params.values import Vector
from wgtoon.core.arrays import lengths
from wgtoon.scene.camera import Camera
from wgtoon.scene.pose import Pose


def focus_of(camera: Camera, pose: Pose, aspect: float) -> Vector:
    """The target if there are meshes at its depth, since it holds still in an orbit."""
    center, radius = pose.sphere
    if math.dist(camera.target, center) <= radius < math.dist(camera.position, center) / 1.5:
        return camera.target
    back = np.array(camera.axes().back)
    offsets = pose.centers - camera.position
    depths = -offsets @ back
    views = camera.half_height(aspect) * (np.ones_like(depths) if camera.fov is None else depths)
    aside = lengths(offsets + depths[:, None] * back)
    # A floor or a wall that overflows the picture says nothing of where its subject is.
    seen = (depths > 0) & (aside - pose.radii < views * math.hypot(1, aspect))
    subjects = seen & (pose.radii < 4 * views)
    wanted = math.dist(camera.position, camera.target)
    if not subjects.any() or (np.abs(depths - wanted) < 2 * pose.radii)[subjects].any():
        return camera.target
    depth = np.average(
        depths[subjects], weights=(pose.radii[subjects] / views[subjects]) ** 2 + 1e-30
    )
    x, y, z = (camera.position - back * depth).tolist()
    return x, y, z
