"""Materials that share a bind group, where the device is bindless (game/devices.rs)."""

import numpy as np
import pytest

from support.bevy import assert_shows


def assert_each_keeps_its_own(image):
    levels = 17 * np.arange(16)
    assert image[16, 2::4, :3] == pytest.approx(np.c_[levels, levels, 0 * levels], abs=1)
    assert_shows(image, 0, -1, (0.1, 0.2, 0.3))


def test_each_material_keeps_its_own_colour_and_textures(game):
    assert_each_keeps_its_own(game["batched"])


def test_on_a_bindless_driver_they_share_one_bind_group(play, new_mesa):
    played = play("batching", **new_mesa)
    assert (played["bindless"], played["bind_groups"]) == ("true", "1")
    assert_each_keeps_its_own(played["batched"])
