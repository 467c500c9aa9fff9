"""The array of the Instance struct of hosts/frame.wgsl."""

from collections.abc import Sequence

import numpy as np

from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.items import Item
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose


class Instances:
    def __init__(self, gpu: Gpu, pose: Pose, items: Sequence[Item], receive_shadows: bool) -> None:
        self.rows = np.array([item.row for item in items], np.intp)
        """Of the pose, for each instance."""
        self._data = np.zeros((max(len(items), 1), 5, 4), np.float32)
        self._used = used = self._data[: len(items)]
        colors = [(item.paint.color, (*item.look.material.base_rgba[:3], 1)) for item in items]
        used[:, 3] = np.reshape(colors, (-1, 2, 4)).prod(axis=1)
        paints: dict[Paint, int] = {}
        used[:, 4, 0] = pose.layout.node_indices[self.rows] + 1
        used[:, 4, 1] = [paints.setdefault(item.paint, len(paints)) for item in items]
        self._shapes = None
        if receive_shadows and items:
            self._shapes = np.array(
                [pose.layout.placed[item.row].mesh.geometry.curvature for item in items]
            )
        self.buffer = gpu.upload(self._data, "VERTEX|STORAGE|COPY_DST")
        self._pose: int | None = None

    def take(self, recorder: Recorder, pose: Pose) -> None:
        if self._pose == pose.serial:
            return
        self._used[:, :3] = pose.matrices[self.rows, :3]
        if self._shapes is not None:
            self._used[:, 4, 2:] = self._shapes * pose.scales[self.rows, None]
        recorder.write(self.buffer, self._data.tobytes())
        recorder.unless_submitted(self._forget)
        self._pose = pose.serial

    def _forget(self) -> None:
        self._pose = None
