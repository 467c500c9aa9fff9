"""Draws the parts of one frame's SVG."""

from functools import partial

import numpy as np

from wgsl.params.color import Color
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import Backdrop
from wgtoon.looks.look import Look
from wgtoon.output.compositing import background_image
from wgtoon.output.layers.layers import Layers
from wgtoon.output.vectors.svg import Drawing
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.renderer.ink.listing import list_strokes
from wgtoon.renderer.snapshot import Shot
from wgtoon.scene.scene import Scene

_SOLID_INK = 200


def svg_of(
    scene: Scene,
    look: Look | None,
    shot: Shot,
    layers: Layers,
    *,
    layer: str,
    hidden_lines: bool,
    dpi: float | None,
    antialias: bool,
    background: Color | Backdrop | None,
    backend: str | None,
) -> bytes:
    """`layers` are of the same frame."""
    height, width = layers.ids.shape
    drawing = Drawing((width, height), dpi)
    if isinstance(background, Color):
        drawing.add_background(background)
    elif background:
        drawing.add_picture(background_image(background, (width, height), backend), "background")
    traced = partial(list_strokes, shared_gpu(backend), scene, look, shot, (width, height))
    picture, strokes = traced(layer, antialias, "visible")
    if picture[..., 3].any():
        drawing.add_picture(
            picture if layer == "lines" else _trapped(picture, layers.lines[..., 3])
        )
    if hidden_lines:
        drawing.add_hidden_lines(traced("lines", antialias, "hidden")[1])
    drawing.add_lines(strokes, layers.ids, layers.names)
    return drawing.encoded()


def _trapped(picture: Image, ink: Image) -> Image:
    """Spreads the colours under the ink, as printers do, so that no paper shows between the two."""
    spread, is_seen = picture.copy(), picture[..., 3] > 0
    spread[..., 3] += np.minimum(255 - picture[..., 3], ink) * is_seen
    height, width = ink.shape
    rows, columns = np.nonzero((ink > _SOLID_INK) & ~is_seen)
    for down, across in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        there = (rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)
        found = is_seen[there]
        spread[rows[found], columns[found]] = spread[there][found]
    return spread
