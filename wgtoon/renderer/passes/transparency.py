"""Draws see-through surfaces, sorted by part from far to near."""

import numpy as np
import wgpu

from wgtoon.core.arrays import Floats, box_of, dot
from wgtoon.renderer.draw.draw_list import DrawList
from wgtoon.renderer.passes.base import Frame
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.items import Item


def draw_see_through(
    frame: Frame, render_pass: wgpu.GPURenderPassEncoder, view: wgpu.GPUBindGroup, draws: DrawList
) -> None:
    if not draws.see_through:
        return
    scene, pose = frame.scene, frame.snapshot.pose
    instances = np.array(list(draws.see_through))
    offsets, orders = scene.derived(_sorting_keys, draws)
    rows = scene.instances.rows[instances]
    centers = pose.centers[rows] + dot(pose.matrices[rows, :3, :3], offsets[:, None])
    far_to_near = instances[np.lexsort([centers @ frame.snapshot.camera.axes().back, orders])]
    draws.draw(
        render_pass, view, [draw for at in far_to_near.tolist() for draw in draws.see_through[at]]
    )


def _sorting_keys(scene: GpuScene, draws: DrawList) -> tuple[Floats, Floats]:
    items = [scene.items[at] for at in draws.see_through]
    offsets = np.array([_part_offset(scene, item) for item in items])
    return offsets, np.array([item.paint.draw_order for item in items])


def _part_offset(scene: GpuScene, item: Item) -> Floats:
    """From the middle of an item's mesh to the middle of its part, before any transform."""
    node, mesh = scene.layout.placed[item.row][:2]
    if len(mesh.parts) == 1 or node.skin:
        return np.zeros(3)
    first, count, _ = mesh.parts[item.part]
    low, high = box_of(mesh.positions[mesh.faces[first : first + count].ravel()])
    offset: Floats = (low + high) / 2 - scene.layout.centers[item.row]
    return offset
