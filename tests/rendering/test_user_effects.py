"""A user's own screen effect is one class and one WGSL file."""

import json
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.effects import PAPER_GRAIN, paper_grain
from support.pixels import centre, pixel_centres, to_levels
from wgsl.params.effects import EFFECTS
from wgtoon.viewer.reloading import LiveShaders

FLAT = wt.TwoBand(shadow_tint="white")
SIZE = (64, 64)


@pytest.fixture(autouse=True)
def _forget_effects():
    with mock.patch.dict(EFFECTS):
        yield


def effect_of(folder, result, name="Probe"):
    path = folder / f"{name}.wgsl"
    path.write_text(f"fn apply(pixel: vec2f) -> vec4f {{ return {result}; }}")
    members = {"shader": path, "gain": wt.param(default=1.0), "__annotations__": {"gain": float}}
    return type(name, (wt.Effect,), members)


def drawn(*effects, scene=None):
    look = wt.Look(FLAT, effects=effects)
    scene = scene or shapes.scene_of(shapes.quad(), colors=wt.Color.linear(0.8, 0.4, 0.2))
    return wt.render(scene, look, shapes.front_camera(), size=SIZE, antialias=False)


def test_it_reads_linear_colour_and_its_parameters(tmp_path):
    dim = effect_of(tmp_path, "color_at(pixel) * vec4f(vec3f(effect.gain), 1.0)")
    for gain in (0.5, 0.25):
        image = drawn(dim(gain=gain))
        assert centre(image)[:3] == pytest.approx(
            to_levels(gain * np.array([0.8, 0.4, 0.2])), abs=1.5
        )
        assert image[0, 0, 3] == 0


def test_it_reads_depth_normals_and_ids(tmp_path):
    probe = effect_of(
        tmp_path,
        "vec4f(depth_at(pixel) - 4.0, 0.5 + 0.5 * normal_at(pixel).x, f32(id_at(pixel)) / 4.0, 1)",
    )
    image = drawn(probe(), scene=shapes.scene_of(shapes.sphere()))
    x, y = pixel_centres(SIZE, 2.5)
    inside = np.hypot(x, y) < 0.9
    z = np.sqrt(1 - x[inside] ** 2 - y[inside] ** 2)
    expected = to_levels(np.column_stack([1 - z, 0.5 + 0.5 * x[inside], np.full_like(z, 0.25)]))
    assert np.abs(image[inside][:, :3] - expected).max() < 2.5
    assert image[0, 0].tolist() == pytest.approx([255, 188, 0, 255], abs=1)


def test_effects_apply_in_order(tmp_path):
    halve = effect_of(tmp_path, "vec4f(0.5 * color_at(pixel).rgb, 1.0)", "Halve")()
    invert = effect_of(tmp_path, "vec4f(1.0 - color_at(pixel).rgb, 1.0)", "Invert")()
    assert centre(drawn(halve, invert))[0] == pytest.approx(to_levels(0.6), abs=1.5)
    assert centre(drawn(invert, halve))[0] == pytest.approx(to_levels(0.1), abs=1.5)


def test_a_look_file_holds_it_and_names_it_when_it_is_not_defined(tmp_path):
    look = wt.Look(FLAT, effects=[effect_of(tmp_path, "vec4f(1.0)", "FilmGrain")(gain=0.3)])
    look.save(tmp_path / "look.toml")
    assert "[film_grain]\ngain = 0.3" in (tmp_path / "look.toml").read_text()
    assert wt.Look.load(tmp_path / "look.toml") == look
    EFFECTS.clear()
    with pytest.raises(wt.WgtoonError, match="film_grain"):
        wt.Look.load(tmp_path / "look.toml")


def test_an_error_names_the_users_file_and_line(tmp_path):
    with pytest.raises(wt.ShaderError, match=r"Probe\.wgsl:1"):
        drawn(effect_of(tmp_path, "nothing(pixel)")())


def test_the_viewer_follows_edits_to_its_file(tmp_path):
    probe, live = effect_of(tmp_path, "vec4f(1.0, 0.0, 0.0, 1.0)"), LiveShaders()
    look = wt.Look(FLAT, effects=[probe()])
    assert centre(drawn(*live.current(look).effects)) == [255, 0, 0, 255]
    probe.shader.write_text("fn apply(pixel: vec2f) -> vec4f { return vec4f(1.0); }")
    assert live.poll()
    assert centre(drawn(*live.current(look).effects)) == [255] * 4
    assert EFFECTS["probe"] is probe


def test_the_example_runs_from_the_command_line(cli, tmp_path):
    options = ("--models", PAPER_GRAIN, "--set", "paper_grain.strength=0.8", "--size", "96")
    cli("render", *options, "--background", "gray", "-o", tmp_path / "paper.png")
    assert 3 < np.asarray(Image.open(tmp_path / "paper.png"))[:12, :12, 0].std() < 40


def test_validation_compiles_and_draws_it(cli, tmp_path):
    with paper_grain() as effect:
        wt.Look(FLAT, effects=[effect()]).save(tmp_path / "look.toml")
        options = ("--look", tmp_path / "look.toml", "--emit", tmp_path / "shaders")
        report = json.loads(cli("validate", *options, "--json").out)
    assert "failed" not in {check["status"] for check in report["checks"]}
    assert any("edge_nearby" in each.read_text() for each in tmp_path.glob("shaders/*.metal"))
