"""What the exporter writes, and when it refuses to."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

import bevy_export.tables
import wgtoon as wt
import wgtoon.looks.tables
from bevy_export.rust import crate_name, number_literal
from wgsl.compose.naga import find_naga
from wgtoon.validation.bevy_app import BevyApp


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def crate(tmp_path):
    return wt.export_bevy(wt.Toon(band_count=5), tmp_path / "crate").folder


@pytest.fixture
def broken(tmp_path):
    (path := tmp_path / "broken.wgsl").write_text(
        "fn shade(surface: Surface) -> vec3f {\n    return surface.albedo * missing;\n}\n"
    )
    return type("Broken", (wt.Material,), {"shader": path})()


def test_toon_material_has_the_wikis_fields_in_order(crate, wiki_uniforms):
    source = (crate / "src/materials.rs").read_text()
    body = re.search(r"pub struct ToonMaterial \{(.*?)\n\}", source, re.DOTALL)[1]
    assert re.findall(r"pub (\w+): (\w+),", body)[:9] == wiki_uniforms
    assert re.search(r"texture\(1\)\]\s+#\[sampler\(2\)\]\s+pub base_texture: Option<Handle", body)
    assert "band_count: 5," in (crate / "src/defaults.rs").read_text()


def test_the_shader_holds_the_formulas_that_it_uses_byte_for_byte(crate):
    shader = (crate / "src/shaders/toon_material.wgsl").read_bytes()
    for name in ("models/toon", "lib/bands", "lib/rim"):
        assert (files("wgsl") / f"{name}.wgsl").read_bytes() in shader


@pytest.mark.parametrize("version", ["0.18", "0.19", "0.20"])
def test_the_crates_are_clean_under_rustfmt(looks, tmp_path, version):
    for look, name in ((looks[0], "fn"), (looks, 'my "look" 狐')):
        folder = wt.export_bevy(look, tmp_path / name, version).folder
        manifest = tomllib.loads((folder / "Cargo.toml").read_text())
        assert manifest["dependencies"]["bevy"]["version"] == version
        checked = subprocess.run(["cargo", "fmt", "--check"], cwd=folder, capture_output=True)
        assert checked.returncode == 0, (checked.stdout + checked.stderr).decode()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("fox_toon", "fox_toon"),
        ('My "Best" Look!', "my_best_look"),
        ("3d", "look_3d"),
        ("type", "type_look"),
        ("bevy", "bevy_look"),
        ("...", "look"),
    ],
)
def test_a_crate_is_named_after_its_folder(text, name):
    assert crate_name(text) == name


def test_japanese_names_give_different_valid_crates():
    names = {crate_name(text) for text in ("狐", "騎士", "狐 toon", "騎士 toon")}
    assert len(names) == 4
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in names)


@pytest.mark.parametrize(
    ("value", "literal"), [(1, "1.0"), (0.1, "0.1"), (1 / 3, "0.33333334"), (-1e18, "-1e+18")]
)
def test_floats_are_written_in_the_fewest_digits(value, literal):
    assert number_literal(value, integer=False) == literal


def test_a_parameter_cannot_take_the_name_of_a_rust_field(broken, tmp_path):
    with pytest.raises(wt.WgtoonError, match='"paint"'):
        wt.export_bevy(
            type("Clash", (type(broken),), {"__annotations__": {"paint": float}, "paint": 1.0})(),
            tmp_path / "crate",
        )


def test_naga_cli_checks_the_shader_and_the_user_is_told(cli, tmp_path):
    assert find_naga(), "naga-cli is missing: run scripts/test"
    output = cli("export", "bevy", "--look", "toon", "-o", tmp_path / "crate").out
    assert f"naga-cli {find_naga().version}" in output
    assert "ToonMaterial" in output


@pytest.mark.parametrize(("variable", "value"), [("WGTOON_NAGA", "none"), ("PATH", "")])
def test_without_naga_cli_wgpu_checks_it(cli, tmp_path, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert "naga inside wgpu" in cli("export", "bevy", "-o", tmp_path / "crate").out


def test_naga_is_found_on_the_path_or_by_name(tmp_path, monkeypatch):
    program = Path(shutil.copy(find_naga().path, tmp_path))
    monkeypatch.setenv("WGTOON_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_naga().path == program
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("WGTOON_NAGA", str(program))
    assert find_naga().path == program
    monkeypatch.setenv("WGTOON_NAGA", str(tmp_path / "missing"))
    with pytest.raises(wt.WgtoonError, match="WGTOON_NAGA"):
        find_naga()


def test_with_no_checker_at_all_it_warns(tmp_path, monkeypatch):
    def no_adapter(_):
        raise wt.GpuError("There is no adapter.")

    monkeypatch.setenv("WGTOON_NAGA", "none")
    monkeypatch.setattr("wgtoon.renderer.gpu.device.shared_gpu", no_adapter)
    with pytest.warns(wt.WgtoonWarning, match="not checked.*cargo install"):
        assert wt.export_bevy("toon", tmp_path / "crate").checked_by is None


@pytest.mark.parametrize("naga", ["", "none"])
def test_a_broken_shader_is_located_and_nothing_is_written(crate, broken, monkeypatch, naga):
    monkeypatch.setenv("WGTOON_NAGA", naga)
    before = contents(crate)
    for folder in (crate, crate.parent / "new"):
        with pytest.raises(wt.ShaderError, match=r"broken\.wgsl:2:"):
            wt.export_bevy(wt.Look(wt.Toon(), overrides={"Face": broken}), folder, force=True)
    assert contents(crate) == before
    assert not (crate.parent / "new").exists()


def test_a_shader_that_parses_but_is_not_valid_is_refused(broken, tmp_path):
    broken.shader.write_text("fn shade(surface: Surface) -> vec3f { return surface.uv.at; }")
    with pytest.raises(wt.ShaderError):
        wt.export_bevy(broken, tmp_path / "crate")


def test_exporting_again_replaces_only_what_changed(crate):
    (crate / "Cargo.lock").write_text("")
    (crate / "target").mkdir()
    (crate / "target/built").write_text("")
    unchanged = (crate / "src/restyle.rs").stat().st_ino
    wt.export_bevy(wt.TwoBand(), crate)
    assert (crate / "src/restyle.rs").stat().st_ino == unchanged
    assert (crate / "src/shaders/two_band_material.wgsl").exists()
    assert not (crate / "src/shaders/toon_material.wgsl").exists()
    assert (crate / "target/built").exists()


def test_files_that_the_user_added_do_not_block_another_export(crate):
    added = [crate / "src/mine.rs", crate / "assets/hero.glb", crate / "Cargo.lock"]
    for path in added:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    wt.export_bevy("anime", crate)
    assert [path.read_text() for path in added] == ["mine"] * 3
    # One that has a name that the export now needs is still safe.
    (crate / "src/bloom.rs").write_text("mine")
    with pytest.raises(wt.WgtoonError, match=r"bloom\.rs was not written by wgtoon"):
        wt.export_bevy("boss", crate)


def test_several_looks_share_a_crate_each_by_its_name(cli, tmp_path):
    wt.Look(wt.Toon(band_count=2)).save(tmp_path / "type.toml")
    looks = ("--look", "toon", "--look", tmp_path / "type.toml", "--look", "toon")
    output = cli(
        "export", "bevy", *looks, "--set", "material.glossiness=7", "-o", tmp_path / "a"
    ).out
    assert "Look::toon(), Look::type_look(), Look::toon_2()" in output
    assert "pub type LookMaterial = ToonMaterial;" in (tmp_path / "a/src/materials.rs").read_text()
    assert (tmp_path / "a/src/defaults.rs").read_text().count("glossiness: 7.0") == 1

    done = wt.export_bevy({"ally": "toon", '敵 "x"': wt.Hatch()}, tmp_path / "b")
    assert done.materials == ("ToonMaterial", "HatchMaterial")
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in done.looks)
    with pytest.raises(wt.WgtoonError, match="at least one look"):
        wt.export_bevy([], tmp_path / "c")


def test_every_look_of_a_crate_is_recoloured(cli, tmp_path):
    looks = ("--look", "toon", "--look", "anime", "--recolor", "red=blue")
    output = cli("export", "bevy", *looks, "-o", tmp_path).out
    assert "with RecoloredToonMaterial, RecoloredAnimeMaterial." in output
    assert "Ink takes its hue from the original colours" in output
    assert "Look::toon(), Look::anime()" in output


def test_the_crate_has_a_licence_and_features(crate):
    manifest = tomllib.loads((crate / "Cargo.toml").read_text())
    assert manifest["package"]["license"] == "MIT"
    assert (crate / "LICENSE").read_text() == (Path(__file__).parents[2] / "LICENSE").read_text()
    assert manifest["features"]["default"] == ["gltf", "look_files", "outlines"]


@pytest.mark.skipif("WGTOON_TEST_BEVY" not in os.environ, reason="needs scripts/test-bevy")
def test_the_crate_builds_without_its_features(bevy, clippy):
    BevyApp([wt.Look.load("anime")], {}, bevy, default_features=False).build(environment=clippy)


def test_the_crate_reads_the_format_that_looks_are_saved_in():
    assert bevy_export.tables.FORMAT_VERSION == wgtoon.looks.tables.FORMAT_VERSION


def test_an_edited_file_is_kept_unless_forced(crate, cli, cli_error):
    (crate / "src/lib.rs").write_text("// mine")
    before = contents(crate)
    assert re.search(r"lib\.rs has been edited.*--force", cli_error("export", "bevy", "-o", crate))
    assert contents(crate) == before
    cli("export", "bevy", "-o", crate, "--force")
    assert "LookPlugin" in (crate / "src/lib.rs").read_text()


@pytest.mark.parametrize("name", ["notes.txt", "Cargo.toml", "Cargo.lock", "src/main.rs"])
def test_a_folder_with_other_files_is_refused_unless_forced(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(wt.WgtoonError, match="not written by wgtoon"):
        wt.export_bevy("toon", tmp_path)
    assert list(contents(tmp_path).values()) == [b"mine"]
    wt.export_bevy("toon", tmp_path, force=True)
    assert ((tmp_path / name).read_text() == "mine") == (name != "Cargo.toml")


def test_a_manifest_cannot_delete_files_outside_its_folder(crate):
    outside = Path(shutil.copy(crate / "README.md", crate.parent))
    recorded = json.loads((crate / ".wgtoon.json").read_text())
    recorded["../README.md"] = recorded["README.md"]
    (crate / ".wgtoon.json").write_text(json.dumps(recorded))
    wt.export_bevy("anime", crate)
    assert outside.exists()


def test_a_write_that_fails_midway_changes_nothing(tmp_path):
    (tmp_path / "README.md").mkdir()
    (tmp_path / "Cargo.toml").write_text("mine")
    with pytest.raises(wt.WgtoonError, match=r"README\.md"):
        wt.export_bevy("toon", tmp_path, force=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["Cargo.toml", "README.md"]
    assert (tmp_path / "Cargo.toml").read_text() == "mine"


def test_a_file_in_place_of_the_folder_and_an_unknown_version_are_refused(cli_error, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "not a folder" in cli_error("export", "bevy", "-o", tmp_path / "file")
    message = cli_error("export", "bevy", "-o", tmp_path / "new", "--bevy", "0.17")
    assert "0.17 is not supported" in message
    assert "0.18, 0.19, 0.20" in message


def test_the_user_is_told_what_differs_and_what_is_left_out(cli, tmp_path):
    look = wt.Look(wt.Layered(), lines=wt.Lines(), bloom=wt.Bloom(), ground=wt.Ground())
    look.save(tmp_path / "look.toml")
    output = cli("export", "bevy", "--look", tmp_path / "look.toml", "-o", tmp_path / "crate").out
    assert re.findall(r"(?m)^  (\w+): ", output) == ["shadows", "occlusion", "bloom", "ground"]
    assert re.search(r"Left out.*: measured thickness\.", output)
    plain = wt.export_bevy("toon", tmp_path / "crate")
    assert (list(plain.differing), plain.left_out) == (["shadows"], ())


@pytest.mark.parametrize("bloom", [None, wt.Bloom(), wt.Bloom(strength=0, radius=0)])
def test_only_a_look_with_bloom_needs_bevys_and_shows_it_in_the_example(tmp_path, bloom):
    folder = wt.export_bevy(wt.Look(wt.Toon(), bloom=bloom), tmp_path / "hero").folder
    assert ("bevy_post_process" in (folder / "Cargo.toml").read_text()) == bool(bloom)
    assert ("looks::bloom()," in (folder / "examples/demo.rs").read_text()) == bool(bloom)
