"""Changing and saving the materials that an avatar brings with it."""

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from loading.samples import MTOON
from support import shapes
from support.gltf import Gltf
from wgtoon.cli.options import LookOptions
from wgtoon.viewer.state import ViewerState, load_model

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
LINE = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01}


def avatar(folder, names=("Face", "Body", "Eyes"), shade_map=None, file="avatar.vrm"):
    """Three quads in shade, in a row: red, green and blue. The last has no outline."""
    gltf = Gltf()
    gltf.json["extensions"] = {"VRMC_vrm": {"specVersion": "1.0"}}
    for x, name in enumerate(names):
        fields = {"shadeColorFactor": np.eye(3)[x].tolist(), "shadingShiftFactor": -2 - x}
        fields |= LINE | {"outlineWidthFactor": 0.01 * (2 - x)}
        if shade_map:
            texture = gltf.texture([[shade_map]])
            fields |= {"shadeColorFactor": [1, 1, 1], "shadeMultiplyTexture": texture}
        material = gltf.material(name=name, extensions={MTOON: fields})
        mesh = gltf.mesh(**shapes.quad(0.45), material=material)
        gltf.node(name=f"Quad{x}", mesh=mesh, translation=[x - 1, 0, 0])
    return gltf.save(folder, file)


@pytest.fixture
def colors(cli, tmp_path):
    def render(model, *options):
        view = ("--yaw", 0, "--pitch", 0, "--ortho", "--sun", "0,0,1", "--size", "33x11")
        cli("render", model, *view, *options, "-o", tmp_path / "out.png")
        return np.asarray(Image.open(tmp_path / "out.png"))[5, [11, 16, 21], :3].tolist()

    return render


@pytest.mark.parametrize("names", [("Face", "Body", "Eyes"), ("", "", ""), ("Skin", "Skin", "*")])
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("bloom=true", [RED, GREEN, BLUE]),
        ("material.shade_color=blue", [BLUE] * 3),
        ("material.shading_shift=0", [WHITE] * 3),
        ("overrides.Quad1.material.shade_color=blue", [RED, BLUE, BLUE]),
    ],
)
def test_a_setting_changes_the_avatars_own_materials(colors, tmp_path, names, setting, expected):
    assert colors(avatar(tmp_path, names), "--set", setting) == expected


@pytest.mark.parametrize(
    ("settings", "lines"),
    [
        (["outline.color=red"], [(0.02, "world"), (0.01, "world"), None]),
        (["outline.width=0.005"], [(0.005, "world"), (0.005, "world"), None]),
        (["outline.width=3"], [(3, "pixels"), (3, "pixels"), None]),
        (["outline.width=3", "outline.units=world"], [(3, "world"), (3, "world"), None]),
        (["overrides.F*.outline=false"], [None, (0.01, "world"), None]),
        (["outline=false"], [None] * 3),
    ],
)
def test_a_setting_reaches_the_lines_that_the_avatar_has(tmp_path, settings, lines):
    look = LookOptions(settings=settings).choose().for_scene(wt.load(avatar(tmp_path)))
    outlines = [look.overrides[name].outline for name in ("Face", "Body", "Eyes")]
    assert [each and (each.width, each.units) for each in outlines] == lines


def test_each_model_of_a_batch_keeps_its_own_look(cli, cli_error, tmp_path):
    plain = Gltf()
    plain.node(mesh=plain.mesh(**shapes.cube()))
    models = avatar(tmp_path), plain.save(tmp_path)
    for folder, options in (("a", ()), ("b", ("--set", "bloom=false"))):
        cli("render", *models, "--size", 24, *options, "-o", tmp_path / folder)
    for name in ("avatar.png", "model.png"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    typo = ("--set", "material.shade_colour=red", "-o", tmp_path / "c.png")
    assert 'Did you mean "shade_color"' in cli_error("render", models[0], *typo)


def test_everything_reaches_each_material_that_the_user_has_not_changed(tmp_path):
    state = ViewerState(load_model(avatar(tmp_path)))
    state.target = "Eyes"
    state.edit("material", state.look.overrides["Eyes"].material.replace(shade_color="white"))
    state.target = None
    for color in ("navy", "teal"):
        state.edit("material", state.look.material.replace(shade_color=color))
    state.edit("outline", state.look.outline.replace(width=2, units="pixels"))

    face, body, eyes = (state.look.overrides[name] for name in ("Face", "Body", "Eyes"))
    assert [(x.material.shade_color, x.material.shading_shift) for x in (face, body, eyes)] == [
        (wt.Color("teal"), -2),
        (wt.Color("teal"), -3),
        (wt.Color("white"), -4),
    ]
    assert [x.outline and x.outline.width for x in (face, body, eyes)] == [2, 2, None]
    state.edit("material", wt.Toon())
    state.edit("outline", None)
    assert state.look.overrides["Face"] == state.look.overrides["Body"] == wt.Look(wt.Toon())


def test_a_saved_look_keeps_its_textures_off_other_models(colors, tmp_path):
    first, look = avatar(tmp_path, shade_map=RED), tmp_path / "saved.toml"
    ViewerState(load_model(first)).save(look)
    assert [image.path.parent.name for image in wt.Look.load(look).images] == ["saved_textures"]
    assert colors(first, "--look", look) == [RED] * 3
    assert colors(avatar(tmp_path, shade_map=GREEN, file="b.vrm"), "--look", look) == [GREEN] * 3
    assert colors(avatar(tmp_path, file="plain.vrm"), "--look", look) == [WHITE] * 3


def test_saving_replaces_no_texture_and_survives_a_repainted_one(tmp_path):
    model, look = avatar(tmp_path, shade_map=RED), tmp_path / "saved.toml"
    state = ViewerState(load_model(model))
    state.save(look)
    [repainted] = (tmp_path / "saved_textures").iterdir()
    Image.new("RGB", (4, 4)).save(repainted)
    state.save(look)
    ViewerState(load_model(model)).save(look)
    assert Image.open(repainted).size == (4, 4)
    [image] = wt.Look.load(look).images
    assert Image.open(image).getpixel((0, 0)) == (*RED, 255)


@pytest.mark.parametrize("name", ["characters/Godette.vrm", "avatars/suzuha.vrm"])
def test_a_real_avatar_draws_the_same_in_its_saved_look(corpus, tmp_path, name):
    state = ViewerState(load_model(corpus / name))
    state.save(tmp_path / "avatar.toml")
    for file, look in (("a.png", None), ("b.png", tmp_path / "avatar.toml")):
        wt.still(state.scene, tmp_path / file, look, size=(96, 96))
    a, b = (np.asarray(Image.open(tmp_path / each), int) for each in ("a.png", "b.png"))
    assert np.abs(a - b).max() <= 1
