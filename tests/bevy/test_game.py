"""The exported materials in a game (game/lighting.rs), against colours worked out by hand."""

import numpy as np
import pytest

from support.bevy import BLUE, GREEN, ORANGE, TINT, WHITE, assert_shows
from support.pixels import colors_in, to_linear


def test_the_default_sun_shows_each_handles_own_colour(game):
    assert_shows(game["by_hand"], -1, 1, ORANGE)
    assert_shows(game["by_hand"], 1, 1, BLUE)
    assert_shows(game["unlit"], -1, 1, 0.4 * ORANGE)


def test_standard_scenery_is_drawn_beside_it(game):
    red, green, blue, _ = game["by_hand"][48, 32].tolist()
    assert red > green > blue > 0


def test_moving_the_sun_uploads_no_material(game):
    assert game["uploads"] == "0"


def test_the_wikis_per_frame_system_works(game):
    # It replaces the light colour of 0.6 with the sun's white.
    assert_shows(game["synced"], 1, 1, (0.4 + 1) * BLUE)


def test_a_scene_without_even_ambient_light_is_black(game):
    assert colors_in(game["no_lights"]) == {(0, 0, 0, 255)}


def lamp_intensity(distance):
    """Of a million lumens with a range of 20, as a share of 10,000 lux."""
    return 1e6 / (4 * np.pi * distance**2) * (1 - (distance / 20) ** 4) ** 2 / 1e4


def test_point_and_spot_lights_keep_bevys_units(game):
    assert_shows(game["point"], 0, 0, lamp_intensity(4) * ORANGE)
    assert_shows(game["spot"], 1, -1, lamp_intensity(18**0.5) * ORANGE)
    assert_shows(game["spot"], -1, 1, (0, 0, 0))


def test_the_brightest_sun_chooses_the_shade(game):
    assert_shows(game["key_light"], 0, 0, (0.8 * TINT + 0.1 + 0.1) * ORANGE)


@pytest.mark.parametrize("name", ["shadows", "prepass"])
def test_a_cast_shadow_has_the_shade_colour_and_cut_outs_cast_none(game, name):
    assert_shows(game[name], 0, 1, TINT * ORANGE)
    assert_shows(game[name], 1.5, 1, ORANGE)
    assert_shows(game[name], 0, -1, ORANGE)
    assert_shows(game[name], -1, -1, ORANGE)


def test_each_lamp_casts_its_own_shadow(game):
    red, green, _ = lamp_intensity(4) * ORANGE
    assert_shows(game["lamp_shadows"], -1, 0, (red, 0, 0))
    assert_shows(game["lamp_shadows"], 1, 0, (0, green, 0))
    assert_shows(game["lamp_shadows"], 0, 1, lamp_intensity(18**0.5) * ORANGE * (1, 1, 0))


def test_occlusion_darkens_a_corner_and_not_a_flat_wall(game):
    # Layered shows red where it is occluded, else green. The block covers columns 24 to 39.
    rows = game["occlusion"][20:44]
    for beside in (23, 40):
        assert to_linear(rows[:, beside, 0] / 255).mean() > 1 / 3
    assert colors_in(rows[:, np.r_[2:14, 27:37, 50:62]]) == {GREEN}
    assert colors_in(game["no_occlusion"]) == {GREEN}


def test_a_blended_surface_does_not_show_the_occlusion_behind_it(game):
    assert colors_in(game["behind_glass"][20:44, 36:46]) == {GREEN}
    assert np.array_equal(game["behind_glass"][:, :30], game["occlusion"][:, :30])


def test_bloom_puts_a_halo_round_emission(game):
    # The blue emitter covers columns 12 to 19, on black.
    assert colors_in(game["no_bloom"][32:33, 20:32]) == {(0, 0, 0, 255)}
    halo = game["bloom"][32, 20:25].astype(int)
    assert halo[0, 2] > 50
    assert (np.diff(halo[:, 2]) < 0).all()
    assert halo[:, :2].max() <= 1
    assert game["bloom"][32, 11:6:-1] == pytest.approx(halo, abs=1)


def test_bloom_leaves_far_pixels_exact_and_neither_paint_nor_sky_glows(game):
    assert np.array_equal(game["bloom"][:, 32:], game["no_bloom"][:, 32:])
    assert_shows(game["bloom"], 1, 0, ORANGE)
    # The black wall meets the white sky at column 32.
    assert colors_in(game["bloom"][:12, :32]) == {(0, 0, 0, 255)}


def test_fog_is_applied(game):
    assert_shows(game["fog"], 0, 0, (ORANGE + np.array((0, 0, 1))) / 2)


def test_only_an_hdr_camera_tone_maps(game):
    assert_shows(game["tonemapping"], 0, 0, ORANGE)
    assert_shows(game["hdr"], 0, 0, ORANGE)
    assert_shows(game["hdr_tonemapping"], 0, 0, ORANGE / (1 + ORANGE))


# Bevy's default ambient light, as a share of white at its default exposure.
AMBIENT = 80 / (1.2 * 2**9.7)


def test_bevys_ambient_light_keeps_a_character_out_of_the_black(game):
    assert_shows(game["ambient_alone"], 0, 0, AMBIENT * TINT * ORANGE)


def test_a_lamp_that_gives_out_never_darkens_the_lit_side(game):
    row, shade = game["ambient_and_lamp"][32, 16:].astype(int), game["ambient_alone"][32, 32]
    assert (np.diff(row[:, 0]) <= 1).all()
    assert row[0, 0] >= shade[0] + 5
    assert row[-1] == pytest.approx(shade, abs=1)


def test_the_default_sun_and_ambient_light_show_the_exact_colours(game):
    assert_shows(game["ambient_lit_side"], 0, 0, ORANGE)
    assert_shows(game["ambient_shade_side"], 0, 0, TINT * ORANGE)
    assert_shows(game["blue_ambient"], 0, 0, TINT * ORANGE * (0.25, 0.5, 1))


def test_the_ground_shows_only_a_shadow(game):
    assert_shows(game["ground"], 0, 0, (0.5, 0.5, 1))
    assert colors_in(game["ground"][:, 44:]) == colors_in(game["no_ground"][:, 26:]) == {WHITE}
