"""`wgtoon flatten`."""

from pathlib import Path

import wgtoon as wt
from wgsl.support.outputs import protecting
from wgtoon.cli.jobs import Output
from wgtoon.cli.options import LookOptions, Root


def flatten(
    model: Path, /, *, output: Output, look: LookOptions | None = None, root: Root = None
) -> None:
    """Copy a model with its photographed textures flattened, for Bevy or Godot to load.

    Args:
        model: A glTF or GLB file.
        output: A GLB file.
    """
    choice = (look or LookOptions()).choose()
    with protecting(choice.inputs):
        wt.flatten_model(model, output, choice.for_scene(None), root=root)
