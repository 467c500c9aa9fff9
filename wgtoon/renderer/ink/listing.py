"""Draws a frame without its ink, and gives that ink as a list of strokes."""

from functools import partial
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from wgtoon.core.arrays import Floats, Image
from wgtoon.looks.look import Look
from wgtoon.renderer.frame_pipeline import FramePipeline
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.readback import Readback
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.ink.passes import InkMode
from wgtoon.renderer.ink.segments import LIST_HEADER
from wgtoon.renderer.layouts import STROKE
from wgtoon.renderer.snapshot import Shot, snapshot_of
from wgtoon.renderer.tiles import joined, margins_of, tiles_of
from wgtoon.scene.scene import Scene


def list_strokes(
    gpu: Gpu,
    scene: Scene,
    look: Look | None,
    shot: Shot,
    size: tuple[int, int],
    layer: str,
    antialias: bool,
    mode: InkMode,
) -> tuple[Image, NDArray[Any]]:
    """The picture on a clear background, and its `STROKE` rows in pixels, in a fixed order."""
    tiles = tiles_of(size, gpu.device.limits["max-texture-dimension-2d"])
    snapshot, margins = snapshot_of(scene, look, shot, size), np.array(margins_of(tiles))
    with gpu.exclusive():
        pipeline = FramePipeline(gpu, tiles[0], layer, antialias, (0, 0, 0, 0), mode)
        readback = Readback(gpu, tiles[0].size, 1, pipeline.texel_bytes)
    pieces, found = [], [np.zeros(0, STROKE.dtype)]
    for tile in tiles:
        with gpu.exclusive(), Recorder(gpu) as recorder:
            readback.add(
                recorder.encoder, pipeline.draw(recorder, scene, look, snapshot, tile, False)
            )
        readback.submits = recorder.submits
        pieces += readback.collect()
        first, last = np.array(tile.corner), np.add(tile.corner, tile.size)
        low = np.where(first > 0, first + margins, -np.inf)
        high = np.where(last < size, last - margins, np.inf)
        for buffer, scale in pipeline.stroke_lists:
            strokes = gpu.in_order(partial(_read, gpu, buffer)).result()
            strokes["widths"] /= scale
            for end in ("start", "end"):
                strokes[end] = strokes[end] / scale + first
            found.append(_clipped(strokes, low, high))
    strokes = np.concatenate(found)
    # Threads fill the list in any order.
    return joined(iter(pieces), tiles), strokes[
        np.lexsort((*strokes["end"].T, *strokes["start"].T))
    ]


def _read(gpu: Gpu, buffer: wgpu.GPUBuffer) -> NDArray[Any]:
    read = gpu.device.queue.read_buffer
    count = min(
        int.from_bytes(read(buffer, 0, 4), "little"), (buffer.size - LIST_HEADER) // STROKE.size
    )
    data = read(buffer, LIST_HEADER, count * STROKE.size) if count else b""
    return np.frombuffer(data, STROKE.dtype).copy()


def _clipped(strokes: NDArray[Any], low: Floats, high: Floats) -> NDArray[Any]:
    """The parts that lie in a rectangle."""
    start, run = strokes["start"].astype(float), strokes["end"] - strokes["start"].astype(float)
    crossings = (np.stack([low, high])[:, None] - start) / np.where(run == 0, 1e-30, run)
    first = crossings.min(axis=0).max(axis=1).clip(0, 1)
    last = crossings.max(axis=0).min(axis=1).clip(0, 1)
    strokes["start"], strokes["end"] = start + first[:, None] * run, start + last[:, None] * run
    kept: NDArray[Any] = strokes[(first < last) & run.any(axis=1)]
    return kept
