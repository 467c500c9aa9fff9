"""The viewer's state: no window, and a GPU only to compare pictures."""

import shlex

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.pixels import assert_alike
from wgtoon.viewer import edits
from wgtoon.viewer.command import render_command
from wgtoon.viewer.orbit import Orbit
from wgtoon.viewer.state import Model, ViewerState, load_model

LOOK = """# Mine.
[material]
model = "two_band"
threshold = 0.2  # by eye

[outline]
width = 2

[ground]
"""


def state_of(look=None):
    return ViewerState(Model(shapes.scene_of(shapes.sphere(rings=8))), look)


def tune(state, **changes):
    material = edits.target_look(state.look, state.target).material
    state.edit("material", material.replace(**changes))


@pytest.fixture
def look_file(tmp_path):
    (tmp_path / "mine.toml").write_text(LOOK)
    return tmp_path / "mine.toml"


def test_a_whole_drag_is_one_step_and_a_new_edit_ends_redo():
    state = state_of(wt.TwoBand(threshold=0))
    for threshold in (0.1, 0.2, 0.3):
        tune(state, threshold=threshold)
    state.history.commit()
    state.drag_sun(50, 0)
    state.undo()
    assert (state.look.material.threshold, state.scene.lights) == (0.3, list(state.loaded_lights))
    state.undo()
    assert (state.look.material.threshold, state.history.can_undo) == (0, False)
    state.redo()
    assert state.look.material.threshold == 0.3
    tune(state, threshold=0.5)
    state.redo()
    assert (state.look.material.threshold, state.history.can_redo) == (0.5, False)


def test_only_work_that_could_be_lost_is_asked_about():
    state, done = state_of(), []
    state.pick_preset("toon")
    state.confirm_then(lambda: done.append("first"))
    tune(state, band_count=7)
    state.confirm_then(lambda: done.append("second"))
    assert done == ["first"]
    state.run_pending_action()
    assert done == ["first", "second"]


def test_saving_keeps_comments_and_is_not_taken_for_an_outside_edit(look_file):
    state = state_of(look_file)
    tune(state, threshold=0.45)
    assert state.dirty
    state.save(look_file)
    assert "# Mine." in look_file.read_text()
    assert "threshold = 0.45  # by eye" in look_file.read_text()
    assert not state.dirty
    assert not state.poll()


def test_a_reload_over_unsaved_changes_can_be_undone(look_file):
    state = state_of(look_file)
    tune(state, threshold=0.45)
    look_file.write_text(LOOK.replace("0.2", "0.65"))
    assert state.poll()
    assert (state.look.material.threshold, state.dirty) == (0.65, False)
    state.undo()
    assert (state.look.material.threshold, state.dirty) == (0.45, True)


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("threshold", "treshold", "mine.toml:4:"),
        ("width = 2", "width = -12", "mine.toml:7:"),
        ("two_band", "tow_bands", "mine.toml:3:"),
        ("= 0.2", "= = 0.2", "line 4"),
    ],
)
def test_a_broken_look_file_names_its_line_and_changes_nothing(look_file, old, new, place):
    state = state_of(look_file)
    good = state.look
    look_file.write_text(LOOK.replace(old, new).replace("[material]", "[material] "))
    state.poll()
    assert "mine.toml" in state.problems["file"]
    assert place in state.problems["file"]
    assert state.look == good
    look_file.write_text(LOOK)
    state.poll()
    assert not state.problems


def test_a_look_file_that_vanishes_changes_nothing(look_file):
    state = state_of(look_file)
    look_file.unlink()
    assert not state.poll()


def test_an_override_follows_the_look_except_where_it_departs():
    state = state_of(wt.Look(wt.TwoBand(threshold=0.1, softness=0), wt.Outline(width=2)))
    state.target = "Face"
    tune(state, threshold=-0.3)
    state.target = None
    tune(state, threshold=0.4, softness=0.2)
    state.edit("outline", wt.Outline(width=5))
    assert state.look == wt.Look(
        wt.TwoBand(threshold=0.4, softness=0.2),
        wt.Outline(width=5),
        overrides={"Face": wt.TwoBand(threshold=-0.3, softness=0.2)},
    )


