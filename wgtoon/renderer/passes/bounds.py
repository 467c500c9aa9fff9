"""The texels that a scene or some of its items can cover, so that passes may skip the rest."""

from collections.abc import Callable

import numpy as np

from wgsl.params.outline import widest
from wgtoon.core.arrays import Flags
from wgtoon.renderer.passes.base import Frame
from wgtoon.renderer.projection import Rectangle, Span, pixels_of, span_of_points, span_of_sphere
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.views import View
from wgtoon.scene.pose import Sphere, sphere_round

# In a smaller view, working out the bounds takes longer than they save.
_FEWEST_TEXELS = 300 * 300
# Projecting more would slow a GPU's frames down, and so large a scene mostly fills the picture.
_MOST_BOXES = 400


def covered_by_scene(
    frame: Frame, view: View, with_ink: bool = False, margin: float = 0
) -> Rectangle:
    """`margin` is in pixels."""
    if _is_small(view):
        return (0, 0, *view.size)
    reach = 0.0
    if with_ink:
        height = frame.tile.image_size[1]
        ink = widest(frame.scene.outlines, height)
        reach, margin = 1.5 * ink["world"], max(margin, ink["pixels"], ink["screen"] * height)
    if reach not in frame.spans:
        frame.spans[reach] = _span(frame, frame.snapshot.pose.sphere, None, reach)
    camera, tile = frame.snapshot.camera, view.part_of(frame.tile)
    return pixels_of(camera, tile, frame.spans[reach], margin * view.scale)


def covered_by_items(frame: Frame, view: View, rule: Callable[[Item], float | None]) -> Rectangle:
    """`rule` is one of those in `coverage`."""
    if _is_small(view):
        return (0, 0, *view.size)
    chosen, pose = frame.scene.derived(_rows_drawn, rule), frame.snapshot.pose
    if not chosen.any():
        return (0, 0, 0, 0)
    span = _span(frame, sphere_round(pose.centers[chosen], pose.radii[chosen]), chosen, 0)
    return pixels_of(frame.snapshot.camera, view.part_of(frame.tile), span, 0)


def _is_small(view: View) -> bool:
    return view.size[0] * view.size[1] < _FEWEST_TEXELS


def _span(frame: Frame, sphere: Sphere, chosen: Flags | None, reach: float) -> Span:
    """A sphere fits a round thing best, and boxes most others, so it is what lies in both."""
    pose, camera = frame.snapshot[:2]
    wide = span_of_sphere(camera, sphere._replace(radius=sphere.radius + reach))
    if len(pose.radii) + len(pose.layout.skins.radii) > _MOST_BOXES:
        return wide
    rows, corners = pose.boxes
    points = (corners if chosen is None else corners[chosen[rows]]).reshape(-1, 3)
    if not len(points):
        return wide
    close = span_of_points(camera, points, reach)
    left, bottom = map(max, wide[:2], close[:2])
    right, top = map(min, wide[2:], close[2:])
    return left, bottom, right, top


def _rows_drawn(scene: GpuScene, rule: Callable[[Item], float | None]) -> Flags:
    chosen = np.zeros(len(scene.layout.placed), bool)
    chosen[[item.row for item in scene.items if rule(item) is not None]] = True
    return chosen
