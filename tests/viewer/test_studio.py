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
from wgtoon.viewer.studio import Model, Studio, load_model

LOOK = """# Mine.
[material]
model = "two_band"
threshold = 0.2  # by eye

[outline]
width = 2

[ground]
"""


def studio_of(look=None):
    return Studio(Model(shapes.scene_of(shapes.sphere(rings=8))), look)


def tune(studio, **changes):
    material = edits.target_look(studio.look, studio.target).material
    studio.edit("material", material.replace(**changes))


@pytest.fixture
def look_file(tmp_path):
    (tmp_path / "mine.toml").write_text(LOOK)
    return tmp_path / "mine.toml"


def test_a_whole_drag_is_one_step_and_a_new_edit_ends_redo():
    studio = studio_of(wt.TwoBand(threshold=0))
    for threshold in (0.1, 0.2, 0.3):
        tune(studio, threshold=threshold)
    studio.history.settle()
    studio.drag_sun(50, 0)
    studio.undo()
    assert (studio.look.material.threshold, studio.scene.lights) == (0.3, list(studio.first_lights))
    studio.undo()
    assert (studio.look.material.threshold, studio.history.can_undo) == (0, False)
    studio.redo()
    assert studio.look.material.threshold == 0.3
    tune(studio, threshold=0.5)
    studio.redo()
    assert (studio.look.material.threshold, studio.history.can_redo) == (0.5, False)


def test_only_work_that_could_be_lost_is_asked_about():
    studio, done = studio_of(), []
    studio.pick_preset("toon")
    studio.after_asking(lambda: done.append("first"))
    tune(studio, band_count=7)
    studio.after_asking(lambda: done.append("second"))
    assert done == ["first"]
    studio.release()
    assert done == ["first", "second"]


def test_saving_keeps_comments_and_is_not_taken_for_an_outside_edit(look_file):
    studio = studio_of(look_file)
    tune(studio, threshold=0.45)
    assert studio.dirty
    studio.save(look_file)
    assert "# Mine." in look_file.read_text()
    assert "threshold = 0.45  # by eye" in look_file.read_text()
    assert not studio.dirty
    assert not studio.poll()


def test_a_reload_over_unsaved_changes_can_be_undone(look_file):
    studio = studio_of(look_file)
    tune(studio, threshold=0.45)
    look_file.write_text(LOOK.replace("0.2", "0.65"))
    assert studio.poll()
    assert (studio.look.material.threshold, studio.dirty) == (0.65, False)
    studio.undo()
    assert (studio.look.material.threshold, studio.dirty) == (0.45, True)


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
    studio = studio_of(look_file)
    good = studio.look
    look_file.write_text(LOOK.replace(old, new).replace("[material]", "[material] "))
    studio.poll()
    assert "mine.toml" in studio.problems["file"]
    assert place in studio.problems["file"]
    assert studio.look == good
    look_file.write_text(LOOK)
    studio.poll()
    assert not studio.problems


def test_a_look_file_that_vanishes_changes_nothing(look_file):
    studio = studio_of(look_file)
    look_file.unlink()
    assert not studio.poll()


def test_an_override_follows_the_look_except_where_it_departs():
    studio = studio_of(wt.Look(wt.TwoBand(threshold=0.1, softness=0), wt.Outline(width=2)))
    studio.target = "Face"
    tune(studio, threshold=-0.3)
    studio.target = None
    tune(studio, threshold=0.4, softness=0.2)
    studio.edit("outline", wt.Outline(width=5))
    assert studio.look == wt.Look(
        wt.TwoBand(threshold=0.4, softness=0.2),
        wt.Outline(width=5),
        overrides={"Face": wt.TwoBand(threshold=-0.3, softness=0.2)},
    )


def test_a_new_override_starts_from_the_glob_that_drew_it():
    studio = studio_of(wt.Look(wt.TwoBand(), overrides={"Fa*": wt.Toon(band_count=5)}))
    studio.target = "Face"
    tune(studio, glossiness=4)
    assert studio.look.overrides["Face"].material == wt.Toon(band_count=5, glossiness=4)


def test_a_dropped_model_keeps_the_look_and_its_own_lights(corpus):
    studio = studio_of(wt.TwoBand(threshold=0))
    tune(studio, threshold=0.3)
    studio.history.settle()
    studio.drag_sun(40, 0)
    studio.open(corpus / "characters/Fox.glb")
    assert "Run" in studio.scene.clips
    assert studio.look.material.threshold == 0.3
    studio.undo()
    assert (studio.look.material.threshold, studio.scene.lights) == (0, [wt.Sun()])


def test_a_dropped_look_waits_for_unsaved_changes(look_file):
    studio = studio_of()
    tune(studio, threshold=0.7)
    studio.open(look_file)
    assert studio.look.material.threshold == 0.7
    studio.release()
    assert (studio.look.material.threshold, studio.file.path) == (0.2, look_file)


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
    studio = studio_of()
    studio.drag_sun(100, -100)
    right, up, _ = studio.scene.lights[0].direction
    assert right > 0.3
    assert up > 0.3


def test_the_command_draws_the_same_picture(corpus, look_file, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    studio = Studio(load_model(corpus / "characters/Fox.glb"), look_file)
    studio.orbit = Orbit(orthographic=True).turned(173, 41)
    studio.drag_sun(-60, 35)
    studio.background, studio.antialias = wt.Color("#204060"), False
    studio.play("Run")
    studio.advance(studio.scene.clips["Run"] + 0.25)
    assert studio.time == 0.25

    command = render_command(studio, (96, 64))
    assert not command.caveats
    cli(*shlex.split(command.text)[1:])
    shown = wt.render(
        studio.scene,
        studio.look,
        studio.camera,
        size=(96, 64),
        clip="Run",
        time=0.25,
        antialias=False,
        background="#204060",
    )
    assert_alike(np.asarray(Image.open("picture.png")), shown)


def test_a_vrm_opens_in_its_own_materials_and_they_can_be_saved(corpus, tmp_path):
    studio = Studio(Model(shapes.scene_of(shapes.quad())))
    studio.open(corpus / "characters/Godette.vrm")
    assert not studio.dirty
    assert not any("--look" in each for each in render_command(studio, (8, 8)).arguments)
    assert_alike(*(wt.render(studio.scene, look, size=(128, 128)) for look in (studio.look, None)))
    embedded = studio.look.overrides["Face"].material.shade_map.picture
    studio.save(tmp_path / "avatar.toml")
    saved = wt.Look.load(tmp_path / "avatar.toml")
    assert saved == studio.look
    assert np.array_equal(
        saved.overrides["Face"].material.shade_map.picture.pixels, embedded.pixels
    )


def test_the_command_says_what_it_cannot_draw():
    studio = studio_of()
    tune(studio, threshold=0.7)
    studio.orbit = studio.orbit.zoomed(1)
    studio.edit_light(0, color="red")
    caveats = " ".join(render_command(studio, (8, 8)).caveats)
    for words in ("Save the look", "zoom", "lights", "built in Python"):
        assert words in caveats
