"""Judges colours. All are rows of the square root of linear RGB."""

import numpy as np

from wgtoon.core.arrays import Flags, Floats, lengths

SAME_SKIN = 0.38
"""The greatest `difference` between two shades of one skin."""

_SAMPLES = 128


def tone_of(colors: Floats) -> Floats:
    """As the function of that name in lib/character.wgsl: a tint, and then a value."""
    values = np.maximum(colors.max(axis=-1, keepdims=True), 1e-3)
    return np.concatenate([1 - colors / values, values], axis=-1)


def difference(first: Floats, second: Floats) -> Floats:
    """Tints are compared in proportion to their strength, so pale skin differs from white cloth."""
    (one, light), (other, dark) = ((t[..., :3], t[..., 3]) for t in map(tone_of, (first, second)))
    of_tint = lengths(one - other) / (lengths(one) + lengths(other) + 0.05)
    total: Floats = of_tint + 0.8 * np.abs(light - dark) / np.maximum(light, dark)
    return total


def is_flesh(colors: Floats) -> Flags:
    """From pink to brown, and neither grey nor vivid."""
    red, green, blue = np.moveaxis(colors, -1, 0)
    chroma = red - np.minimum(green, blue)
    is_tinted = (chroma > (0.43 - 0.4 * red) * red) & (chroma < 0.65 * red)
    flesh: Flags = is_tinted & (red > 0.2) & (np.abs(green - blue - 0.25 * chroma) < 0.55 * chroma)
    return flesh


def commonest(colors: Floats, weights: Floats) -> Floats:
    """The colour that has the most weight near it."""
    sums = np.cumsum(weights + 1e-30)
    samples = colors[sums.searchsorted((np.arange(_SAMPLES) + 0.5) / _SAMPLES * sums[-1])]
    nearness = np.maximum(SAME_SKIN - difference(samples[:, None], samples), 0)
    best: Floats = samples[nearness.sum(axis=1).argmax()]
    return best
