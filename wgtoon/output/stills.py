"""One frame, straight to a file."""

from collections.abc import Iterable

from wgsl.params.color import ColorLike
from wgsl.support.files import PathLike, write_together
from wgsl.support.outputs import check_output_paths
from wgtoon.core.images import DEFAULT_SIZE, as_image_path, encode_image
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.cameras import Framing
from wgtoon.output.inputs import inputs_of
from wgtoon.output.layers import as_layer_names, layer_paths, render_layers
from wgtoon.renderer.renderer import render
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene


def still(
    scene: Scene,
    output: PathLike,
    look: LookLike = None,
    *,
    size: tuple[int, int] = DEFAULT_SIZE,
    clip: str | None = None,
    time: float = 0.0,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    camera: Camera | str | None = None,
    frame: str | None = None,
    yaw: float | None = None,
    pitch: float | None = None,
    orthographic: bool = False,
    layers: Iterable[str] = (),
    antialias: bool = True,
    background: ColorLike | None = None,
    backend: str | None = None,
) -> None:
    """Saves one picture, with any of "depth", "normals", "ids" and "lines" beside it."""
    path, names, look = as_image_path(output), as_layer_names(layers or ()), as_optional_look(look)
    check_output_paths([path, *layer_paths(path, names)], inputs_of(as_scene(scene), look))
    look = fitted_to(scene, look)
    camera = Framing(camera, yaw, pitch, orthographic, frame).still(
        scene, look, clip, time, expression
    )
    files = {}
    if names:
        extras = render_layers(
            scene,
            look,
            camera,
            size=size,
            clip=clip,
            time=time,
            expression=expression,
            gaze=gaze,
            antialias=antialias,
            backend=backend,
        )
        files = extras.files(path, names)
    image = render(
        scene,
        look,
        camera,
        size=size,
        clip=clip,
        time=time,
        expression=expression,
        gaze=gaze,
        antialias=antialias,
        background=background,
        backend=backend,
    )
    write_together(files | {path: encode_image(image, path.suffix)})
