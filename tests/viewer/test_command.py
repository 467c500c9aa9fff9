"""Whatever is done in the window, its command draws the same picture."""

import shlex

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import figures, rigs, shapes
from support.pixels import assert_alike
from wgtoon.core.backdrops import as_background
from wgtoon.viewer import edits
from wgtoon.viewer.command import render_command
from wgtoon.viewer.state import Model, ViewerState, load_model
from wgtoon.viewer.viewport import Viewport

SIZE = (72, 56)


def tune(state, section="material", **changes):
    state.edit(
        section, getattr(edits.target_look(state.look, state.target), section).replace(**changes)
    )


def pan_and_zoom(state):
    state.orbit = state.orbit.zoomed(3).panned(state.camera, 9, -5, SIZE).turned(30, 10)


def add_lights(state):
    state.edit_light(0, color=(1, 0.7123, 0.6), intensity=0.8)
    for kind in (wt.Sun, wt.PointLight, wt.SpotLight, wt.Ambient):
        state.add_light(kind)
    state.edit_light(2, range=30, shadows=True)


def remove_lights(state):
    state.lights = []


def change_a_preset(state):
    state.pick_preset("poster")
    tune(state, diffuse_tones=[(0, "navy"), (0.4, "#ffe0c0")])
    state.edit("ground", None)
    state.edit("bloom", wt.Bloom(radius=0.1))
    state.target = next(iter(edits.target_names(state.scene)["Materials"]))
    state.edit("material", wt.Toon(band_count=2, base_color="teal"))
    tune(state, "outline", width=3, color="#102030")


def change_its_own_look(state):
    tune(state, base_color=(0.2, 0.5123, 1))
    state.edit("outline", wt.Outline(2, "red"))


def change_a_file(state):
    state.pick_preset("toon")
    state.save("mine.toml")
    tune(state, band_count=2)


def set_a_backdrop(state):
    Image.linear_gradient("L").save("sky 1.png")
    state.background = as_background("sky 1.png")
    state.orbit = state.orbit.zoomed(-2)


def show_the_ink(state):
    state.view, state.background = "ink alone", as_background("white..#ffcc00")


def show_a_term(state):
    state.pick_preset("toon")
    state.view = "diffuse"


@pytest.mark.parametrize(
    ("model", "act"),
    [
        *(
            ("post", each)
            for each in (pan_and_zoom, add_lights, remove_lights, change_a_preset, change_a_file)
        ),
        *(
            ("post", each)
            for each in (set_a_backdrop, show_the_ink, show_a_term, change_its_own_look)
        ),
        ("avatar", change_its_own_look),
    ],
)
def test_the_command_draws_what_the_window_shows(cli, tmp_path, monkeypatch, model, act):
    monkeypatch.chdir(tmp_path)
    gltf = figures.avatar() if model == "avatar" else rigs.post_with_arm()
    for at, material in enumerate(gltf.json["materials"]):
        material.setdefault("name", f"Paint.{at}")
    state = ViewerState(
        load_model(gltf.save(tmp_path, "model.vrm" if model == "avatar" else "model.glb"))
    )
    viewport = Viewport(state)
    viewport.size = SIZE
    viewport.save_picture("before.png")
    act(state)
    viewport.save_picture("window.png")
    command = render_command(state, SIZE)
    assert not command.caveats
    cli(*shlex.split(command.text)[1:])
    before, window, picture = (
        np.asarray(Image.open(f"{each}.png")) for each in ("before", "window", "picture")
    )
    assert (before != window).any()
    assert_alike(picture, window)


def test_the_command_says_what_no_option_can_give():
    state = ViewerState(Model(shapes.scene_of(shapes.quad())))
    pixels = np.zeros((2, 2, 3), np.uint8)
    state.look, state.background = wt.Look(wt.MToon(matcap=pixels)), as_background(pixels)
    caveats = " ".join(render_command(state, SIZE).caveats)
    for words in ("Save the look", "background", "built in Python"):
        assert words in caveats
