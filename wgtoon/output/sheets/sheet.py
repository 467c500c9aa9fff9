"""Draws a character from several sides into one image."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeAlias, TypeVar

import numpy as np

from wgsl.params.color import ColorLike
from wgsl.params.effects import Ground
from wgsl.params.repainting import Recolor
from wgsl.params.values import as_count, as_number, as_positive
from wgsl.support.errors import InvalidArgumentError, InvalidValueError
from wgsl.support.files import PathLike
from wgsl.support.outputs import Inputs
from wgtoon.core import limits
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import BackgroundLike, as_background, background_inputs
from wgtoon.core.images import as_size
from wgtoon.core.progress import Progress
from wgtoon.looks.look import Look, LookLike, as_look
from wgtoon.output.compositing import background_image
from wgtoon.output.inputs import inputs_of
from wgtoon.output.restyling import changed, explicit
from wgtoon.output.sheets import aseprite, files, packing, palettes
from wgtoon.output.sheets.drawing import Artist
from wgtoon.output.sheets.finishing import Marks, finish
from wgtoon.output.sheets.fitting import Fit, fit_shadow_inside, fit_whole_shadow
from wgtoon.output.sheets.palette_files import PaletteLike, as_palette, hex_codes, palette_inputs
from wgtoon.output.sheets.palettes import Colors
from wgtoon.output.sheets.rows import Frames, Row, timings_of
from wgtoon.scene.camera import orbit_axes
from wgtoon.scene.ground import shadow_of
from wgtoon.scene.own_look import fitted_to, has_own_look
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene

DEFAULT_PRESET = "sprite"
# A square on the ground is then twice as wide as high, like the tiles of isometric games.
ISOMETRIC_PITCH = 30.0

Teams: TypeAlias = Mapping[str, Recolor | Mapping[Any, ColorLike] | None]

_Cell = TypeVar("_Cell")


@dataclass(frozen=True, eq=False)
class Sheet:
    image: Image
    normals: Image | None
    data: dict[str, Any]
    """Aseprite's JSON: frames, durations, a tag per row, and the pivot."""
    inputs: Inputs = field(default_factory=dict, repr=False)
    """The files that it was drawn from, which `save` never replaces."""
    shadow: "Sheet | None" = None
    """The ground's shadow, with the same frames and tags."""
    palette: Colors | None = None
    engines: tuple[str, ...] = ()

    def save(self, output: PathLike) -> None:
        """Writes `NAME.png`, `NAME.json`, and the normals, shadow and engines' files it has."""
        page, shadow = (
            files.Page(each.image, each.data, each.palette) for each in (self, self.shadow or self)
        )
        files.write(
            output, page, self.normals, shadow if self.shadow else None, self.engines, self.inputs
        )


