"""Colour conversion and image comparison, written apart from the product's own."""

import numpy as np


def to_linear(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_levels(linear):
    """sRGB on the scale of 0 to 255, not rounded."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def share_within(first, second, levels):
    return (np.abs(np.asarray(first, float) - second).max(axis=-1) <= levels).mean()


def assert_alike(first, second, levels=1, share=0.999):
    assert first[..., 3].any(), "the picture is empty"
    assert share_within(first, second, levels) >= share


def centre(image):
    return image[len(image) // 2, image.shape[1] // 2].tolist()


def colors_in(image):
    return {tuple(row) for row in np.unique(image.reshape(-1, 4), axis=0).tolist()}


def ink_of(image):
    """Where a black line is, on a picture whose surfaces are light."""
    return (image[..., 3] > 127) & (image[..., :3].max(axis=-1) < 40)


def pixel_centres(size, height):
    """x and y of each pixel under an orthographic camera aimed at the origin."""
    width, rows = size
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, rows / 2 - 0.5 - np.arange(rows))
    return x * height / rows, y * height / rows


def distance_outside(polygon, x, y):
    """From each point to a convex, anticlockwise polygon; negative inside."""
    points = np.stack([x, y], -1)[..., None, :] - polygon
    sides = np.roll(polygon, -1, axis=0) - polygon
    along = np.clip((points * sides).sum(-1) / (sides * sides).sum(-1), 0, 1)
    nearest = np.linalg.norm(points - along[..., None] * sides, axis=-1).min(-1)
    inside = (sides[:, 0] * points[..., 1] >= sides[:, 1] * points[..., 0]).all(-1)
    return np.where(inside, -nearest, nearest)
