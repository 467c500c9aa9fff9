"""One frame, straight to a file."""

from collections.abc import Iterable
from typing import Any

from wgsl.params.values import VectorLike
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, replacing, write_together
from wgsl.support.outputs import check_output_paths
from wgtoon.core.backdrops import BackgroundLike, as_background, background_inputs
from wgtoon.core.images import DEFAULT_SIZE, as_dpi, as_image_path, encode_image
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.cameras import Framing
from wgtoon.output.inputs import inputs_of
from wgtoon.output.layers.drawing import Moment, Take, as_layer_names
from wgtoon.output.layers.exr import ExrWriter
from wgtoon.output.layers.layers import layer_paths, render_layers
from wgtoon.renderer.renderer import recent_renderer
from wgtoon.renderer.snapshot import Shot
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
    zoom: float = 1.0,
    target: VectorLike | None = None,
    layer: str = "color",
    layers: Iterable[str] = (),
    hidden_lines: bool = False,
    dpi: float | None = None,
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
) -> None:
    """Saves one picture. In an SVG, the lines are paths over an embedded picture of the colours.

    Args:
        layer: What is drawn: "color", "lines" for the ink alone, or "normals".
        layers: Any of "depth", "normals", "ids", "lines", "flat", "shade", "shadow" and "mattes",
            or "all": as files beside the picture, or inside it if it is an EXR file.
        zoom: Moves the camera this many times as near. One that is given zooms its lens instead.
        target: The point in the middle of the picture.
        hidden_lines: In an SVG, adds dashes for the edges that are hidden.
        dpi: Pixels to an inch on paper. It is written into the file, and changes no pixel.
    """
    path, names = as_image_path(output, ".svg", ".exr"), as_layer_names(layers)
    is_vector, dpi, look = path.suffix.lower() == ".svg", as_dpi(dpi, path), as_optional_look(look)
    if hidden_lines and not is_vector:
        raise InvalidValueError(f"Hidden lines are drawn only in an SVG, and not in {path}.")
    if layer not in ("color", "lines", "normals")[: 2 if is_vector else 3]:
        raise InvalidValueError(
            f'{path} cannot hold a layer called {layer!r}. Use "color" or "lines".'
        )
    is_exr, behind = path.suffix.lower() == ".exr", as_background(background)
    inputs = inputs_of(as_scene(scene), look) | background_inputs(behind)
    check_output_paths([path, *layer_paths(path, [] if is_exr else names)], inputs)
    look = fitted_to(scene, look)
    framing = Framing(camera, yaw, pitch, orthographic, frame, zoom, target)
    camera = framing.still(scene, look, clip, time, expression)
    shot = Shot(camera, clip, time, expression, gaze)
    if is_exr:
        take = Take(
            scene, look, lambda: [Moment(shot)], size, antialias, backend, None, layer, behind
        )
        writer = ExrWriter(scene, names)
        [drawn] = take.frames(writer.needed)
        with replacing(path) as scratch:
            writer.write(drawn, scratch)
        return
    files = {}
    if names or is_vector:
        extras = render_layers(
            scene,
            look,
            camera,
            size=size,
            clip=clip,
            time=time,
            expression=expression,
            gaze=gaze,
            layers=names,
            antialias=antialias,
            backend=backend,
        )
        files = extras.files(path, names, dpi)
    settings: dict[str, Any] = {
        "antialias": antialias,
        "background": behind,
        "backend": backend,
    }
    if is_vector:
        from wgtoon.output.vectors.frame import svg_of

        data = svg_of(
            scene, look, shot, extras, layer=layer, hidden_lines=hidden_lines, dpi=dpi, **settings
        )
    else:
        [image] = recent_renderer(size, layer=layer, **settings).frames(scene, look, [shot])
        data = encode_image(image, path.suffix, dpi)
    write_together(files | {path: data})
