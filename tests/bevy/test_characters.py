"""Looks on a game's characters (game/characters.rs), against colours worked out by hand."""

import numpy as np
import pytest

from support.bevy import ORANGE, WHITE, assert_shows, inked_in_row
from support.pixels import colors_in, ink_of, to_linear


def test_a_look_restyles_meshes_that_arrive_later_and_shares_their_material(game):
    assert_shows(game["restyled"], -1, 0, ORANGE)
    assert_shows(game["restyled"], 1, 0, ORANGE)
    assert ink_of(game["restyled"])[32].sum() == 8
    assert game["shared"] == "true"


def test_changing_a_look_changes_that_character_alone(game):
    assert_shows(game["retuned"], -1, 0, ORANGE)
    assert_shows(game["retuned"], 1, 0, ORANGE * (0, 1, 0))
    assert inked_in_row(game["retuned"]) == [6, 7, 24, 25]


def test_nothing_outlives_the_meshes_it_was_made_for(game):
    assert (game["materials"], game["meshes"]) == ("0", "0")


def test_one_look_takes_the_place_of_another_with_its_own_model_and_line(game):
    assert_shows(game["as_two_band"], -1, 0, ORANGE)
    assert np.abs(game["as_boss"][32, 16] - game["as_two_band"][32, 16].astype(int)).max() > 10
    # The second look's line is 3 pixels wide.
    assert np.flatnonzero(game["as_two_band"][32, :32, 0] < 100).tolist() == [5, 6, 7, 24, 25, 26]


def test_removing_a_look_gives_back_the_old_material_without_a_line(game):
    assert inked_in_row(game["never_styled"]) == [38, 39, 56, 57]
    assert np.array_equal(game["restored"], game["never_styled"])


def test_an_edit_to_the_source_material_shows_through(game):
    assert_shows(game["source_edited"], -1, 0, (0, 1, 0))
    assert_shows(game["source_edited"], 1, 0, (0, 1, 0))


def test_a_flash_adds_light_to_one_character_and_leaves_its_own_edits(game):
    assert_shows(game["flashed"], 1, 0, (1, 0, 0.5))
    assert_shows(game["own_edited"], 1, 0, (1, 0, 0))
    for name in ("flashed", "own_edited"):
        assert_shows(game[name], -1, 0, (0, 1, 0))


def test_what_is_unstyled_gets_no_look_no_line_and_no_fade(game):
    assert colors_in(game["unstyled"][:, :32]) == {WHITE, (0, 0, 255, 255)}


def test_a_fade_takes_body_line_and_shadow_together_and_hides_the_inside(game):
    image = game["half_faded"]
    assert_shows(image, -1, 0, (1, 0.5, 0.5))
    assert_shows(image, -1.6, 0, (0.5, 0.5, 0.5))
    assert to_linear(image[28:36, 44:52, 0] / 255).mean() == pytest.approx(0.5, abs=0.05)

    assert_shows(game["unfaded"], -1, 0, (1, 0, 0))
    assert_shows(game["unfaded"], -1.6, 0, (0, 0, 0))
    assert_shows(game["unfaded"], 1, 0, (0, 0, 0))


@pytest.mark.parametrize("name", ["faded", "alpha_zero"])
def test_nothing_is_left_of_a_character_that_has_faded_away(game, name):
    assert colors_in(game[name]) == {WHITE}


def test_materials_and_overrides_are_reflected(game):
    assert (game["reflects_asset"], game["reflected_bands"]) == ("true", "3")
