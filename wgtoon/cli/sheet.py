"""`wgtoon sheet`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wgtoon as wt
from wgtoon.cli.acting import ActingOptions
from wgtoon.cli.jobs import BatchOptions, Output, run_job
from wgtoon.cli.options import CameraOptions, ImageOptions, LookOptions, SceneOptions, parse_size


def sheet(
    *models: Path,
    output: Output,
    clip: list[str] | None = None,
    directions: int = 8,
    frames: int | None = None,
    cell: Annotated[str, Parameter(name=["--cell", "--size"])] = "128",
    pixels_per_unit: float | None = None,
    in_place: bool = False,
    once: bool = False,
    pixel_art: bool = False,
    normals: bool = False,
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
        frames: Columns: 8 by default, or 1 without a clip.
        cell: A cell's side in pixels, or WIDTHxHEIGHT.
        pixels_per_unit: A fixed scale, so that several characters match.
        in_place: Removes root motion.
        once: Ends each row on its clip's last pose, for clips that do not loop.
        pixel_art: Hard pixels, and lines a whole number of pixels wide.
        normals: Also writes a matching normal map, NAME.normals.png.
    """
    from wgtoon.output.sheets.sheet import DEFAULT_PRESET

    angles = (camera or CameraOptions()).build()
    angles.pop("orthographic")  # A sheet always is.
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
        frames=frames,
        cell=parse_size(cell, "--cell"),
        pixels_per_unit=pixels_per_unit,
        in_place=in_place,
        once=once,
        pixel_art=pixel_art,
        normals=normals,
        **angles,
        **(acting or ActingOptions()).build(),
        **(image or ImageOptions()).build(),
    )
