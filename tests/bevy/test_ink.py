"""Outlines in a game (game/ink.rs), against pixels worked out by hand."""

import numpy as np
import pytest

from support.bevy import RED, WHITE, assert_shows, inked_in_row
from support.pixels import colors_in, ink_of, pixel_centres, to_linear

BLACK = (0, 0, 0)
# On the line along the tile's left side, which is at x = -1.
ON_THE_LINE = -1.125


@pytest.fixture(scope="module")
def on_webgl2(play, bevy, new_mesa):
    """With no storage buffers, as on WebGL2, so that the hull draws the lines.

    Bevy 0.18 cannot run natively under all of WebGL2's limits, so it gets only that one.
    Mesa 22's lavapipe corrupts its heap in these scenes.
    """
    if bevy == "0.19":
        pytest.skip("under these limits, one of Bevy 0.19's own pipelines never becomes ready")
    limits = {"STORAGE_BUFFERS": "0"} if bevy == "0.18" else {"WGPU_SETTINGS_PRIO": "webgl2"}
    return play("webgl2", **limits, **new_mesa)


@pytest.fixture(params=["game", "on_webgl2"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("name", "width"), [("outlined", 2), ("widened", 5), ("outlined_again", 2)]
)
def test_an_outline_is_as_wide_as_it_says(either, name, width):
    inked = inked_in_row(either[name])
    assert inked == [*range(16 - width, 16), *range(48, 48 + width)]


@pytest.mark.parametrize("name", ["hidden", "other_layer", "despawned"])
def test_an_outline_goes_with_its_owner(either, name):
    assert colors_in(either[name]) == {WHITE}


def test_removing_the_component_removes_the_outline(either):
    assert colors_in(either["outline_removed"]) == {WHITE, RED}


@pytest.mark.parametrize("name", ["scenery", "scenery_msaa", "scenery_hdr"])
def test_the_line_lies_between_the_scenery_before_it_and_behind_it(either, name):
    assert_shows(either[name], ON_THE_LINE, 1, (0, 1, 0))
    assert_shows(either[name], ON_THE_LINE, 0.5, BLACK)
    assert_shows(either[name], ON_THE_LINE, -0.5, (0, 0, 0.5))
    assert_shows(either[name], ON_THE_LINE, -1, BLACK)
    assert inked_in_row(either[name]) == [*range(12, 16), *range(48, 52)]


def test_fog_lies_over_the_line(either):
    assert_shows(either["foggy_ink"], 1.1, 0, [np.hypot(5, 1.1) / 10] * 3, levels=3)


def test_a_line_fades_on_webgl2_too(on_webgl2):
    assert ink_of(on_webgl2["half_faded"])[24:40, 6:8].mean() == 0.5
    assert colors_in(on_webgl2["faded"]) == {WHITE}


@pytest.mark.parametrize("name", ["ball", "ball_msaa", "ball_taa"])
def test_the_line_is_smooth_and_leaves_no_halo(game, name):
    x, y = pixel_centres((64, 64), 4)
    past_the_ball = 16 * (np.hypot(x - 0.02, y - 0.03) - 1.3)
    light = to_linear(game[name][..., 0] / 255)
    assert light[past_the_ball < 1.5].max() < 0.01
    assert light[past_the_ball > 4.5].min() > 0.99
    assert (1 - light).sum() == pytest.approx(np.pi * (1.3 * 16 + 3) ** 2, rel=0.03)
    assert len(np.unique(light)) > 30


@pytest.mark.parametrize("name", ["split_screen", "split_screen_msaa"])
def test_each_camera_inks_its_own_viewport(game, name):
    assert inked_in_row(game[name], 16) == [6, 7, 24, 25]
    assert inked_in_row(game[name], 40) == [34, 35, 44, 45]


def test_a_mesh_that_has_left_the_main_world_is_outlined(game):
    assert inked_in_row(game["render_world"]) == [14, 15, 48, 49]


def test_the_line_moves_with_its_mesh_in_the_motion_vectors(game):
    # The tile is 16 pixels wide and its line 6. Two pixels are an eighth of a quarter of the view.
    moved = to_linear(game["motion"][..., 0] / 255)
    assert moved[moved > 0] == pytest.approx(0.125, abs=0.003)
    assert (moved > 0).sum() == pytest.approx(16**2 + 4 * 16 * 6 + np.pi * 6**2, abs=8)
