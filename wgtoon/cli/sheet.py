"""`wgtoon sheet`."""

import re
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import as_path
from wgtoon.cli.acting import ActingOptions
from wgtoon.cli.jobs import BatchOptions, Output, run_job
from wgtoon.cli.options import (
    CameraOptions,
    ImageOptions,
    LookOptions,
    SceneOptions,
    parse_recolor,
    parse_size,
)

_COUNT = re.compile(r"\s*[-+]?\d{1,12}\s*")


def sheet(
    *models: Path,
    output: Output,
    clip: list[str] | None = None,
    directions: int = 8,
    frames: list[str] | None = None,
    fps: float | None = None,
    cell: Annotated[str, Parameter(name=["--cell", "--size"])] = "128",
    pixels_per_unit: float | None = None,
    in_place: bool = False,
    once: bool = False,
    play_once: list[str] | None = None,
    pixel_art: bool = False,
    palette: str | None = None,
    team: list[str] | None = None,
    pack: bool = False,
    padding: int = 1,
    normals: bool = False,
    shadow_sheet: bool = False,
    engine: list[str] | None = None,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    acting: ActingOptions | None = None,
    camera: CameraOptions | None = None,
    image: ImageOptions | None = None,
    batch: BatchOptions | None = None,
) -> None:
    """Draw an isometric sprite sheet, a row per direction, with Aseprite JSON beside it.

    Args:
        models: glTF, VRM, FBX, OBJ, STL or other model files. Without any, the demo scene.
        output: An image file; for several models, a folder.
        clip: An animation to draw: the model's own, or a VRMA, FBX, BVH or glTF file's. Repeatable.
        directions: Rows per clip. The first faces the viewer; they go on S, SW, W, ...
        frames: Columns: 8 by default, or 1 without a clip. CLIP=N sets one clip's. Repeatable.
        fps: Gives each clip the frames that it needs at this rate, in place of a count.
        cell: A cell's side in pixels, or WIDTHxHEIGHT.
        pixels_per_unit: A fixed scale, so that several characters match.
        in_place: Removes root motion.
        once: Ends each row on its clip's last pose, for clips that do not loop.
        play_once: The same for one clip. Repeatable.
        pixel_art: Few colours, clean lines of whole pixels, and motion snapped to pixels.
        palette: A count of colours, or a .gpl, .hex or image file. It holds for a whole batch.
        team: Draws the rows for a team: NAME as it is, or NAME:FROM=TO recoloured. Repeatable.
        pack: Trims the frames, merges equal ones, and packs them tightly.
        padding: Clear pixels between packed frames.
        normals: Also writes a matching normal map, NAME.normals.png.
        shadow_sheet: Writes the whole ground shadow apart, as NAME.shadow.png.
        engine: godot or bevy: also writes the files that play the sheet there. Repeatable.
    """
    from wgtoon.output.sheets.files import as_engines
    from wgtoon.output.sheets.sheet import DEFAULT_PRESET

    angles = (camera or CameraOptions()).build()
    angles.pop("orthographic")  # A sheet always is.
    if angles.keys() & {"zoom", "target"}:
        raise InvalidValueError("A sheet takes --pixels-per-unit, and not --zoom or --target.")
    run_job(
        wt.sheet,
        models,
        output,
        (look or LookOptions()).choose(DEFAULT_PRESET),
        scene,
        batch,
        default_format="png",
        clip=clip,
        directions=directions,
        frames=_parse_frames(frames or []),
        fps=fps,
        cell=parse_size(cell, "--cell"),
        pixels_per_unit=pixels_per_unit,
        in_place=in_place,
        once=once or play_once or False,
        pixel_art=pixel_art,
        palette=_parse_palette(palette),
        teams=_parse_teams(team or []),
        pack=pack,
        padding=padding,
        normals=normals,
        shadow_sheet=shadow_sheet,
        engine=as_engines(",".join(engine).split(",") if engine else None),
        **angles,
        **(acting or ActingOptions()).build(),
        **(image or ImageOptions()).build(),
    )


def _parse_frames(texts: list[str]) -> dict[str | None, int]:
    counts = {}
    for text in texts:
        clip, _, count = text.rpartition("=")
        if not _COUNT.fullmatch(count):
            raise InvalidValueError(f'--frames takes a count, or CLIP=COUNT, not "{text}".')
        counts[clip.strip() or None] = int(count)
    return counts


def _parse_teams(texts: list[str]) -> "dict[str, wt.Recolor]":
    pairs: dict[str, list[str]] = {}
    for name, colon, pair in (each.partition(":") for each in texts):
        if "=" in name:
            raise InvalidValueError(f'Write --team NAME:FROM=TO, not "{name}".')
        pairs.setdefault(name.strip(), []).extend([pair] * bool(colon))
    return {name: parse_recolor(each, "--team NAME:FROM=TO") for name, each in pairs.items()}


def _parse_palette(text: str | None) -> int | Path | None:
    """A file is read here too, so that a bad one stops a batch before it starts."""
    from wgtoon.output.sheets.palette_files import as_palette

    if text is None:
        return None
    palette = int(text) if _COUNT.fullmatch(text) else as_path(text).absolute()
    as_palette(palette)
    return palette
