"""Draws lines on a reduced picture: one pixel wide, with no doubled corners and no stray dots."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wgsl.params.color import Color
from wgsl.params.outline import Outline
from wgtoon.core.arrays import Flags, Floats, Image, Integers, dot
from wgtoon.core.oklab import decoded, encoded
from wgtoon.output.geometry import Geometry
from wgtoon.output.sheets.pixel_art.neighbours import (
    AROUND,
    SIDES,
    count_of,
    neighbours,
    phases,
    runs_round,
)
from wgtoon.output.sheets.pixel_art.reducing import FAR, Reduced, Samples

# A contour is inked if what is behind it is this many pixels further, or this share of the model.
_LEAST_GAP, _LEAST_GAP_SHARE = 1.5, 0.035


class Inked(NamedTuple):
    image: Image
    is_ink: Flags
    rows: Integers
    columns: Integers
    """As in `Reduced`."""


def width_in_pixels(outline: Outline, height: int, pixels_per_unit: float) -> int:
    scale = {"pixels": 1, "screen": height, "world": pixels_per_unit}[outline.units]
    return max(round(outline.scaled_width(height) * scale), 1) if outline.width else 0


def ink(
    samples: Samples,
    reduced: Reduced,
    geometry: Geometry,
    outlines: Mapping[int, Outline],
    model_pixels: float,
) -> Inked:
    """The outlines' widths are in whole pixels. Key 0 is for what has no solid surface."""
    covered, at = reduced.covered, (reduced.rows, reduced.columns)
    surfaces = geometry.at(*at)
    keys, styles = np.unique(surfaces.parts, return_inverse=True)
    used = [outlines.get(key, outlines[0]) for key in keys.tolist()]

    def each_pixels(name: str) -> Floats:
        values = (getattr(outline, name) for outline in used)
        return np.array([Color(each).rgba[:3] if name == "color" else each for each in values])[
            styles.reshape(covered.shape)
        ]

    widths = each_pixels("width") * covered
    inner, contact, crease = (
        widths * each_pixels(f"{name}_width") > 0.5 for name in ("inner", "contact", "crease")
    )
    # Each pixel of ink takes its colour from the pixel that it outlines, which this names.
    sources: Integers = np.arange(covered.size).reshape(covered.shape)
    gap = max(_LEAST_GAP, _LEAST_GAP_SHARE * model_pixels)
    fronts = _contours(samples, reduced, gap) & neighbours(inner, SIDES)
    if contact.any():
        fronts |= _contacts(reduced, surfaces.nodes) & neighbours(contact, SIDES)
    if crease.any():
        fronts |= _creases(reduced, surfaces.normals, each_pixels("crease_angle")) & crease
    lines = fronts.any(axis=0) & covered & ~reduced.is_thin
    sources = np.where(lines, _picked(sources, SIDES, fronts), sources)

    ring, sources = _ring(covered, widths, sources)
    is_ink = _without_doubles(_without_dots(lines), ring, covered)
    is_ink = ring | _without_dots(is_ink & ~ring, ring)
    is_ink &= ~_inside_corners(is_ink, ring, covered)

    fills = np.where(ring, sources, np.arange(covered.size).reshape(covered.shape))
    rows, columns = reduced.rows.ravel()[fills], reduced.columns.ravel()[fills]
    image = samples.color[rows, columns] * (covered | ring)[..., None]
    surface = decoded(samples.color[at][..., :3])
    multiply, mix, darken = (
        each_pixels(n)[..., None] for n in ("multiply", "surface_mix", "darken")
    )
    own = each_pixels("color") * (1 + (surface - 1) * multiply)
    colors = (own + (surface * (1 - darken) - own) * mix).reshape(-1, 3)
    image[is_ink, :3] = encoded(colors[sources[is_ink]])
    return Inked(image, is_ink, rows, columns)


def _picked(
    values: Integers, steps: tuple[tuple[int, int], ...], scores: Floats | Flags
) -> Integers:
    """The value of the neighbour that scores most."""
    picked = np.take_along_axis(neighbours(values, steps), scores.argmax(axis=0)[None], 0)
    return picked.squeeze(0)


