"""The instance buffer: a row for each item, which every pass shares."""

import numpy as np

from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import INSTANCE
from wgtoon.renderer.resources.items import Items
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose


class Instances:
    def __init__(self, gpu: Gpu, pose: Pose, items: Items) -> None:
        listed, placed = items.all, pose.layout.placed
        self.rows = np.array([item.row for item in listed], np.intp)
        """Each instance's row of the pose."""
        self._data = data = INSTANCE.zeros(len(listed))
        paints: dict[Paint, int] = {}
        data["ids"][:, 0] = pose.layout.node_indices[self.rows] + 1
        data["ids"][:, 1] = [paints.setdefault(item.paint, len(paints)) for item in listed]
        self._geometries = [placed[item.row].mesh.geometry for item in listed]
        self._shapes: np.ndarray | None = None

        # The given look's colours may change, so they are multiplied in when they are written.
        self._given = list(items.given.values())
        numbers = {style: at for at, style in enumerate(self._given)}
        self._style_numbers = np.array([numbers.get(item.style, -1) for item in listed], np.intp)
        colors = [
            (item.paint.color, (*own.material.base_rgba[:3], 1) if own else (1, 1, 1, 1))
            for item in listed
            for own in [item.own_look]
        ]
        self._colors = np.reshape(colors, (-1, 2, 4)).prod(axis=1)
        self.buffer = gpu.buffer(max(data.nbytes, INSTANCE.size), "VERTEX|STORAGE|COPY_DST")
        self._written = Recorded()

    def update(self, recorder: Recorder, pose: Pose, receive_shadows: bool) -> None:
        base_colors = [(*style.look.material.base_rgba[:3], 1) for style in self._given]
        if receive_shadows and self._shapes is None:
            self._shapes = np.reshape([each.curvature for each in self._geometries], (-1, 2))
        key = (pose.serial, base_colors, self._shapes is None)
        if not (len(self.rows) and recorder.must_update(self._written, key)):
            return
        data = self._data
        data["x"], data["y"], data["z"] = pose.matrices[self.rows, :3].swapaxes(0, 1)
        data["tint"] = self._colors * np.array([*base_colors, (1, 1, 1, 1)])[self._style_numbers]
        if self._shapes is not None:
            data["shape"] = self._shapes * pose.scales[self.rows, None]
        recorder.write(self.buffer, data.tobytes())
