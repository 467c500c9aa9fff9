"""The panel and the picture, driven by pointer and keys."""

from types import SimpleNamespace
from typing import Literal

import numpy as np
import pytest
import wgpu
from PIL import Image

import wgtoon as wt
from support import shapes
from support.pixels import assert_alike, centre
from support.sheets import painted
from wgsl.params.material import MODELS
from wgtoon.looks.file import preset_names
from wgtoon.looks.look import SECTIONS
from wgtoon.viewer.orbit import Orbit
from wgtoon.viewer.panel import theme
from wgtoon.viewer.state import Model, ViewerState, load_model
from wgtoon.viewer.views import unlisted

OWN = """// Mine.
fn shade(surface: Surface) -> vec3f {
    if material.show == SHOW_GLOW { return vec3f(0.0, 0.0, 1.0); }
    return vec3f(1.0, 0.0, 0.0);
}
"""


def state_of(look=None, shape=None):
    scene = wt.Scene()
    scene.add(wt.Mesh(**shape or shapes.sphere(rings=16)), name="Ball")
    return ViewerState(Model(scene), look)


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.wgsl").write_text(OWN)
    with unlisted():

        class Own(wt.Material):
            shader = tmp_path / "own.wgsl"

            steps: int = wt.param(default=1, range=(0, 10), doc="How many steps there are.")
            glows: bool = wt.param(default=False)
            grain: Literal["fine", "coarse"] = wt.param(default="fine")
            decal: wt.TextureLike = wt.param(default=None)
            show: Literal["all", "glow"] = wt.param(default="all")
            tones: wt.RampLike = wt.param(default=[(0, "black"), (1, "white")])

        yield Own


@pytest.mark.parametrize("pixel_ratio", [1, 1.5, 2])
def test_the_picture_has_every_pixel_of_the_screen(user_of, on_backdrop, pixel_ratio):
    user = user_of(state_of(), (120, 260), pixel_ratio=pixel_ratio)
    expected = wt.render(user.state.scene, None, user.viewer.camera, size=user.size)
    assert_alike(user.picture, on_backdrop(expected))


def test_a_slider_builds_no_pipeline_and_uploads_no_mesh(user_of, monkeypatch):
    shape = shapes.sphere(rings=48)
    user = user_of(state_of("anime", shape))
    before, built, buffers = user.picture, [], []
    device = type(wt.Renderer((1, 1)).adapter.handle.request_device_sync())

    def spy(name, log):
        original = getattr(device, name)

        def spying(*arguments, **keywords):
            log.append(made := original(*arguments, **keywords))
            return made

        monkeypatch.setattr(device, name, spying)

    for name in ("create_shader_module", "create_render_pipeline", "create_compute_pipeline"):
        spy(name, built)
    spy("create_buffer_with_data", buffers)
    user.drag(*(user.control("Threshold", share) for share in (0.5, 0.7, 1.2)))
    user.click("Effects")
    user.drag(*(user.control("Width", share) for share in (0.5, 0.7, 1.2)))

    assert (user.viewer.look.material.threshold, user.viewer.look.outline.width) == (0.8, 12)
    assert (user.picture != before).any()
    assert not built
    assert not buffers


def test_hovering_draws_no_new_picture(user_of, monkeypatch):
    user = user_of(state_of())
    monkeypatch.setattr(wt.Renderer, "draw", lambda *_: pytest.fail("it drew"))
    x, y = user.at("Threshold")
    user.send("pointer_move", x=x, y=y)
    user.wait()
    assert "Where the shadow begins." in user.words


def test_the_pointer_orbits_pans_zooms_and_drags_the_sun(user_of):
    user = user_of(state_of())
    state = user.state
    state.orbit = Orbit(30, 12)
    user.drag((100, 100), (120, 110), (150, 125))
    assert (state.orbit.yaw, state.orbit.pitch, state.orbit.zoom, state.orbit.target) == (
        10,
        22,
        1,
        None,
    )
    user.drag((100, 100), (120, 110), button=2)
    user.send("wheel", dx=0, dy=-100)
    assert state.orbit.zoom > 1
    assert state.orbit.target
    user.press("f")
    assert (state.orbit.yaw, state.orbit.zoom, state.orbit.target) == (10, 1, None)
    user.send("key_down", key="Control")
    user.drag((20, 100), (190, 100))
    assert state.scene.lights[0].direction[0] > 0
    assert state.orbit.yaw == 10


