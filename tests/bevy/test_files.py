"""Look files and the minimal export, as a game loads them (game/files.rs)."""

import re

import pytest

import wgtoon as wt
from support.bevy import ORANGE, assert_shows
from support.pixels import assert_alike, colors_in
from wgtoon.validation.bevy_app import BevyError


def test_a_look_file_draws_as_its_export_does(game):
    assert len(colors_in(game["exported"])) > 200
    assert_alike(game["loaded"], game["exported"], share=1)


def test_saving_the_file_restyles_the_running_game(game):
    assert_shows(game["reloaded"], 0, -1, ORANGE * (0, 1, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[overrides.A.outline]\nwidht = 1", 'override "A": widht is not a parameter of Outline'),
        ('[material]\nmodel = "velvet"', 'no model "velvet".*Export it again'),
        ('[recolor]\nred = "tan"\nblue = "tan"\ngold = "tan"', "recolours fewer colours"),
        ('[material]\nthreshold_map = "../../key.png"', "key.png is outside the assets"),
    ],
)
def test_a_mistake_in_a_look_file_is_named(play, text, message):
    with pytest.raises(BevyError, match=message):
        play("bad", {"bad.toml": text})


def test_the_minimal_export_draws_as_the_crate_does(game):
    assert len(colors_in(game["minimal"])) > 20
    assert_alike(game["minimal"], game["whole_crate"], share=1)


def test_the_minimal_export_follows_the_wikis_system_on_a_mesh_without_uvs(game):
    # N·L is 0.78, in the second of three bands. The system makes the light's colour white.
    assert_shows(game["minimal_synced"], 1, -1, (0.4 + 2 / 3) * ORANGE)


def test_the_minimal_export_is_two_short_files_with_no_defines_to_set(cli, tmp_path, wiki_uniforms):
    output = cli("export", "bevy", "--minimal", "--look", "toon", "-o", tmp_path).out
    assert re.search(r"checked by naga.*Left out.*: outline", output, re.DOTALL)
    rust, shader = tmp_path / "src/toon_material.rs", tmp_path / "assets/shaders/toon_material.wgsl"
    assert set(tmp_path.rglob("[!.]*.*")) == {rust, shader}
    rust, shader = rust.read_text(), shader.read_text()
    assert len(rust.splitlines()) <= 200
    assert len(shader.splitlines()) <= 300
    assert re.findall(r"#\[uniform\(0\)\]\s+pub (\w+): (\w+),", rust)[:9] == wiki_uniforms
    # Bevy sets these by itself.
    defines = {"MATERIAL_BIND_GROUP", "VERTEX_COLORS", "VERTEX_UVS_A"}
    assert set(re.findall(r"#(?:\{|ifn?def )(\w+)", shader)) == defines


@pytest.mark.parametrize("look", ["anime", "manga", "noir", wt.MToon()])
def test_any_look_without_images_has_a_minimal_export(look, tmp_path):
    assert wt.export_bevy(look, tmp_path, minimal=True).checked_by


@pytest.mark.parametrize(
    ("look", "message"), [("boss", "diffuse_ramp is an image"), (["toon", "anime"], "one look")]
)
def test_what_two_files_cannot_hold_is_refused(look, message, tmp_path):
    with pytest.raises(wt.WgtoonError, match=message):
        wt.export_bevy(look, tmp_path, minimal=True)
    assert not any(tmp_path.iterdir())
