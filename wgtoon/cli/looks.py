"""`wgtoon looks`."""

import json
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.outputs import check_output_paths
from wgtoon.cli.acting import ActingOptions, FrameOptions
from wgtoon.cli.info import print_table
from wgtoon.cli.options import CameraOptions, ImageOptions, LookOptions, SceneOptions, parse_size


def looks(
    model: Path | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    size: str = "512x512",
    clip: str | None = None,
    time: float = 0.0,
    schema: bool = False,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    acting: ActingOptions | None = None,
    camera: CameraOptions | None = None,
    framing: FrameOptions | None = None,
    image: ImageOptions | None = None,
) -> None:
    """List the presets, or draw a model in all of them, beside any look of your own.

    Args:
        model: A glTF, VRM, FBX, OBJ, STL or other model file. Without one, the demo scene.
        output: The gallery's image file. Without it, the presets are listed.
        size: WIDTHxHEIGHT of each picture.
        clip: The animation to pose the model with.
        time: Seconds into that animation.
        schema: Prints the JSON Schema of look files instead.
    """
    from wgtoon.core.backdrops import background_inputs
    from wgtoon.core.images import as_image_path
    from wgtoon.looks.file import preset_names, preset_summary
    from wgtoon.looks.schema import look_schema
    from wgtoon.output.inputs import inputs_of

    if schema:
        print(json.dumps(look_schema(), indent=1))
        return
    if output is None:
        rows = [
            (name, wt.Look.load(name).material.model, preset_summary(name))
            for name in preset_names()
        ]
        print_table(("Preset", "Model", "Style"), rows)
        return
    path, options = (
        as_image_path(output),
        (camera or CameraOptions()).build() | (image or ImageOptions()).build(),
    )
    options |= (acting or ActingOptions()).build() | (framing or FrameOptions()).build()
    choice = (look or LookOptions()).choose()
    scene = scene or SceneOptions()
    built = scene.build(model)
    clip = None if clip is None else scene.clip_in(built, clip)
    own = choice.for_scene(built)
    check_output_paths(
        [path], choice.inputs | inputs_of(built, own) | background_inputs(options["background"])
    )
    labelled: dict[str, wt.Look | str] = {name: name for name in preset_names()}
    if own:
        labelled = {"yours": own, **labelled}
    wt.save(
        wt.gallery(built, labelled, size=parse_size(size), clip=clip, time=time, **options), path
    )