def test_undo_and_reset(user_of):
    user = user_of(state_of(wt.TwoBand(threshold=0.25)))
    user.drag(*(user.control("Threshold", share) for share in (0.1, 0.5, 1.2)))
    user.press("Control", "z")
    assert user.viewer.look.material.threshold == 0.25
    user.press("Control", "Shift", "z")
    assert user.viewer.look.material.threshold == 0.8
    user.click(theme.RESET)
    assert user.viewer.look.material.threshold == 0.25


def test_a_users_model_gets_a_control_of_each_kind(user_of, own, tmp_path):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "red.png")
    user = user_of(state_of(own()))
    user.drag(user.control("Steps", 0.7))
    user.drag(user.control("Glows", 0.05))
    user.choose("Grain", "Coarse")
    user.drag(user.control("Decal"))
    user.enter(tmp_path / "red.png")
    left, middle = user.at("strip")
    user.drag((left + 100, middle), (left + 200, middle), (left + 400, middle))
    user.choose("Tones", "Stepped")

    material = user.viewer.look.material
    assert (material.steps, material.glows, material.grain) == (7, True, "coarse")
    assert material.decal.picture.path == tmp_path / "red.png"
    assert [position for position, _ in material.tones.stops] == [0, 1, 1]
    assert 0.25 < material.tones.stops[1][1].rgba[0] < 0.4
    assert material.tones.filter == "nearest"


def test_every_model_effect_and_preset_has_controls(user_of, monkeypatch):
    monkeypatch.setattr("wgtoon.viewer.viewport.Viewport.update", lambda _: None)
    user = user_of(state_of(), (64, 400))
    for model in [each for each in MODELS.values() if each.__module__.startswith("wgsl.")]:
        user.viewer.look = model()
        user.wait(1)
        for name in model.parameters.keys() - {"show"}:
            assert name.split("_", 1)[-1].replace("_", " ") in user.words.lower()
    user.viewer.look = user.viewer.look.replace(**{k: kind() for k, kind in SECTIONS.items()})
    user.click("Effects")
    for name in {name for kind in SECTIONS.values() for name in kind.parameters}:
        assert name.split("_", 1)[-1].replace("_", " ") in user.words.lower()
    user.drag(user.control("Preset"))
    for name in preset_names():
        assert name.replace("_", " ") in user.words.lower()
    user.click("Anime")
    assert user.viewer.look == wt.Look.load("anime")


def test_a_part_is_overridden_alone(user_of):
    user = user_of(state_of(wt.TwoBand(threshold=0)))
    user.choose("Apply to", "Ball")
    user.drag(user.control("Threshold"), user.control("Threshold", 1.2))
    overrides = {"Ball": wt.TwoBand(threshold=0.8)}
    assert user.viewer.look == wt.Look(wt.TwoBand(threshold=0), overrides=overrides)
    user.click(theme.REMOVE)
    assert not user.viewer.look.overrides


def test_lights_are_added_changed_and_removed(user_of):
    user = user_of(state_of())
    user.click("Lights")
    user.click(f"{theme.ADD}  Sun")
    user.drag(user.control("Intensity"), user.control("Intensity", 1.2))
    assert [light.intensity for light in user.state.scene.lights] == [1, 3]
    user.click(theme.REMOVE)
    assert user.state.scene.lights == [wt.Sun()]


@pytest.mark.parametrize("kind", ["Point light", "Spot light"])
def test_a_new_lamp_lights_the_model_and_can_be_tuned(user_of, kind):
    user = user_of(state_of(), (200, 640))
    user.click("Lights")
    user.click(theme.REMOVE)
    dark = user.picture.astype(int)
    user.click(f"{theme.ADD}  {kind}")
    assert (user.picture - dark).max() > 50
    user.drag(user.control("Range", 0), user.control("Range", 0.5), user.control("Range", 1))
    assert user.state.scene.lights[0].range > 0
    user.drag(user.control("Range", 1), user.control("Range", 0), user.control("Range", -3))
    assert user.state.scene.lights[0].range is None
    assert not user.state.problems


