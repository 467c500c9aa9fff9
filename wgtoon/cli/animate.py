"""`wgtoon animate`."""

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


def animate(
    *models: Path,
    output: Output,
    clip: str | None = None,
    turntable: bool = False,
    fps: float = 30,
    seconds: float | None = None,
    once: bool = False,
    step: int = 1,
    size: str = "720x720",
    layer: Literal["color", "lines", "normals"] = "color",
    layers: str | None = None,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    acting: ActingOptions | None = None,
    camera: CameraOptions | None = None,
    framing: FrameOptions | None = None,
    image: ImageOptions | None = None,
    batch: BatchOptions | None = None,
) -> None:
    """Draw a clip, a turntable or both, as a film that loops.

    Args:
        models: glTF, VRM, FBX, OBJ, STL or other model files. Without any, the demo scene.
        output: An MP4, MOV (ProRes 4444), WebM, GIF or WebP file; a folder for numbered PNGs; or
            NAME.exr for numbered EXRs. For several models, a folder of GIFs, or as --format says.
        clip: The animation to play: the model's own, or a VRMA, FBX, BVH or glTF file, with #Name
            to pick one of several. Without one, the film is a turntable.
        turntable: Turns the model once round while the clip plays.
        fps: Frames per second.
        seconds: The film's length. By default one play of the clip, or about 4 for a turntable.
        once: Ends on the clip's last pose, for a clip that does not loop.
        step: Holds each pose for this many frames: 2 is on twos. The camera moves on ones.
        size: WIDTHxHEIGHT in pixels.
        layer: What is drawn.
        layers: Any of depth,normals,ids,lines,flat,shade,shadow,mattes, or all: numbered frames
            in the film's folder or in NAME.layers, or layers in each EXR.
    """
    run_job(
        wt.animate,
        models,
        output,
        (look or LookOptions()).choose(),
        scene,
        batch,
        default_format="gif",
        writes_folders=True,
        clip=clip,
        turntable=turntable,
        fps=fps,
        seconds=seconds,
        once=once,
        step=step,
        size=parse_size(size),
        layer=layer,
        layers=parse_layers(layers),
        **(camera or CameraOptions()).build(),
        **(acting or ActingOptions()).build(),
        **(framing or FrameOptions()).build(),
        **(image or ImageOptions()).build(),
    )
