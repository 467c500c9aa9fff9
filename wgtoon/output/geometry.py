"""Reads the renderer's `raw_geometry` layer, as passes/prepass.wgsl packs it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wgsl.params.outline import Outline
from wgtoon.core.arrays import Image, Integers, normalized
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.renderer.resources.gpu_scene import gpu_scene_for
from wgtoon.scene.scene import Scene

_NODE_BITS = 20


class Geometry:
    def __init__(self, texels: Image) -> None:
        self._texels = texels
        self._words = texels.view(np.uint32)

    def at(self, rows: Integers, columns: Integers) -> "Geometry":
        return Geometry(self._texels[rows, columns])

    @property
    def parts(self) -> NDArray[np.uint32]:
        """A number for each pair of a node and one of the file's materials."""
        return self._words[..., 2]

    @cached_property
    def nodes(self) -> NDArray[np.uint32]:
        """One more than the node's index; 0 where there is nothing."""
        return self.parts & np.uint32(2**_NODE_BITS - 1)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        return np.where(self.nodes > 0, self._words[..., 0].view(np.float32), np.float32(np.inf))

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        fields = self._words[..., 1, None] >> np.array([0, 10, 20], np.uint32) & 1023
        normals = normalized(fields.astype(np.float32) / 511 - 1) * (self.nodes > 0)[..., None]
        return normals.astype(np.float32, copy=False)

    @property
    def normal_colors(self) -> NDArray[np.uint8]:
        return np.asarray(np.rint(127.5 * (self.normals + 1)), np.uint8)


def outlines_by_part(
    scene: Scene, look: Look | None, backend: str | None
) -> dict[int, Outline | None]:
    """The outline that each of `Geometry.parts` is drawn with."""
    with (gpu := shared_gpu(backend)).exclusive():
        built = gpu_scene_for(gpu, scene, scene.pose(), look, live=False)
    paints = {paint: at for at, paint in enumerate(dict.fromkeys(i.paint for i in built.items))}
    nodes = (built.layout.node_indices + 1).tolist()
    return {
        nodes[item.row] | paints[item.paint] << _NODE_BITS: item.style.look.outline
        for item in built.items
    }