def test_views_leave_the_look_alone(user_of, own):
    user = user_of(state_of(own(), shapes.quad()))
    user.state.orbit = Orbit(0, 0, orthographic=True)

    def seen(view):
        user.drag((40, user.size[1] + 22))
        user.click(view)
        return user.picture

    assert centre(seen("Glow")) == [0, 0, 255, 255]
    assert centre(seen("Normal map")) == pytest.approx([127.5, 127.5, 255, 255], abs=1)
    grid = seen("UV grid").astype(int)
    assert grid[260, 180, 0] > grid[260, 20, 0] + 100
    assert grid[340, 100, 1] > grid[180, 100, 1] + 100
    assert centre(seen("Shaded")) == [255, 0, 0, 255]
    assert user.viewer.look == wt.Look(own())


def test_a_clip_is_played_and_scrubbed(user_of, corpus):
    user = user_of(state_of(), (600, 300))
    user.viewer.drop(corpus / "characters/Fox.glb")
    user.wait()
    user.drag((200, 322))
    user.click("Walk")
    assert (user.state.clip, user.state.playing) == ("Walk", True)
    user.drag((420, 322), (700, 322))
    assert not user.state.playing
    assert user.state.time == pytest.approx(user.state.scene.clips["Walk"], abs=1e-3)
    user.send("char", data=" ")
    assert user.state.playing


def test_wgsl_reloads_and_a_broken_edit_keeps_the_last_picture(user_of, own):
    user = user_of(state_of(own()), (200, 300))
    ball = (225, 100)
    assert user.picture[ball].tolist() == [255, 0, 0, 255]
    own.shader.write_text(OWN.replace("1.0, 0.0, 0.0", "0.0, 1.0, 0.00"))
    user.wait()
    assert user.picture[ball].tolist() == [0, 255, 0, 255]

    own.shader.write_text(OWN.replace("vec3f(1.0, 0.0, 0.0)", "oops"))
    user.wait()
    assert "own.wgsl:4:" in user.words
    user.state.antialias = False  # A new pipeline, which must come from the good text.
    user.wait()
    assert user.picture[ball].tolist() == [0, 255, 0, 255]

    own.shader.write_text(OWN)
    user.wait()
    assert "own.wgsl" not in user.words
    assert user.picture[ball].tolist() == [255, 0, 0, 255]
    assert type(user.viewer.look.material) is own is MODELS["own"]


