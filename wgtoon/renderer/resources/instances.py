"""The instance buffer: a row for each item, which every pass shares."""

from collections.abc import Mapping, Sequence

import numpy as np

from wgsl.params.values import Vector
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import INSTANCE, INSTANCE_FLAGS
from wgtoon.renderer.resources.items import Item, Items
from wgtoon.renderer.resources.materials import Style
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose
from wgtoon.scene.tree import NO_PARENT


class Instances:
    def __init__(
        self, gpu: Gpu, pose: Pose, items: Items, ink_numbers: Mapping[Style, int]
    ) -> None:
        listed, placed = items.all, pose.layout.placed
        self.rows = np.array([item.row for item in listed], np.intp)
        """Each instance's row of the pose."""
        self._data = data = INSTANCE.zeros(len(listed))
        paints: dict[Paint, int] = {}
        data["ids"][:, 0] = pose.layout.node_indices[self.rows] + 1
        data["ids"][:, 1] = [paints.setdefault(item.paint, len(paints)) for item in listed]
        data["ids"][:, 2] = [ink_numbers[item.style] for item in listed]
        data["flags"] = [_flags(item) for item in listed]
        data["fading_group"] = _fading_groups(pose, listed)
        self._geometries = [placed[item.row].mesh.geometry for item in listed]
        self._shapes: np.ndarray | None = None

        # The given look's colours may change, so they are multiplied in when they are written.
        self._given = items.changing
        numbers = {style: at for at, style in enumerate(self._given)}
        self._style_numbers = np.array([numbers.get(item.style, -1) for item in listed], np.intp)
        colors = [
            (item.paint.color, (*own.material.base_rgba[:3], 1) if own else (1, 1, 1, 1))
            for item in listed
            for own in [item.own_look]
        ]
        self._colors = np.reshape(colors, (-1, 2, 4)).prod(axis=1, dtype=np.float64)
        self._bound = [(at, item) for at, item in enumerate(listed) if item.bound]
        self.buffer = gpu.buffer(max(data.nbytes, INSTANCE.size), "VERTEX|STORAGE|COPY_DST")
        self._written = Recorded()

    def update(self, recorder: Recorder, pose: Pose, origin: Vector, receive_shadows: bool) -> None:
        base_colors = [(*style.look.material.base_rgba[:3], 1) for style in self._given]
        if receive_shadows and self._shapes is None:
            self._shapes = np.reshape([each.curvature for each in self._geometries], (-1, 2))
        key = (pose.serial, origin, base_colors, self._shapes is None)
        if not (len(self.rows) and recorder.must_update(self._written, key)):
            return
        data = self._data
        matrices = pose.matrices[self.rows, :3]
        if any(origin):  # A skinned mesh's joints have already been moved.
            matrices[~np.isin(self.rows, list(pose.joints)), :, 3] -= origin
        data["x"], data["y"], data["z"] = matrices.swapaxes(0, 1)
        for at, item in self._bound:
            changed, own = pose.paints.get((item.row, item.part)), item.own_look
            self._colors[at] = changed.color if changed else item.paint.color
            self._colors[at, :3] *= own.material.base_rgba[:3] if own else 1
        data["tint"] = self._colors * np.array([*base_colors, (1, 1, 1, 1)])[self._style_numbers]
        data["ids"][:, 3] = scales = pose.scales[self.rows]
        if self._shapes is not None:
            data["shape"] = self._shapes * scales[:, None]
        recorder.write(self.buffer, data.tobytes())


def _flags(item: Item) -> int:
    textured = item.paint.texture is not None
    has_holes = item.paint.alpha_mode != "opaque"
    return textured * INSTANCE_FLAGS["TEXTURED"] + has_holes * INSTANCE_FLAGS["HAS_HOLES"]


def _fading_groups(pose: Pose, items: Sequence[Item]) -> list[int]:
    """The faded parts below one top node are one object, if they are most of its faces.

    Fewer are its windows or its visor. The numbers run from 1 to 255.
    """
    fades = np.array([item.style.structure.opacity < 1 for item in items], bool)
    if not fades.any():
        return [0] * len(items)
    roots: list[int] = []
    for node in pose.layout.nodes:
        roots.append(node.index if node.parent == NO_PARENT else roots[node.parent])
    tops = [roots[pose.layout.node_indices[item.row]] for item in items]
    balance = np.bincount(tops, np.where(fades, 1, -1) * [item.face_count for item in items])
    numbers: dict[int, int] = {}
    return [
        numbers.setdefault(top, 1 + len(numbers) % 255) if fade and balance[top] > 0 else 0
        for top, fade in zip(tops, fades, strict=True)
    ]
