"""The layers of one frame."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path, write_together
from wgsl.support.outputs import Inputs, check_output_paths
from wgtoon.core.arrays import Image
from wgtoon.core.images import DEFAULT_SIZE, encode_image
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.inputs import inputs_of
from wgtoon.output.layers.drawing import GEOMETRY_LAYERS, LAYER_NAMES, Moment, Take, as_layer_names
from wgtoon.output.layers.encoding import (
    KEYED,
    color_key,
    depth_tiff,
    image_of,
    names_in,
    suffix_of,
)
from wgtoon.renderer.snapshot import Shot, camera_of
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene


@dataclass(frozen=True, eq=False)
class Layers:
    """The first three are sampled at pixel centres, and leave out outlines.

    The last four are None unless they were asked for.
    """

    depth: NDArray[np.float32]
    """World units along the view's axis; infinite where there is nothing."""
    normals: NDArray[np.float32]
    """In view space (x right, y up, z towards the viewer), after normal maps; else zero."""
    ids: NDArray[np.uint32]
    """One more than the node's index in `scene.nodes`; 0 where there is nothing."""
    lines: Image
    names: dict[int, str]
    """The name of the node behind each ID."""
    inputs: Inputs = field(default_factory=dict, repr=False)
    """The files that they were drawn from, which `save` never replaces."""
    flat: Image | None = None
    """The painted colours, with no light."""
    shade: Image | None = None
    """What multiplies `flat` on the sides that face away from the light."""
    shadow: Image | None = None
    """What multiplies those two in cast shadows; and the shadow on the ground."""
    mattes: Image | None = None
    """The IDs' colours, with smooth edges, and with each node's ink."""

    def files(
        self, output: PathLike, names: Iterable[str] | None = None, dpi: float | None = None
    ) -> dict[Path, bytes]:
        frame = {name: each for name in LAYER_NAMES if (each := getattr(self, name)) is not None}
        listed, contents = list(frame) if names is None else as_layer_names(names), []
        for name in listed:
            if name not in frame:
                raise InvalidValueError(
                    f'"{name}" was not drawn. Name it in render_layers\' layers.'
                )
            is_depth = name == "depth"
            contents += [
                depth_tiff(frame) if is_depth else encode_image(image_of(name, frame), ".png", dpi)
            ]
            contents += [color_key(self.names)] * (name in KEYED)
        return dict(zip(layer_paths(as_path(output), listed), contents, strict=True))

    def save(self, output: PathLike, names: Iterable[str] | None = None) -> None:
        """For `out.png`: `out.depth.tiff`, `out.normals.png`, `out.ids.png` with `out.ids.json`
        (colour to name), `out.lines.png`, and so on."""
        files = self.files(output, names)
        check_output_paths(files, self.inputs)
        write_together(files)


def render_layers(
    scene: Scene,
    look: LookLike = None,
    camera: Camera | str | None = None,
    *,
    size: tuple[int, int] = DEFAULT_SIZE,
    clip: str | None = None,
    time: float = 0.0,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    layers: Iterable[str] = (),
    antialias: bool = True,
    backend: str | None = None,
) -> Layers:
    """The layers that line up with `render` for the same arguments.

    `layers` adds any of "flat", "shade", "shadow" and "mattes", or "all".
    """
    scene, look = as_scene(scene), as_optional_look(look)
    inputs, look = inputs_of(scene, look), fitted_to(scene, look)
    camera = camera_of(scene, look, Shot(camera, clip, time, expression))
    moments = [Moment(Shot(camera, clip, time, expression, gaze))]
    names = list(dict.fromkeys([*GEOMETRY_LAYERS, "lines", *as_layer_names(layers)]))
    [frame] = Take(scene, look, lambda: moments, size, antialias, backend).frames(names)
    labels = names_in(scene)
    if "mattes" not in frame:
        labels = {at: labels[at] for at in np.unique(frame["ids"]).tolist() if at}
    return Layers(names=labels, inputs=inputs, **frame)


def layer_paths(picture: Path, names: Iterable[str]) -> list[Path]:
    return [
        picture.with_suffix(f".{name}{suffix}")
        for name in names
        for suffix in (suffix_of(name), *[".json"] * (name in KEYED))
    ]
