"""`wgtoon render`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Literal

import wgtoon as wt
from wgtoon.cli.acting import ActingOptions, FrameOptions
from wgtoon.cli.jobs import BatchOptions, Output, run_job
from wgtoon.cli.options import (
    CameraOptions,
    ImageOptions,
    LookOptions,
    SceneOptions,
    parse_layers,
    parse_size,
)


def render(
    *models: Path,
    output: Output,
    size: str = "1024x1024",
    clip: str | None = None,
    time: float = 0.0,
    layer: Literal["color", "lines", "normals"] = "color",
    layers: str | None = None,
    hidden_lines: bool = False,
    dpi: float | None = None,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    acting: ActingOptions | None = None,
    camera: CameraOptions | None = None,
    framing: FrameOptions | None = None,
    image: ImageOptions | None = None,
    batch: BatchOptions | None = None,
) -> None:
    """Draw one frame.

    Args:
        models: glTF, VRM, FBX, OBJ, STL or other model files. Without any, the demo scene.
        output: A PNG, WebP, JPEG, TIFF, TGA, SVG or EXR file; for several models, a folder.
        size: WIDTHxHEIGHT in pixels.
        clip: The animation to pose the model with: its own, or a VRMA, FBX, BVH or glTF file's.
        time: Seconds into that animation.
        layer: What is drawn.
        layers: Any of depth,normals,ids,lines,flat,shade,shadow,mattes, or all: extra files beside
            the picture, or layers in an EXR.
        hidden_lines: In an SVG, adds dashes for the edges that are hidden.
        dpi: Pixels to an inch on paper, to be written into the file.
    """
    with nullcontext() if len(models) > 1 else _keeping_garbage():
        run_job(
            wt.still,
            models,
            output,
            (look or LookOptions()).choose(),
            scene,
            batch,
            default_format="png",
            shows_frames=False,
            size=parse_size(size),
            clip=clip,
            time=time,
            layer=layer,
            hidden_lines=hidden_lines,
            dpi=dpi,
            layers=parse_layers(layers),
            **(camera or CameraOptions()).build(),
            **(acting or ActingOptions()).build(),
            **(framing or FrameOptions()).build(),
            **(image or ImageOptions()).build(),
        )


@contextmanager
def _keeping_garbage() -> Iterator[None]:
    """One picture leaves little, and searching for it takes a twentieth of the command's time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
