"""Puts the shadow and the background under a sheet's cells, and reduces their colours."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Flags, Floats, Image
from wgtoon.output.compositing import over
from wgtoon.output.sheets import palettes
from wgtoon.output.sheets.palettes import Colors
from wgtoon.output.sheets.pixel_art.cleaning import clean
from wgtoon.output.sheets.rows import Row

# With no palette, pixel art keeps this many colours, and none that can hardly be told apart.
_PIXEL_ART_COLORS, _LEAST_DIFFERENCE = 32, 0.055
# A line whose tint wavers looks broken.
_INKS, _LEAST_INK_DIFFERENCE = 8, 0.14


class Marks(NamedTuple):
    """What cleaning needs to know of each pixel of pixel art."""

    is_ink: Flags
    lightness: Floats


def finish(
    cells: Image,
    rows: Sequence[Row],
    shadows: Image | None,
    background: Image | None,
    palette: int | Colors | None,
    marks: Marks | None,
) -> Colors | None:
    """Changes `cells` in place, and gives the palette if one was asked for."""
    if palette is not None:
        for cell in cells:
            # What is translucent all over, such as a ghost, must not vanish.
            cell[..., 3] = 255 * (cell[..., 3] > (0 if marks else cell[..., 3].max() // 2))
            cell *= cell[..., 3:] > 0
    if marks:
        inks = palettes.choose(
            palettes.tally_of([cells[marks.is_ink]]), _INKS, _LEAST_INK_DIFFERENCE
        )
        palettes.apply(inks, cells, marks.is_ink)
    is_sprite = cells[..., 3] > 0
    for at, cell in enumerate(cells):
        if shadows is not None:
            cell[:] = over(cell, shadows[at % len(shadows)])
        if background is not None:
            cell[:] = over(cell, background)
    if palette is None and marks is None:
        return None

    # Unless a palette was asked for, the shadow and the background keep their exact colours.
    reduced = cells[..., 3] > 0 if palette is not None else is_sprite
    if not isinstance(palette, np.ndarray):
        tally = palettes.tally_of(cell[seen] for cell, seen in zip(cells, reduced, strict=True))
        finest = _LEAST_DIFFERENCE if marks and not palette else 0
        colors = palettes.choose(tally, palette or _PIXEL_ART_COLORS, finest)
    else:
        colors = palette
    for row, end in zip(rows, accumulate(each.timing.length for each in rows), strict=True):
        span = slice(end - row.timing.length, end)
        palettes.apply(colors, cells[span], reduced[span])
        if marks:
            is_ink, lightness = marks.is_ink[span], marks.lightness[span]
            clean(cells[span], is_sprite[span] & ~is_ink, is_ink, lightness, not row.timing.once)
    return None if palette is None else colors
