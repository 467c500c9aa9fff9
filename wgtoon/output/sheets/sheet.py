"""Draws a character from several sides into one image."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wgsl.params.color import ColorLike
from wgsl.params.values import as_count, as_number, as_positive
from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import PathLike, read_file, write_together
from wgsl.support.outputs import Inputs, check_output_paths
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Image
from wgtoon.core.images import as_image_path, as_size, encode_image
from wgtoon.core.progress import Progress, reporting
from wgtoon.looks.look import Look, LookLike, as_look
from wgtoon.output.films.timing import loop_times
from wgtoon.output.inputs import inputs_of
from wgtoon.output.sheets import aseprite
from wgtoon.output.sheets.fitting import fit_cells
from wgtoon.output.sheets.motion import ground_pivot, points_of, root_travel
from wgtoon.renderer.renderer import Renderer, Shot
from wgtoon.scene.camera import orbit_axes
from wgtoon.scene.ground import shadow_of
from wgtoon.scene.node import check_clip
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene
from wgtoon.scene.turntable import Turntable

DEFAULT_PRESET = "sprite"
# A square on the ground is then twice as wide as high, like the tiles of isometric games.
ISOMETRIC_PITCH = 30.0


@dataclass(frozen=True, eq=False)
class Sheet:
    image: Image
    normals: Image | None
    data: dict[str, Any]
    """Aseprite's JSON: frames, durations, a tag per row, and the pivot as a slice."""
    inputs: Inputs = field(default_factory=dict, repr=False)
    """The files that it was drawn from, which `save` never replaces."""

    def save(self, output: PathLike) -> None:
        """Writes `NAME.png`, `NAME.json` and, if there is one, `NAME.normals.png`."""
        path = _checked_path(output, self.normals is not None, self.inputs)
        normal_map, earlier = path.with_suffix(".normals.png"), _earlier_meta(path)
        meta = self.data["meta"] | {"image": path.name}
        files = {}
        if self.normals is not None:
            meta["normalMap"], files[normal_map] = (
                normal_map.name,
                encode_image(self.normals, ".png"),
            )
        files[path.with_suffix(".json")] = json.dumps(self.data | {"meta": meta}, indent=1).encode()
        write_together(files | {path: encode_image(self.image, path.suffix)})
        if self.normals is None and earlier.get("normalMap") == normal_map.name:
            # The earlier sheet's normal map would no longer match. It stays if it is protected.
            with suppress(WgtoonError, OSError):
                check_output_paths([normal_map], self.inputs)
                normal_map.unlink()


class _Column(NamedTuple):
    clip: str | None
    time: float
    travelled: Floats


