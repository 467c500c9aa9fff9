"""Chooses how many texels to draw along each pixel.

Edges are smoothed by mixing neighbouring texels, so whatever is thinner than a texel is lost. A
scene that is largely made of such detail is drawn larger, and averaged down.
"""

import math

import numpy as np

from wgtoon.renderer.passes.focus import focus_of
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.renderer.tiles import MOST_TEXELS, Tile
from wgtoon.scene.pose import Pose

_SCALES = (1, 1.5, 2)
# Edges that are closer than this are smoothed less well than 4x MSAA would smooth them.
_TEXELS_BETWEEN_EDGES = 4.5
# A small image has more of its detail in textures, and costs little to draw larger.
_SMALL_IMAGE = 640**2
# A few simple shapes are smoothed well, unless they are as thin as wire.
_FEW_EDGES, _THINNEST_TEXELS = 1000, 1.5
_FINER_SHARE = 0.25
# In pixels. The long edges of a floor must not outweigh those of what stands on it.
_COARSEST_DETAIL = 100


def texels_per_pixel(scene: GpuScene, snapshot: FrameSnapshot, tile: Tile) -> float:
    """It follows the camera's distance to its subject, so it stays the same round an orbit."""
    camera, (width, height) = snapshot.camera, tile.image_size
    focus = focus_of(camera, snapshot.pose, tile.aspect)
    distance = 1 if camera.fov is None else math.dist(camera.position, focus)
    pixel = 2 * camera.half_height(tile.aspect) * distance / height
    detail = scene.derived(_Detail)
    spacing = detail.spacing(snapshot.pose, _COARSEST_DETAIL * pixel) / pixel
    if detail.edge_count < _FEW_EDGES and spacing > _THINNEST_TEXELS:
        return 1
    if width * height <= _SMALL_IMAGE:
        return 1 if spacing >= 2 * _TEXELS_BETWEEN_EDGES else 2
    scales = [each for each in _SCALES if math.prod(tile.size) * each**2 <= 0.99 * MOST_TEXELS] or [
        1
    ]
    return next((each for each in scales if spacing * each >= _TEXELS_BETWEEN_EDGES), scales[-1])


class _Detail:
    """How long and how far apart the edges are, on each shell of a scene."""

    def __init__(self, scene: GpuScene) -> None:
        items = [item for item in scene.items if item.part == 0]
        edges = [item.slot.upload.edges for item in items]
        rows = np.repeat([item.row for item in items], [len(each.shells.areas) for each in edges])
        areas = np.concatenate([[], *(each.shells.areas for each in edges)])
        lengths = np.concatenate([[], *(each.outline_lengths for each in edges)])
        kept = (areas > 0) & (lengths > 0)
        self._rows, self._lengths = rows[kept].astype(np.intp), lengths[kept]
        self._spacings = areas[kept] / lengths[kept]
        self.edge_count = sum(each.expected_count for each in edges)
        self._serial, self._scales = -1, b""
        self._sorted = self._running_lengths = np.zeros(0)

    def spacing(self, pose: Pose, most: float) -> float:
        """In world units, on the shells that hold the finest quarter of the edges.

        Shells whose edges are more than `most` apart are left out.
        """
        if self._serial != pose.serial:
            # Rounded, since a clip changes the scales by rounding alone.
            scales = np.exp2(np.rint(8 * np.log2(pose.scales + 1e-30)) / 8)
            if self._scales != scales.tobytes():
                own = scales[self._rows]
                order = np.argsort(spacings := own * self._spacings)
                self._sorted = spacings[order]
                self._running_lengths = np.cumsum((own * self._lengths)[order])
            self._serial, self._scales = pose.serial, scales.tobytes()
        if not (count := self._sorted.searchsorted(most)):
            return math.inf
        lengths = self._running_lengths
        return float(self._sorted[lengths.searchsorted(_FINER_SHARE * lengths[count - 1])])