def test_a_new_override_starts_from_the_glob_that_drew_it():
    state = state_of(wt.Look(wt.TwoBand(), overrides={"Fa*": wt.Toon(band_count=5)}))
    state.target = "Face"
    tune(state, glossiness=4)
    assert state.look.overrides["Face"].material == wt.Toon(band_count=5, glossiness=4)


def test_a_dropped_model_keeps_the_look_and_its_own_lights(corpus):
    state = state_of(wt.TwoBand(threshold=0))
    tune(state, threshold=0.3)
    state.history.commit()
    state.drag_sun(40, 0)
    state.open(corpus / "characters/Fox.glb")
    assert "Run" in state.scene.clips
    assert state.look.material.threshold == 0.3
    state.undo()
    assert (state.look.material.threshold, state.scene.lights) == (0, [wt.Sun()])


def test_a_dropped_look_waits_for_unsaved_changes(look_file):
    state = state_of()
    tune(state, threshold=0.7)
    state.open(look_file)
    assert state.look.material.threshold == 0.7
    state.run_pending_action()
    assert (state.look.material.threshold, state.file.path) == (0.2, look_file)


@pytest.mark.parametrize("orthographic", [False, True])
def test_the_model_follows_a_pan_and_grows_with_a_zoom(orthographic):
    scene, size = shapes.scene_of(shapes.quad()), (120, 160)

    def box(orbit):
        image = wt.render(scene, wt.TwoBand(), orbit.camera(scene, None), size=size)
        return np.array(Image.fromarray(image[..., 3]).getbbox())

    orbit = Orbit(0, 0, orthographic).zoomed(-5)
    before = box(orbit)
    panned = orbit.panned(orbit.camera(scene, None), 20, -30, size)
    assert box(panned) - before == pytest.approx([20, -30, 20, -30], abs=1)
    assert np.ptp(box(orbit.zoomed(5))[::2]) == pytest.approx(np.ptp(before[::2]) * 2, abs=4)
    assert panned.framed().camera(scene, None) == wt.Camera.fit(scene, 0, 0, orthographic)


def test_the_sun_follows_the_pointer():
    state = state_of()
    state.drag_sun(100, -100)
    right, up, _ = state.scene.lights[0].direction
    assert right > 0.3
    assert up > 0.3


def test_the_command_draws_the_same_picture(corpus, look_file, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    state = ViewerState(load_model(corpus / "characters/Fox.glb"), look_file)
    state.orbit = Orbit(orthographic=True).turned(173, 41)
    state.drag_sun(-60, 35)
    state.background, state.antialias = wt.Color("#204060"), False
    state.play("Run")
    state.advance(state.scene.clips["Run"] + 0.25)
    assert state.time == 0.25

    command = render_command(state, (96, 64))
    assert not command.caveats
    cli(*shlex.split(command.text)[1:])
    shown = wt.render(
        state.scene,
        state.look,
        state.camera,
        size=(96, 64),
        clip="Run",
        time=0.25,
        antialias=False,
        background="#204060",
    )
    assert_alike(np.asarray(Image.open("picture.png")), shown)


def test_a_vrm_opens_in_its_own_materials_and_they_can_be_saved(corpus, tmp_path):
    state = ViewerState(Model(shapes.scene_of(shapes.quad())))
    state.open(corpus / "characters/Godette.vrm")
    assert not state.dirty
    assert not any("--look" in each for each in render_command(state, (8, 8)).arguments)
    assert_alike(*(wt.render(state.scene, look, size=(128, 128)) for look in (state.look, None)))
    state.save(tmp_path / "avatar.toml")
    saved = wt.Look.load(tmp_path / "avatar.toml")
    assert (saved, saved.images) == (state.look, [])
