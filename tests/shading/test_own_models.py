"""A user's model: one subclass and one WGSL file."""

import gc
import weakref
from typing import Literal

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.pixels import centre, colors_in

STRIPED = """
fn shade(surface: Surface) -> vec3f {
    if material.source == SOURCE_DECAL {
        return decal_at(surface.uv).rgb * f32(material.shown);
    }
    return tones_at(facing(surface, light_at(surface, 0u).direction), 0.0);
}
"""


@pytest.fixture(scope="module")
def striped(tmp_path_factory):
    path = tmp_path_factory.mktemp("shader") / "striped.wgsl"
    path.write_text(STRIPED)

    class Striped(wt.Material):
        shader = path

        tones: wt.RampLike = wt.param(default=["black", "white"], filter="nearest")
        shown: bool = wt.param(default=True)
        decal: wt.TextureLike = wt.param(default=None, absent=(0, 1, 0, 1))
        source: Literal["ramp", "decal"] = wt.param(default="ramp")

    return Striped


def drawn(material, sun=(0, 0, 1), shape=None, antialias=False):
    scene = shapes.scene_of(shape or shapes.quad(2), sun)
    return wt.render(scene, material, shapes.front_camera(), size=(64, 64), antialias=antialias)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_a_ramp_is_clamped_and_coloured_and_needs_no_uvs(striped, filter):
    material = striped(
        tones=wt.ColorRamp(np.array([[(200, 30, 90), (20, 220, 140)]], np.uint8), filter)
    )
    plane = shapes.without(shapes.quad(2), "uvs")
    assert colors_in(drawn(material, (0, 0, -1), plane)) == {(200, 30, 90, 255)}
    assert colors_in(drawn(material, (0, 0, 1), plane)) == {(20, 220, 140, 255)}


def test_stops_blend_in_linear_light_or_hold(striped):
    stops, sun = [(0.2, "black"), (0.8, "white")], (0.75**0.5, 0, 0.5)
    assert centre(drawn(striped(tones=wt.ColorRamp(stops)), sun))[0] == pytest.approx(187.5, abs=1)
    assert centre(drawn(striped(tones=stops), sun))[0] == 0


def test_a_stepped_ramp_is_smoothed_only_at_its_edge(striped):
    image = drawn(striped(), shape=shapes.sphere(1.2), antialias=True)
    levels = image[image[..., 3] == 255, 0]
    assert 0.01 < ((levels > 0) & (levels < 255)).mean() < 0.08


def test_textures_switches_and_choices_reach_the_shader(striped):
    decal = np.full((2, 2, 3), (10, 128, 250), np.uint8)
    assert centre(drawn(striped(source="decal"))) == [0, 255, 0, 255]
    assert centre(drawn(striped(source="decal", decal=decal))) == [10, 128, 250, 255]
    assert centre(drawn(striped(source="decal", shown=False))) == [0, 0, 0, 255]


def test_image_paths_in_a_look_file_are_relative_to_it(striped, tmp_path, monkeypatch):
    (tmp_path / "textures").mkdir()
    Image.new("RGB", (4, 1), "red").save(tmp_path / "textures/red.png")
    look = wt.Look(
        striped(tones=tmp_path / "textures/red.png", decal=tmp_path / "textures/red.png")
    )
    look.save(tmp_path / "looks/mine.toml")
    assert '"../textures/red.png"' in (tmp_path / "looks/mine.toml").read_text()
    monkeypatch.chdir(tmp_path / "textures")
    assert wt.Look.load("../looks/mine.toml") == look


def test_a_look_names_any_image_that_it_takes_from_elsewhere(striped, tmp_path):
    Image.new("RGB", (4, 1), "red").save(tmp_path / "private.png")
    wt.Look(striped(decal=tmp_path / "private.png")).save(tmp_path / "downloads/gift.toml")
    with pytest.warns(wt.WgtoonWarning, match=r"outside its folder: .*private\.png"):
        wt.Look.load(tmp_path / "downloads/gift.toml")


def test_a_compile_error_names_the_users_file_and_line(tmp_path):
    (tmp_path / "mine.wgsl").write_text("// one\nfn shade(s: Surface) -> vec3f {\n return oops;\n}")

    class Broken(wt.Material):
        shader = tmp_path / "mine.wgsl"

    with pytest.raises(wt.ShaderError, match=r"(?s)oops.*mine\.wgsl:3:"):
        drawn(Broken())


def test_a_shader_that_fails_keeps_no_scene_alive(tmp_path):
    (tmp_path / "mine.wgsl").write_text("fn shade(surface: Surface) -> vec3f { return lost; }")

    class Leaky(wt.Material):
        shader = tmp_path / "mine.wgsl"

    scene = shapes.scene_of(shapes.quad())
    with pytest.raises(wt.ShaderError):
        wt.render(scene, Leaky(), size=(8, 8))
    scene = weakref.ref(scene)
    gc.collect()
    assert scene() is None


def test_a_shader_that_failed_is_read_again_once_it_is_mended(tmp_path):
    path, scene = tmp_path / "mended.wgsl", shapes.scene_of(shapes.quad(2))

    class Mended(wt.Material):
        shader = path

    path.write_text("fn shade(surface: Surface) -> vec3f { return green; }")
    with pytest.raises(wt.WgtoonError, match="green"):
        wt.render(scene, Mended(), size=(8, 8))
    path.write_text("fn shade(surface: Surface) -> vec3f { return vec3f(0.0, 1.0, 0.0); }")
    assert centre(wt.render(scene, Mended(), size=(8, 8))) == [0, 255, 0, 255]


@pytest.mark.parametrize("name", ["smooth", "filter", "target", "active", "dyn", "model", "Big"])
def test_reserved_names_are_refused_when_the_class_is_defined(name):
    with pytest.raises(wt.WgtoonError, match=name):
        type("Mine", (wt.Material,), {"__annotations__": {name: float}, name: wt.param(default=1)})
