"""Lays one finished image over another."""

import numpy as np

from wgsl.params.color import Color
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import Backdrop, color_bytes
from wgtoon.core.oklab import decoded, encoded
from wgtoon.renderer.renderer import render
from wgtoon.scene.camera import Camera
from wgtoon.scene.scene import Scene


def background_image(
    background: Color | Backdrop, size: tuple[int, int], backend: str | None
) -> Image:
    """A colour gives a single pixel."""
    if isinstance(background, Color):
        return color_bytes(background)[None, None]
    camera = Camera.perspective((0, 0, 1), (0, 0, 0))
    return render(Scene(), None, camera, size=size, background=background, backend=backend)


def over(front: Image, back: Image) -> Image:
    """In linear light, as the renderer blends. `back` may be anything that broadcasts."""
    back = np.broadcast_to(back, front.shape)
    image = np.where(front[..., 3:] > 0, front, back)
    mixed = (front[..., 3] > 0) & (front[..., 3] < 255) & (back[..., 3] > 0)
    near, far = front[mixed], back[mixed]
    own = near[:, 3:] / 255
    through = far[:, 3:] / 255 * (1 - own)
    light = (decoded(near[:, :3]) * own + decoded(far[:, :3]) * through) / (own + through)
    image[mixed] = np.hstack([encoded(light), np.rint(255 * (own + through))])
    return image