def sheet(
    scene: Scene,
    output: PathLike | None = None,
    look: LookLike = None,
    *,
    clip: str | Sequence[str] | None = None,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    directions: int = 8,
    frames: int | None = None,
    cell: int | tuple[int, int] = 128,
    yaw: float = 0.0,
    pitch: float = ISOMETRIC_PITCH,
    pixels_per_unit: float | None = None,
    in_place: bool = False,
    once: bool = False,
    pixel_art: bool = False,
    normals: bool = False,
    antialias: bool = True,
    background: ColorLike | None = None,
    backend: str | None = None,
    progress: Progress | None = None,
) -> Sheet:
    """A row per clip and direction, a column per frame. It is also saved if `output` is given.

    Args:
        look: By default the `sprite` preset: `anime` with a line that suits small cells;
            or a VRM's own materials.
        clip: One name or several. Without any, the model stands still.
        frames: Per row: 8 by default, or 1 for a model that stands still.
        yaw: The first row's heading. 0 faces the viewer; rows go on clockwise: S, SW, W, ...
        pixels_per_unit: A fixed scale, so that several characters match. Else cells are filled.
        in_place: Removes root motion over the ground.
        once: Ends each row on its clip's last pose, for clips that do not loop.
        pixel_art: Hard pixels, and lines a whole number of pixels wide.
        normals: Also draws a matching normal map: x right, y up, z towards the viewer.
    """
    scene = as_scene(scene)
    own_looks = {part.paint.look for each in scene.layout().placed for part in each.mesh.parts} - {
        None
    }
    chosen = (
        None if look is None and own_looks else as_look(DEFAULT_PRESET if look is None else look)
    )
    inputs, chosen = inputs_of(scene, chosen), fitted_to(scene, chosen)
    path = None if output is None else _checked_path(output, bool(normals), inputs)
    clips = _as_clips(clip, scene)
    moving = any(scene.playing_seconds(each) for each in clips)
    columns = (8 if moving else 1) if frames is None else as_count(frames, "frames", 1)
    count = as_count(directions, "directions", 1, 360)
    headings = [as_number(yaw, "yaw") + 360 * index / count for index in range(count)]
    width, height = size = as_size((cell, cell) if np.ndim(cell) == 0 else cell)
    limits.enforce(columns * width, limits.IMAGE_SIDE, "pixels across the sheet")
    limits.enforce(len(clips) * count * height, limits.IMAGE_SIDE, "pixels down the sheet")
    if not scene.layout().placed:
        raise InvalidValueError("The scene has nothing visible to draw.")

    table = Turntable(scene, ground_pivot(scene))
    if pixel_art:
        chosen = chosen and _with_whole_pixel_lines(chosen, height)
        for node in table.scene.nodes:
            node.look = node.look and _with_whole_pixel_lines(node.look, height)
    poses = [_columns(scene, each, columns, once, in_place) for each in clips]
    looks = {placed.look for placed in table.scene.layout().placed} | (
        {chosen} if chosen else own_looks
    )
    fit = fit_cells(
        (
            points_of(scene.pose(name, time, expression)) - moved
            for row in poses
            for name, time, moved in row
        ),
        table.center,
        [-heading for heading in headings],
        orbit_axes(0, as_number(pitch, "pitch", -90, 90)),
        size,
        [outline for each in filter(None, looks) for outline in each.outlines],
        None if pixels_per_unit is None else as_positive(pixels_per_unit, "pixels_per_unit"),
        shadow_of(scene, chosen),
    )

    def shots() -> Iterator[Shot]:
        for row in poses:
            for heading in headings:
                for name, time, travelled in row:
                    table.turn(-heading, travelled)
                    yield Shot(fit.camera, name, time, expression, gaze)

    def cells() -> Iterator[Image]:
        smooth = antialias and not pixel_art
        for layer, behind in [("color", background), ("normals", None)][: len(images)]:
            with Renderer(
                size, antialias=smooth, background=behind, backend=backend, layer=layer
            ) as renderer:
                yield from renderer.frames(table.scene, chosen, shots())

    grid = (1 + bool(normals), len(clips) * count, columns)
    images = np.empty((grid[0], grid[1] * height, columns * width, 4), np.uint8)
    slots = images.reshape(*grid[:2], height, columns, width, 4).swapaxes(2, 3)
    for place, image in zip(
        np.ndindex(grid), reporting(cells(), int(np.prod(grid)), progress), strict=True
    ):
        slots[place] = image

    rows = [
        aseprite.Row(name or "still", heading, scene.playing_seconds(name) / max(columns - once, 1))
        for name in clips
        for heading in headings
    ]
    made = Sheet(
        images[0],
        images[1] if normals else None,
        aseprite.describe(rows, columns, size, fit),
        inputs,
    )
    if path:
        made.save(path)
    return made


def _checked_path(output: PathLike, has_normals: bool, inputs: Inputs) -> Path:
    """Checks all of a sheet's files. The user did not name the JSON, so it must be one of ours."""
    path = as_image_path(output)
    suffixes = [path.suffix, ".json", *([".normals.png"] if has_normals else [])]
    check_output_paths(map(path.with_suffix, suffixes), inputs)
    if (beside := path.with_suffix(".json")).exists() and not _earlier_meta(path):
        raise InvalidValueError(f"{beside} was not written by wgtoon. Choose another name.")
    return path


def _earlier_meta(path: Path) -> dict[str, Any]:
    """Empty unless the JSON beside `path` is one of ours."""
    with suppress(KeyError, OSError, TypeError, ValueError):
        meta = json.loads(read_file(path.with_suffix(".json"), limits.FILE_BYTES))["meta"]
        return dict(meta) if meta["app"] == aseprite.APP else {}
    return {}


def _as_clips(clip: object, scene: Scene) -> list[str | None]:
    names = (
        clip
        if isinstance(clip, Iterable) and not isinstance(clip, str)
        else []
        if clip is None
        else [clip]
    )
    return [*dict.fromkeys(check_clip(name, scene.clips) for name in names)] or [None]


def _columns(
    scene: Scene, clip: str | None, count: int, once: bool, in_place: bool
) -> list[_Column]:
    times = loop_times(scene.playing_seconds(clip), count, once)
    travel = root_travel(scene, clip, times) if in_place else np.zeros((count, 3))
    return [_Column(clip, time, moved) for time, moved in zip(times, travel, strict=True)]


def _with_whole_pixel_lines(look: Look, height: int) -> Look:
    outline = look.outline
    if outline and outline.width and outline.units == "pixels":
        width = max(round(outline.scaled_width(height)), 1)
        shares = {
            name: round(getattr(outline, name) * width) / width
            for name in ("crease_width", "inner_width", "contact_width", "cutout_width")
        }
        outline = outline.replace(width=width, reference_height=0, taper=0, swell=0, **shares)
    return look.replace(
        outline=outline,
        overrides={
            glob: _with_whole_pixel_lines(each, height) for glob, each in look.overrides.items()
        },
    )
