"""Lays one finished image over another."""

import numpy as np

from wgtoon.core.arrays import Image
from wgtoon.core.oklab import decoded, encoded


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
