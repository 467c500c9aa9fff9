"""`wgtoon render`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wgtoon as wt
from wgtoon.cli.options import CameraOptions, ImageOptions, LookOptions, SceneOptions, parse_size


def render(
    model: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    size: str = "1024x1024",
    clip: str | None = None,
    time: float = 0.0,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    camera: CameraOptions | None = None,
    image: ImageOptions | None = None,
) -> None:
    """Draw one frame.

    Args:
        model: A glTF, GLB, VRM, OBJ, STL or PLY file. Without one, the demo scene.
        output: A PNG, WebP, JPEG, TIFF or TGA file.
        size: WIDTHxHEIGHT in pixels.
        clip: The animation to pose the model with.
        time: Seconds into that animation.
    """
    from wgtoon.images import as_image_path

    path, pixels = as_image_path(output), parse_size(size)
    built_look, built_scene = (
        (look or LookOptions()).build(),
        (scene or SceneOptions()).build(model),
    )
    view = (camera or CameraOptions()).build(built_scene, clip)
    renderer = wt.Renderer(pixels, **(image or ImageOptions()).build())
    wt.save(renderer.render(built_scene, built_look, view, clip, time), path)
