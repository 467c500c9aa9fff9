"""The texels that a scene or some of its items can cover, so that passes may skip the rest."""

from collections.abc import Callable

import numpy as np

from wgsl.params.outline import widest
from wgtoon.core.arrays import Integers, lengths
from wgtoon.renderer.passes.base import Frame
from wgtoon.renderer.projection import Rectangle, covered_by
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.views import View
from wgtoon.scene.pose import Sphere

# In a smaller view, working out the bounds takes longer than they save.
_FEWEST_TEXELS = 300 * 300


def covered_by_scene(frame: Frame, view: View, with_ink: bool = False) -> Rectangle:
    sphere, margin = frame.snapshot.pose.sphere, 0.0
    if _is_small(view):
        return (0, 0, *view.size)
    if with_ink:
        height = frame.tile.image_size[1]
        reach = widest(frame.scene.outlines, height)
        sphere = sphere._replace(radius=sphere.radius + 1.5 * reach["world"])
        margin = max(reach["pixels"], reach["screen"] * height) * view.scale
    return _covered(frame, view, sphere, margin)


def covered_by_items(frame: Frame, view: View, rule: Callable[[Item], float | None]) -> Rectangle:
    """`rule` is one of those in `coverage`."""
    if _is_small(view):
        return (0, 0, *view.size)
    rows, pose = frame.scene.derived(_rows_drawn, rule), frame.snapshot.pose
    if not len(rows):
        return (0, 0, 0, 0)
    centers, radii = pose.centers[rows], pose.radii[rows]
    center = ((centers - radii[:, None]).min(axis=0) + (centers + radii[:, None]).max(axis=0)) / 2
    sphere = Sphere(tuple(center.tolist()), float((lengths(centers - center) + radii).max()))
    return _covered(frame, view, sphere, 0)


def _is_small(view: View) -> bool:
    return view.size[0] * view.size[1] < _FEWEST_TEXELS


def _covered(frame: Frame, view: View, sphere: Sphere, margin: float) -> Rectangle:
    tile = frame.tile.magnified(view.scale)
    return covered_by(frame.snapshot.camera, tile, sphere, margin) or (0, 0, *view.size)


def _rows_drawn(scene: GpuScene, rule: Callable[[Item], float | None]) -> Integers:
    return np.unique([item.row for item in scene.items if rule(item) is not None])
