"""The same scenes drawn here and by real Bevy."""

import dataclasses
import json

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.pixels import share_within
from support.stages import deforming, mirrored, named, painted, still_life, unpainted
from wgtoon.validation.bevy_app import BevyError
from wgtoon.validation.bevy_parity import Comparison, draw_in_bevy
from wgtoon.validation.parity import Actor, Case, draw_in_python

SIZE = (320, 240)
UNTEXTURED = ["perspective", "orthographic", "mirrored", "unpainted", "deforming", "overrides"]
TEXTURED = ["painted", "antialiased", "models", "lines", "ambient", "preset", "recolored"]
CHARACTERS = ["knight", "two foxes", "robot"]


def draw_both(app, cases):
    theirs = draw_in_bevy(app, list(cases.values()))
    return {
        name: (draw_in_python(case, keeps_lines=True), image)
        for (name, case), image in zip(cases.items(), theirs, strict=True)
    }


@pytest.fixture(scope="module")
def cases(looks, tuned_file, odd_name, tmp_path_factory):
    folder, (toon, mixed, lined) = tmp_path_factory.mktemp("models"), looks

    def actor(name, gltf, **pose):
        return Actor(gltf.save(folder, f"{name} 模型.glb"), **pose)

    life = actor("life", still_life())
    names = ["Ramp 1", "Decal", "Absent", "A Ghost", odd_name, "Other"]
    models = ["dual_tone", "multi_tone", "ramp", "layered", "mtoon", "hatch", "Varied", "Solid"]
    suns = [wt.Sun((1, 0, 0.3), "skyblue", 0.3), wt.Sun((-1, 1, 1), "#ffe8c8", 0.9)]
    flat = wt.Camera.orthographic((5, 2, 8), (2, -1, 0), 5)
    return {
        "perspective": Case([life], toon, size=SIZE),
        "orthographic": Case([life], mixed, flat, suns, SIZE),
        "mirrored": Case([actor("mirrored", mirrored())], toon, size=SIZE),
        "unpainted": Case([actor("unpainted", unpainted())], toon, size=SIZE),
        "deforming": Case(deforming(actor), toon, size=SIZE),
        "overrides": Case([actor("named", named(names))], mixed, size=SIZE),
        "models": Case([actor("models", named(models))], mixed, size=SIZE),
        "painted": Case([actor("painted", painted())], mixed, size=SIZE),
        "lines": Case([life], lined, size=SIZE),
        "ambient": Case([life], mixed, lights=[suns[1], wt.Ambient("#80a0ff", 0.7)], size=SIZE),
        "preset": Case([actor("painted", painted())], "anime", size=SIZE),
        "recolored": Case([life], tuned_file, size=SIZE),
        "antialiased": Case([actor("mirrored", mirrored())], toon, size=SIZE, antialias=True),
    }


@pytest.fixture(scope="module")
def frames(app, looks, cases):
    return draw_both(app, cases)


@pytest.fixture(scope="module")
def character_frames(app, looks, corpus):
    knight, fox, robot = (
        corpus / f"characters/{name}.glb" for name in ("Knight", "Fox", "RobotExpressive")
    )
    foxes = [Actor(fox, clip="Run", time=0.4), Actor(fox, shapes.translation(-70), "Survey", 1.0)]
    cast = [
        [Actor(knight, clip="Running_A", time=0.3, hide=["2H_*"])],
        foxes,
        [Actor(robot, clip="Wave", time=0.5)],
    ]
    cases = (Case(actors, looks[1], size=SIZE) for actors in cast)
    return draw_both(app, dict(zip(CHARACTERS, cases, strict=True)))


@pytest.mark.parametrize("name", UNTEXTURED)
def test_untextured_scenes_agree_within_one_level(frames, name):
    assert share_within(*frames[name], 1) >= 0.999


@pytest.mark.parametrize("name", TEXTURED)
def test_textured_and_smoothed_scenes_agree_within_two_levels(frames, name):
    assert share_within(*frames[name], 2) >= 0.995


@pytest.mark.parametrize("name", CHARACTERS)
def test_posed_and_outlined_characters_agree(character_frames, name):
    assert share_within(*character_frames[name], 2) >= 0.995


@pytest.mark.parametrize(
    "wrong",
    [
        wt.Look(wt.Toon(band_count=4), wt.Outline(width=2)),
        wt.Look(wt.Toon(), wt.Outline(width=3)),
    ],
)
def test_a_wrong_parameter_fails(cases, frames, wrong):
    ours = draw_in_python(dataclasses.replace(cases["perspective"], look=wrong))
    assert Comparison(cases["perspective"], *frames["perspective"]).agrees
    assert not Comparison(cases["perspective"], ours, frames["perspective"][1]).agrees


def test_a_shader_that_bevy_rejects_fails(app, looks, tmp_path):
    trapped = Case([Actor(named(["Trap"]).save(tmp_path))], looks[1], size=(32, 32))
    with pytest.raises(BevyError, match="const_assert"):
        draw_in_bevy(app, [trapped])


def test_a_crash_is_named(app, monkeypatch):
    monkeypatch.setattr(app, "path_of", lambda _: "sh")
    with pytest.raises(BevyError, match="crashed: Segmentation fault"):
        app.run("parity", "-c", "kill -SEGV $$")


def test_a_blank_frame_fails(app, looks, cases):
    away = wt.Camera.perspective((0, 0, 10), (0, 0, 20))
    with pytest.raises(BevyError, match="blank frame"):
        draw_in_bevy(app, [dataclasses.replace(cases["perspective"], camera=away)])


def test_the_command_compares_the_demo_scene(validate, looks, tmp_path):
    looks[0].save(tmp_path / "look.toml")
    options = ["--look", tmp_path / "look.toml", "--size", "200x150", "--json"]
    report = validate("-o", tmp_path / "both.png", *options).out

    assert json.loads(report)["bevy"]["within_2"] >= 0.995
    ours, theirs, difference = np.hsplit(np.asarray(Image.open(tmp_path / "both.png")), 3)
    assert ours.shape == (150, 200, 4)
    assert len(np.unique(theirs.reshape(-1, 4), axis=0)) > 20
    assert np.array_equal(difference[..., 0] > 0, (ours != theirs).any(axis=-1))


def test_the_background_does_not_count(cases):
    ours = np.full((100, 100, 4), (0xEE, 0xE9, 0xDF, 255), np.uint8)
    ours[:2, :5, :3] = 0
    theirs = ours.copy()
    theirs[0, 0, :3] = 50
    assert Comparison(cases["perspective"], ours, theirs).share_within(2) == 0.9


def test_only_one_version_can_be_named(cli_error):
    assert "one version" in cli_error("validate", "--bevy", "0.18", "0.19")