def sheet(
    scene: Scene,
    output: PathLike | None = None,
    look: LookLike = None,
    *,
    clip: str | Sequence[str] | None = None,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    directions: int = 8,
    frames: Frames = None,
    fps: float | None = None,
    cell: int | tuple[int, int] = 128,
    yaw: float = 0.0,
    pitch: float = ISOMETRIC_PITCH,
    pixels_per_unit: float | None = None,
    in_place: bool = False,
    once: bool | Iterable[str] = False,
    pixel_art: bool = False,
    palette: PaletteLike = None,
    teams: Teams | None = None,
    pack: bool = False,
    padding: int = 1,
    normals: bool = False,
    shadow_sheet: bool = False,
    engine: str | Iterable[str] | None = None,
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
    progress: Progress | None = None,
) -> Sheet:
    """A row per clip and direction, a column per frame. It is also saved if `output` is given.

    Args:
        look: By default the `sprite` preset: `anime` with a line that suits small cells;
            or a VRM's own materials.
        clip: One name or several. Without any, the model stands still.
        frames: Per row: 8 by default, or 1 for a model that stands still. A dictionary gives a
            count for each clip that it names.
        fps: Gives each clip as many frames as it needs at this rate, unless `frames` names it.
        yaw: The first row's heading. 0 faces the viewer; rows go on clockwise: S, SW, W, ...
        pixels_per_unit: A fixed scale, so that several characters match. Else cells are filled.
        in_place: Removes root motion over the ground.
        once: The clips that do not loop, or True for all. They end on their last pose.
        pixel_art: Few colours, clean lines of whole pixels, and motion snapped to pixels.
        palette: A count of colours, a list of them, or a .gpl, .hex or image file.
        teams: Draws every row again for each name, with its `recolor`. They share one palette.
        pack: Trims the frames, merges equal ones, and packs them `padding` pixels apart.
        normals: Also draws a matching normal map: x right, y up, z towards the viewer.
        shadow_sheet: Draws the whole of the ground's shadow as a sheet of its own.
        engine: "godot", "bevy" or both: also writes the files that play the sheet there.
    """
    scene, colors, engines = as_scene(scene), as_palette(palette), files.as_engines(engine)
    chosen = _look_for(scene, look, pixel_art)
    behind = as_background(background)
    inputs = inputs_of(scene, chosen) | palette_inputs(palette) | background_inputs(behind)
    chosen = fitted_to(scene, chosen)
    if output is not None:
        files.check(output, bool(normals), bool(shadow_sheet), engines, inputs)
    timings = timings_of(scene, clip, frames, fps, once)
    turns = as_count(directions, "directions", 1, 360)
    headings = [as_number(yaw, "yaw") + 360 * index / turns for index in range(turns)]
    recolors = _as_teams(teams)
    rows = [Row(timing, way, team) for team in recolors for timing in timings for way in headings]
    size = as_size((cell, cell) if np.ndim(cell) == 0 else cell)
    gap = as_count(padding, "padding", 0, 256) if pack else None
    total = _checked_count(rows, size, gap)
    if not scene.layout().placed:
        raise InvalidValueError("The scene has nothing visible to draw.")

    ground = (chosen and chosen.ground) or (Ground() if shadow_sheet else None)
    shadow = shadow_of(scene, as_look(None).replace(ground=ground))
    if shadow_sheet and not shadow:
        raise InvalidValueError("A shadow sheet needs a key light that casts shadows from above.")
    chosen = chosen and chosen.replace(ground=None)
    axes = orbit_axes(0, as_number(pitch, "pitch", -90, 90))
    acting = (bool(in_place), expression, gaze)
    smooth = bool(antialias) and colors is None
    artist = Artist(
        scene, timings, headings, axes, shadow, *acting, bool(pixel_art), smooth, backend
    )
    scale = None if pixels_per_unit is None else as_positive(pixels_per_unit, "pixels_per_unit")
    fit = artist.fit(chosen, size, scale)

    looks = [_for_team(scene, chosen, each) for each in recolors.values()]
    done = count(1)
    steps = total * (1 + bool(normals and not pixel_art)) + total // len(looks) * bool(shadow)

    def reported(cells: Iterable[_Cell]) -> Iterator[_Cell]:
        for each in cells:
            yield each
            if progress:
                progress(next(done), steps)

    def stacked(cells: Iterable[Image], fitted: Fit) -> Image:
        return np.fromiter(reported(cells), np.dtype((np.uint8, (*fitted.cell[::-1], 4))))

    marks = None
    if pixel_art:
        cells = (cell for each in looks for cell in artist.pixel_art(each, fit))
        drawn = map(np.stack, zip(*reported(cells), strict=True))
        sprites, facing, is_ink, lightness = drawn
        marks, layers = Marks(is_ink, lightness), [sprites, facing][: 1 + bool(normals)]
    else:
        names = ("color", "normals")[: 1 + bool(normals)]
        layers = [
            stacked((cell for each in looks for cell in artist.cells(each, fit, name)), fit)
            for name in names
        ]

    under = apart = None
    if ground and shadow and shadow_sheet:
        wide = fit_whole_shadow(artist.extent, fit)
        _checked_count(rows, wide.cell, gap)
        apart = np.concatenate([stacked(artist.shadows(ground, shadow, wide), wide)] * len(looks))
    elif ground and shadow:
        short, inside = fit_shadow_inside(artist.extent, fit, shadow)
        under = stacked(artist.shadows(ground, short, inside), inside)
    backing = None if behind is None else background_image(behind, size, backend)
    used = finish(layers[0], rows, under, backing, colors, marks)

    shadows = None
    if apart is not None:
        tones = None if used is None else _shadow_palette(apart, colors)
        shadows = Sheet(*_laid_out([apart], rows, wide, gap, tones), palette=tones)
    made = Sheet(*_laid_out(layers, rows, fit, gap, used), inputs, shadows, used, engines)
    if pixel_art:
        made.data["meta"]["pixelArt"] = True
    if output is not None:
        made.save(output)
    return made


def _look_for(scene: Scene, look: LookLike, pixel_art: bool) -> Look | None:
    usual = as_look(DEFAULT_PRESET)
    if look is not None or not has_own_look(scene):
        return usual if look is None else as_look(look)
    # An avatar's own lines are a millimetre wide, and missing from some of its parts.
    if pixel_art:
        return changed(explicit(scene, None), lambda each: each.replace(outline=usual.outline))
    return None


def _as_teams(teams: Teams | None) -> dict[str, Recolor]:
    if not isinstance(teams or {}, Mapping):
        raise InvalidArgumentError(
            'teams maps names to recolourings, as in {"blue": {"red": "blue"}}.'
        )
    given = (teams or {"": None}).items()
    return {
        str(name): each if isinstance(each, Recolor) else Recolor(each or ())
        for name, each in given
    }


def _for_team(scene: Scene, look: Look | None, team: Recolor) -> Look | None:
    if not team.pairs:
        return look
    look = explicit(scene, look)
    own = look.recolor
    return look.replace(recolor=own.replace(pairs=own.pairs + team.pairs) if own else team)


def _checked_count(rows: Sequence[Row], cell: tuple[int, int], padding: int | None) -> int:
    lengths = [row.timing.length for row in rows]
    if padding is None:
        packing.grid_size(lengths, cell)
    limits.enforce(sum(lengths), limits.FRAMES, "frames")
    limits.enforce(
        sum(lengths) * cell[0] * cell[1], limits.IMAGE_PIXELS, "pixels in a sheet's cells"
    )
    return sum(lengths)


def _shadow_palette(cells: Image, asked: int | Colors | None) -> Colors:
    """A palette that was given holds for the shadow too. A count is the sprites' alone."""
    colors = asked if isinstance(asked, np.ndarray) else palettes.tally_of(cells).colors
    palettes.apply(colors, cells, cells[..., 3] > 0)
    return colors


def _laid_out(
    layers: Sequence[Image],
    rows: Sequence[Row],
    fit: Fit,
    padding: int | None,
    palette: Colors | None,
) -> tuple[Image, Image | None, dict[str, Any]]:
    if padding is None:
        atlas = packing.grid([row.timing.length for row in rows], fit.cell)
    else:
        atlas = packing.packed(layers, padding)
    image, *normals = map(atlas.image_of, layers)
    data = aseprite.describe(rows, atlas, fit)
    if palette is not None:
        data["meta"]["palette"] = hex_codes(palette)
    return image, normals[0] if normals else None, data