def test_a_file_that_cannot_be_opened_is_reported(user_of, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello")
    user = user_of(state_of())
    user.viewer.drop(tmp_path / "notes.txt")
    user.wait()
    assert "notes.txt is not a model" in user.words
    user.click("Dismiss")
    assert "notes.txt" not in user.words


def test_the_buttons_write_a_look_a_picture_and_a_crate(user_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shot.png").write_text("precious")
    user = user_of(state_of(wt.TwoBand(threshold=0.3)))
    user.click("Save look")
    user.enter("mine")
    assert wt.Look.load("mine.toml") == wt.Look(wt.TwoBand(threshold=0.3))

    user.press("Control", "p")
    user.enter("shot.png")
    assert (tmp_path / "shot.png").read_text() == "precious"
    user.click("Save")
    expected = wt.render(user.state.scene, "mine.toml", user.viewer.camera, size=user.size)
    assert_alike(np.asarray(Image.open("shot.png")), expected)

    user.click("Export to Bevy")
    user.enter(tmp_path)
    assert not (tmp_path / "Cargo.toml").exists()
    user.enter("my_toon")
    assert (tmp_path / "my_toon/Cargo.toml").is_file()


@pytest.mark.parametrize(
    ("answer", "closed", "threshold"),
    [("Cancel", False, 0), ("Discard", True, 0), ("Save", True, 0.8)],
)
def test_closing_with_unsaved_changes_asks_first(user_of, tmp_path, answer, closed, threshold):
    wt.Look(wt.TwoBand(threshold=0)).save(tmp_path / "mine.toml")
    user = user_of(state_of(tmp_path / "mine.toml"))
    user.viewer.look = wt.TwoBand(threshold=0.8)
    user.viewer.ask_to_close()
    user.wait()
    assert not user.canvas.get_closed()
    user.click(answer)
    assert user.canvas.get_closed() == closed
    assert wt.Look.load(tmp_path / "mine.toml").material.threshold == threshold


@pytest.mark.parametrize(
    ("keys", "name"), [(("Control", "p"), "t.png"), (("Control", "s"), "b.mtl")]
)
def test_the_models_own_files_are_not_saved_over(user_of, tmp_path, keys, name):
    Image.new("RGB", (2, 2)).save(tmp_path / "t.png")
    (tmp_path / "a.mtl").write_text("newmtl A\nmap_Ks t.png\n")
    (tmp_path / "b.mtl").write_text("# Blender writes this when there are no materials.\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    before = (tmp_path / name).read_bytes()
    user = user_of(ViewerState(load_model(tmp_path / "a.obj")))
    user.press(*keys)
    user.enter(tmp_path / name)
    user.click("Save")
    assert "part of the model" in user.words
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("radius", [0.001, 1000])
@pytest.mark.parametrize("units", ["World", "Screen"])
def test_the_width_follows_its_units(user_of, units, radius):
    user = user_of(state_of(wt.Look(wt.TwoBand(), wt.Outline(6)), shapes.sphere(radius, 16)))

    def pixels():
        image = wt.render(user.state.scene, user.viewer.look, size=(720, 720), antialias=False)
        return (image[360] == (0, 0, 0, 255)).all(axis=1).sum() / 2

    user.click("Effects")
    user.choose("Units", units)
    assert user.viewer.look.outline.units == units.lower()
    assert pixels() == pytest.approx(6, abs=1.5)
    user.drag(user.control("Width", 0.75))
    assert pixels() == pytest.approx(9, abs=1.5)


def test_a_refused_frame_is_asked_for_until_one_is_drawn(user_of, monkeypatch):
    user, asked = user_of(state_of()), []
    user.wait(5)

    def refuse(*_):
        raise wgpu.DrawCancelled("Occluded")

    monkeypatch.setattr(user.canvas, "request_draw", lambda: asked.append(1))
    with monkeypatch.context() as covered:
        covered.setattr(type(user.canvas.get_wgpu_context()), "get_current_texture", refuse)
        user.wait(5)
        user.viewer.poll()
    assert asked
    user.wait(5)
    asked.clear()
    user.viewer.poll()
    assert not asked


def test_on_macos_the_command_key_is_named_and_works(user_of, monkeypatch):
    monkeypatch.setattr(theme, "sys", SimpleNamespace(platform="darwin"))
    user = user_of(state_of(wt.TwoBand(threshold=0.25)))
    user.drag(user.control("Threshold", 0.9))
    user.press("Meta", "z")
    assert user.viewer.look.material.threshold == 0.25
    user.click("Lights")
    x, y = user.at(theme.HELP)
    user.send("pointer_move", x=x, y=y)
    user.wait()
    assert "Cmd-click" in user.words
    assert "Ctrl" not in user.words


def test_a_colour_is_picked_from_the_model_and_recoloured(user_of):
    scene = wt.Scene()
    scene.add(painted(shapes.sphere(rings=8), "red"))
    user = user_of(ViewerState(Model(scene), wt.TwoBand()), (200, 700))
    user.click("Effects")
    user.click("Recolor")
    user.click("Swatch 0")
    assert user.viewer.look.recolor == wt.Recolor({"red": "red"})
    user.drag(user.control("To", 0.3))
    user.press("Control", "a")
    user.enter("#0000FFFF")
    assert user.viewer.look.recolor == wt.Recolor({"red": "blue"})
    assert np.abs(user.picture[335, 90, :3] - np.int16([0, 0, 255])).max() <= 1
