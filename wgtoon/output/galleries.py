"""One scene in many looks, side by side."""

import math
from collections.abc import Mapping

import numpy as np

from wgsl.params.color import Color
from wgsl.params.values import VectorLike
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import BackgroundLike, as_background, color_bytes
from wgtoon.core.images import as_size
from wgtoon.core.progress import Progress, reporting
from wgtoon.looks.file import preset_names
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.cameras import Framing
from wgtoon.renderer.renderer import Renderer
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene

_PAPER = Color("#f4f1ea")


def gallery(
    scene: Scene,
    looks: Mapping[str, LookLike] | None = None,
    *,
    size: tuple[int, int] = (512, 512),
    columns: int | None = None,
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
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
    progress: Progress | None = None,
) -> Image:
    """A grid of pictures of `size`, each over its label. By default, of every preset."""
    import PIL.Image
    from PIL import ImageDraw, ImageFont

    labelled = {name: name for name in preset_names()} if looks is None else looks
    if not labelled:
        raise InvalidValueError("A gallery needs at least one look.")
    scene, (width, height) = as_scene(scene), as_size(size)
    across = columns or math.ceil(math.sqrt(len(labelled)))
    strip = max(height // 11, 14)
    whole = as_size((across * width, math.ceil(len(labelled) / across) * (height + strip)))
    behind = as_background(background) or _PAPER
    paper = behind if isinstance(behind, Color) else _PAPER
    page = PIL.Image.new("RGBA", whole, tuple(color_bytes(paper).tolist()))
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(0.55 * strip)
    ink = "#2a2438" if max(paper.rgba[:3]) > 0.2 or not paper.rgba[3] else "#f4f1ea"

    framing = Framing(camera, yaw, pitch, orthographic, frame, zoom, target)
    with Renderer(size, antialias=antialias, background=behind, backend=backend) as renderer:
        for index, (label, given) in enumerate(
            reporting(labelled.items(), len(labelled), progress)
        ):
            look = fitted_to(scene, as_optional_look(given))
            fitted = framing.still(scene, look, clip, time, expression)
            image = renderer.render(
                scene, look, fitted, clip, time, expression=expression, gaze=gaze
            )
            left, top = index % across * width, index // across * (height + strip)
            page.paste(PIL.Image.fromarray(image), (left, top))
            pen.text(
                (left + width / 2, top + height + 0.3 * strip), str(label), ink, font, anchor="mm"
            )
    return np.array(page)