def _contours(samples: Samples, reduced: Reduced, gap: float) -> Flags:
    """For each side, whether the neighbour there stands well before this pixel.

    A steep surface also has a large step between pixels, but none between samples.
    """
    factor, (height, width) = samples.factor, reduced.covered.shape
    drops = samples.depth - neighbours(samples.depth, SIDES, FAR)
    is_cliff = (drops > gap) & (drops < FAR / 2)
    in_rows = np.logical_or.reduce(is_cliff.reshape(4, height, factor, -1), axis=2)
    cliffs = np.logical_or.reduce(in_rows.reshape(4, height, width, factor), axis=3)
    beside = np.stack(
        [neighbours(each, (side,))[0] for each, side in zip(cliffs, SIDES, strict=True)]
    )
    found: Flags = (reduced.depth - neighbours(reduced.depth, SIDES, FAR) > gap) & (cliffs | beside)
    return found


def _contacts(reduced: Reduced, nodes: Integers) -> Flags:
    others = neighbours(nodes * reduced.covered, SIDES)
    found: Flags = (others != nodes) & (others > 0) & (nodes > 0)
    return found & (neighbours(reduced.depth, SIDES, FAR) < reduced.depth)


def _creases(reduced: Reduced, normals: Floats, angles: Floats) -> Flags:
    """Hard edges between faces that are flat for a pixel on each side."""
    beside = np.moveaxis(
        neighbours(np.moveaxis(normals * reduced.covered[..., None], 2, 0), SIDES), 1, 3
    )
    cosines = dot(beside, normals)
    is_flat = np.roll(cosines, 2, axis=0) > 0.97
    is_bent = (cosines < np.cos(np.radians(angles))) & neighbours(reduced.covered, SIDES)
    creases: Flags = is_bent & is_flat & (np.arange(4) < 2)[:, None, None]
    return creases


def _ring(covered: Flags, widths: Floats, sources: Integers) -> tuple[Flags, Integers]:
    """The line round the silhouette. It touches that by sides, so corners are not doubled."""
    filled, left = covered.copy(), widths.astype(np.intp)
    origins = np.arange(covered.size).reshape(covered.shape)
    for step in range(int(widths.max(initial=0))):
        steps = AROUND if step % 2 else SIDES
        reaches = neighbours(left, steps)
        added = ~filled & (reaches.max(axis=0) > 0)
        origins = np.where(added, _picked(origins, steps, reaches * 1.0), origins)
        left = np.where(added, reaches.max(axis=0) - 1, left)
        filled |= added
    return filled & ~covered, np.where(covered, sources, origins)


def _without_dots(lines: Flags, ring: Flags | None = None) -> Flags:
    """Keeps the lines that are three pixels long. Given the `ring`, also those that touch it."""
    counts = count_of(lines, AROUND)
    is_long = lines & (counts > 1)
    if ring is not None:
        is_long |= lines & (counts > 0) & (count_of(ring, AROUND) > 0)
    return is_long | (lines & (count_of(is_long, AROUND) > 0))


def _without_doubles(lines: Flags, ring: Flags, covered: Flags) -> Flags:
    """Thins the inner lines: drops a pixel in a corner whose two arms touch without it."""
    is_ink = lines | ring
    for phase in phases(covered.shape) * 2:
        sides = neighbours(is_ink, SIDES)
        is_corner = (sides & np.roll(sides, -1, axis=0)).any(axis=0)
        is_ink &= ~(phase & lines & is_corner & (runs_round(is_ink) == 1))
    return is_ink


def _inside_corners(is_ink: Flags, ring: Flags, covered: Flags) -> Flags:
    """The ring's pixels that double a hollow corner, and can be filled instead."""
    inks, fills = neighbours(is_ink, SIDES), neighbours(covered & ~is_ink, SIDES)
    arms = inks & np.roll(inks, 1, axis=0) & np.roll(fills, 2, axis=0) & np.roll(fills, 3, axis=0)
    found: Flags = ring & arms.any(axis=0)
    found &= count_of(found, SIDES) == 0
    return found
