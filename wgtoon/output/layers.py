"""Extra outputs for compositing: depth, normals, object IDs and the lines alone."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError, suggest
from wgsl.support.files import PathLike, as_path, write_together
from wgsl.support.outputs import Inputs, check_output_paths
from wgtoon.core.arrays import Image
from wgtoon.core.images import DEFAULT_SIZE, encode_image
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.geometry import Geometry
from wgtoon.output.inputs import inputs_of
from wgtoon.renderer.renderer import Renderer
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene

_SUFFIXES = {
    "depth": (".depth.tiff",),
    "normals": (".normals.png",),
    "ids": (".ids.png", ".ids.json"),
    "lines": (".lines.png",),
}
LAYER_NAMES = tuple(_SUFFIXES)
# The stride is odd so that no two IDs share a colour, and large so that neighbours look unlike.
_COLOR_STRIDE = 0x9E3779


@dataclass(frozen=True, eq=False)
class Layers:
    """Every layer except `lines` is sampled at pixel centres, and leaves out outlines."""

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

    def files(
        self, output: PathLike, names: Iterable[str] = LAYER_NAMES, dpi: float | None = None
    ) -> dict[Path, bytes]:
        listed = as_layer_names(names)
        contents = (data for name in listed for data in self._encoded(name, dpi))
        return dict(zip(layer_paths(as_path(output), listed), contents, strict=True))

    def save(self, output: PathLike, names: Iterable[str] = LAYER_NAMES) -> None:
        """For `out.png`: `out.depth.tiff`, `out.normals.png`, `out.ids.png` with `out.ids.json`
        (colour to name), and `out.lines.png`."""
        files = self.files(output, names)
        check_output_paths(files, self.inputs)
        write_together(files)

    def _encoded(self, name: str, dpi: float | None) -> list[bytes]:
        """The content of each of a layer's files."""
        import PIL.Image

        if name == "depth":
            PIL.Image.fromarray(self.depth).save(tiff := io.BytesIO(), "TIFF")
            return [tiff.getvalue()]
        if name == "lines":
            return [encode_image(self.lines, ".png", dpi)]

        def png(rgb: NDArray[Any]) -> bytes:
            seen = np.where(self.ids > 0, 255, 0)
            return encode_image(np.dstack([rgb, seen]).astype(np.uint8), ".png", dpi)

        if name == "normals":
            return [png(np.rint(127.5 * (self.normals + 1)))]
        colors = (self.ids * _COLOR_STRIDE)[..., None] >> np.array([16, 8, 0])
        key = {f"#{at * _COLOR_STRIDE % 2**24:06x}": each for at, each in self.names.items()}
        return [png(colors), json.dumps(key, indent=1).encode()]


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
    antialias: bool = True,
    backend: str | None = None,
) -> Layers:
    """The layers that line up with `render` for the same arguments."""
    scene, look = as_scene(scene), as_optional_look(look)
    inputs, look = inputs_of(scene, look), fitted_to(scene, look)
    camera = camera or Camera.fit(scene, clip=clip, look=look, expression=expression)

    def draw(layer: str, smooth: bool) -> Image:
        with Renderer(size, antialias=smooth, backend=backend, layer=layer) as renderer:
            return renderer.render(
                scene, look, camera, clip, time, expression=expression, gaze=gaze
            )

    geometry = Geometry(draw("raw_geometry", False))
    ids, nodes = geometry.nodes, scene.nodes
    names = {at: nodes[at - 1].label for at in np.unique(ids[ids > 0]).tolist()}
    return Layers(
        geometry.depth,
        geometry.normals,
        ids,
        draw("lines", antialias),
        names,
        inputs,
    )


def layer_paths(picture: Path, names: Iterable[str]) -> list[Path]:
    return [picture.with_suffix(suffix) for name in names for suffix in _SUFFIXES[name]]


def as_layer_names(names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in LAYER_NAMES:
            raise InvalidValueError(
                f'There is no layer called "{name}". {suggest(name, LAYER_NAMES)}'
            )
    return listed
