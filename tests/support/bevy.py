"""Reads the pictures of the Bevy tests' game, whose camera sees from -2 to 2 in 64 pixels."""

import numpy as np
import pytest

from support.pixels import ink_of, to_levels, to_linear

ORANGE, BLUE = (to_linear(np.divide(each, 255)) for each in ((230, 140, 60), (40, 90, 200)))
TINT = to_linear(np.divide((0xB5, 0xA1, 0xD1), 255))
WHITE, RED, GREEN = (255, 255, 255, 255), (255, 0, 0, 255), (0, 255, 0, 255)


def assert_shows(image, x, y, linear, levels=1.5):
    shown = image[round(32 - 16 * y), round(32 + 16 * x), :3]
    assert shown == pytest.approx(to_levels(np.asarray(linear)), abs=levels)


def inked_in_row(image, row=32):
    return np.flatnonzero(ink_of(image)[row]).tolist()
