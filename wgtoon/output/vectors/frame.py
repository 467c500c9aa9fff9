"""Draws the parts of one frame's SVG."""

from functools import partial

import numpy as np

from wgsl.params.color import ColorLike, as_color
from wgtoon.looks.look import Look
from wgtoon.output.layers import Layers
from wgtoon.output.vectors.svg import Drawing
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.renderer.ink.listing import list_strokes
from wgtoon.renderer.snapshot import Shot
from wgtoon.scene.scene import Scene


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
    background: ColorLike | None,
    backend: str | None,
) -> bytes:
    """`layers` are of the same frame."""
    height, width = layers.ids.shape
    drawing = Drawing((width, height), dpi)
    if background is not None:
        drawing.add_background(as_color(background, "background"))
    traced = partial(list_strokes, shared_gpu(backend), scene, look, shot, (width, height))
    picture, strokes = traced(layer, antialias, "visible")
    if (alpha := picture[..., 3]).any():
        # The colours spread under the ink, as in print, so that no paper shows between the two.
        spread = np.minimum(alpha.astype(np.uint16) + layers.lines[..., 3], 255)
        picture[..., 3] = np.where(alpha > 0, spread, 0) if layer != "lines" else alpha
        drawing.add_picture(picture)
    if hidden_lines:
        drawing.add_hidden_lines(traced("lines", antialias, "hidden")[1])
    drawing.add_lines(strokes, layers.ids, layers.names)
    return drawing.encoded()
