"""Draws a sheet's cells large, and reduces and inks each."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wgsl.params.outline import Outline
from wgtoon.core.arrays import Flags, Floats, Image
from wgtoon.looks.look import Look
from wgtoon.output.geometry import Geometry
from wgtoon.output.sheets.fitting import Fit
from wgtoon.output.sheets.pixel_art.inking import ink, width_in_pixels
from wgtoon.output.sheets.pixel_art.reducing import FAR, Samples, reduce, smoothed
from wgtoon.renderer.renderer import Renderer
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.scene.scene import Scene

HAIRLINE = Outline(1, surface_mix=1, darken=0.3, inner_width=0)
_FACING_THE_VIEWER = (128, 128, 255)


class Cell(NamedTuple):
    image: Image
    normals: Image
    is_ink: Flags
    lightness: Floats


def samples_per_side(cell: tuple[int, int]) -> int:
    return 4 if max(cell) <= 160 else 3 if max(cell) <= 320 else 2


def hard_shape(coverage: Floats) -> Flags:
    return smoothed(coverage >= 0.5, np.zeros(coverage.shape, bool), coverage)


def draw_cells(
    scene: Scene,
    look: Look,
    snapshots: Iterable[FrameSnapshot],
    outlines: dict[int, Outline],
    fit: Fit,
    model_size: float,
    backend: str | None,
) -> Iterator[Cell]:
    """The scene and the look have hairlines. `outlines` are the real ones, by part."""
    factor, (width, height) = samples_per_side(fit.cell), fit.cell
    whole = {
        key: each.replace(width=width_in_pixels(each, height, fit.pixels_per_unit))
        for key, each in outlines.items()
    }
    size = (width * factor, height * factor)
    first, second = itertools.tee(snapshots)
    with (
        Renderer(size, antialias=False, backend=backend) as colors,
        Renderer(size, antialias=False, backend=backend, layer="raw_geometry") as surfaces,
    ):
        drawn = colors.frames_of(scene, look, first), surfaces.frames_of(scene, look, second)
        for color, geometry in zip(*drawn, strict=True):
            yield _cell(color, geometry, whole, fit, model_size * fit.pixels_per_unit)


def _cell(
    color: Image, packed: Image, outlines: dict[int, Outline], fit: Fit, model_pixels: float
) -> Cell:
    (width, height), factor = fit.cell, samples_per_side(fit.cell)
    image, normals = np.zeros((2, height, width, 4), np.uint8)
    cell = Cell(image, normals, np.zeros((height, width), bool), np.zeros((height, width), "f2"))
    seen = color[..., 3] > 0
    if not seen.any():
        return cell
    # The work is done only round the model.
    margin = int(max(each.width for each in outlines.values())) + 2
    down, across = (np.flatnonzero(seen.any(axis=axis)) // factor for axis in (1, 0))
    box = tuple(slice(max(each[0] - margin, 0), each[-1] + 1 + margin) for each in (down, across))
    large = tuple(slice(each.start * factor, each.stop * factor) for each in box)

    geometry = Geometry(packed[large])
    depth = np.where(geometry.nodes > 0, geometry.depth * fit.pixels_per_unit, FAR)
    samples = Samples(color[large], depth.astype(np.float32), factor)
    reduced = reduce(samples)
    inked = ink(samples, reduced, geometry, outlines, model_pixels)

    image[box], cell.is_ink[box], cell.lightness[box] = inked.image, inked.is_ink, reduced.lightness
    facing = geometry.at(inked.rows, inked.columns)
    is_flat = (inked.is_ink | (facing.nodes == 0))[..., None]
    normals[box][..., :3] = np.where(is_flat, _FACING_THE_VIEWER, facing.normal_colors)
    normals[..., 3] = image[..., 3]
    normals *= image[..., 3:] > 0
    return cell
