"""What the Godot exporter writes and says. Only the last test runs Godot."""

import base64
import io
import json
import re
import struct

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from wgsl.params.textures import Picture, Sampling, Texture
from wgtoon.exporters.exporter import unread_outline_parameters
from wgtoon.exporters.godot.shaders import godot_shader
from wgtoon.exporters.godot.text import class_name
from wgtoon.validation.cases import built_in_materials

# The pattern by which Godot's inspector finds a uniform's description.
DESCRIBED = r"/\*\*\s((?:[^*]|\*+[^*/])*)\*+/\s*uniform\s+\w+\s+(\w+)"


def own_model(tmp_path, wgsl, **parameters):
    (tmp_path / "mine.wgsl").write_text(wgsl)
    annotations = {name: kind for name, (kind, _) in parameters.items()}
    values = {name: wt.param(default=default) for name, (_, default) in parameters.items()}
    body = {"__annotations__": annotations, "shader": tmp_path / "mine.wgsl", **values}
    return type("Mine", (wt.Material,), body)


@pytest.mark.parametrize(
    "values", [*built_in_materials(), wt.Outline()], ids=lambda each: type(each).__name__
)
def test_every_parameter_is_a_described_uniform_of_the_same_name(values):
    described = {name: doc for doc, name in re.findall(DESCRIBED, godot_shader(values).code)}
    for name, parameter in values.parameters.items():
        assert parameter.doc.split("`")[0].strip() in described[name]


def test_a_description_cannot_end_its_comment_or_hold_a_tag(every_construct):
    code = godot_shader(every_construct()).code
    described = {name: doc for doc, name in re.findall(DESCRIBED, code)}
    assert described["length_"] == "* / uniform int evil; / * \\ "
    assert described["sample"] == (
        "[lb]url=x[rb]A [code]tag[/code][lb]/url[rb] #include __CLASS__ "
    )


def test_the_formulas_come_from_the_wgsl(tmp_path):
    model = own_model(
        tmp_path, "fn shade(s: Surface) -> vec3f { return vec3f(luminance(s.albedo)); }"
    )
    code = godot_shader(model()).code
    assert "vec3(0.2126, 0.7152, 0.0722)" in code
    assert "halftone" not in code


def test_a_model_may_need_to_know_of_its_textures_at_compile_time(tmp_path):
    wgsl = "const GAIN = select(0.125, 0.875, HAS_DECAL);\n"
    wgsl += "fn shade(s: Surface) -> vec3f { return s.albedo * GAIN; }"
    model = own_model(tmp_path, wgsl, decal=(wt.TextureLike, None))
    assert "0.125" in godot_shader(model()).code
    assert "0.875" in godot_shader(model(decal=np.zeros((2, 2), np.uint8))).code


def test_a_broken_model_is_located_and_nothing_is_written(tmp_path):
    model = own_model(tmp_path, "fn shade(s: Surface) -> vec3f {\n return missing;\n}")
    with pytest.raises(wt.ShaderError, match=r"mine\.wgsl:2:"):
        wt.export_godot(wt.Look(wt.Toon(), overrides={"Face": model()}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_model_with_bindings_of_its_own_is_refused(tmp_path):
    wgsl = "@group(2) @binding(0) var<uniform> gain: f32;\n"
    wgsl += "fn shade(s: Surface) -> vec3f { return s.albedo * gain; }"
    with pytest.raises(wt.ShaderError, match="own bindings"):
        wt.export_godot(own_model(tmp_path, wgsl)(), tmp_path / "out")


def test_materials_of_one_model_share_a_shader_and_equal_ones_a_resource(tmp_path):
    overrides = {"a": wt.TwoBand(threshold=0.4), "b": wt.TwoBand(threshold=0.4), "c": wt.Toon()}
    done = wt.export_godot(wt.Look(wt.TwoBand(threshold=0.25), wt.Outline(), overrides), tmp_path)
    shaders = sorted(path.name for path in done if path.suffix == ".gdshader")
    assert shaders == ["outline.gdshader", "toon.gdshader", "two_band.gdshader"]
    assert len(list(tmp_path.glob("overrides/material*"))) == 2
    assert "shader_parameter/threshold = 0.25\n" in (tmp_path / "material.tres").read_text()


def test_a_colour_textures_mipmaps_are_averaged_in_linear_light(tmp_path):
    stripes = np.array([[0, 255], [0, 255]], np.uint8)
    wt.export_godot(wt.Ramp(emission_map=stripes, normal_map=stripes), tmp_path)
    for name, grey in (("emission_map", 188), ("normal_map", 128)):
        text = (tmp_path / f"textures/{name}.tres").read_text()
        data = base64.b64decode(re.search(r'PackedByteArray\("(.*)"\)', text)[1])
        assert struct.unpack_from("<3I", data, 8) == (2, 2, 2)
        smallest = Image.open(io.BytesIO(data[data.rindex(b"\x89PNG") :]))
        assert smallest.convert("L").getpixel((0, 0)) == grey


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hero", "HeroLook"),
        ("hero_look", "HeroLook"),
        ('3d "x"', "Look3dXLook"),
        ("Node", "NodeLook"),
    ],
)
def test_the_node_is_named_after_its_folder(text, name):
    assert class_name(text) == name


def test_the_command_names_what_differs_and_what_is_left_out(cli, tmp_path):
    look = wt.Look(
        wt.Layered(), wt.Outline(), lines=wt.Lines(), bloom=wt.Bloom(), ground=wt.Ground()
    )
    look.save(tmp_path / "look.toml")
    output = cli("export", "godot", "--look", tmp_path / "look.toml", "-o", tmp_path / "a b").out
    assert "ABLook" in output
    assert re.findall(r"(?m)^  (\w+): ", output) == [
        "shadows",
        "lights",
        "Compatibility",
        "outline",
    ]
    assert re.search(r"Left out.*: lines, bloom, ground, occlusion, measured thickness\.", output)
    mirrored = Texture(Picture(np.zeros((2, 2, 4), np.uint8)), Sampling(wrap_u="mirror-repeat"))
    done = wt.export_godot(wt.TwoBand(threshold_map=mirrored), tmp_path / "plain")
    assert ("textures" in done.differing, done.left_out) == (True, ())


def test_an_outline_parameter_that_a_target_never_reads_is_reported():
    look = wt.Look(wt.Toon(), wt.Outline(multiply=0.5, crease_width=0.5))
    assert unread_outline_parameters(look, godot_shader(look.outline).wgsl) == ()
    unread = unread_outline_parameters(look, godot_shader(look.material).wgsl)
    assert unread == ("outline.multiply", "outline.crease_width")


def test_a_missing_godot_says_how_to_get_it(cli, cli_error, monkeypatch, tmp_path):
    monkeypatch.setenv("WGTOON_GODOT", "none")
    assert "godotengine.org" in cli_error("validate", "--godot")
    assert "godotengine.org" in re.sub(r"\s", "", cli("doctor").out)
    monkeypatch.setenv("WGTOON_GODOT", str(tmp_path / "missing"))
    assert "WGTOON_GODOT" in cli_error("validate", "--godot")


def test_the_command_compares_a_model_that_godot_cannot_read(godot, cli, cli_error, tmp_path):
    Image.new("RGB", (4, 4), "teal").save(tmp_path / "skin.png")
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    command = ("validate", tmp_path / "a.obj", "--godot", "--size", "64x48", "-o")
    assert "part of the model" in cli_error(*command, tmp_path / "skin.png")
    report = json.loads(cli(*command, tmp_path / "both.png", "--json").out)
    assert report["passed"]
    assert report["godot"]["within_2"] >= 0.995
    assert [each["where"].split(", ")[1] for each in report["checks"]] == [
        *["Forward+"] * 2,
        *["Compatibility"] * 2,
    ]
    picture = np.asarray(Image.open(tmp_path / "both.png"))
    assert picture.shape == (4 * 48, 3 * 64, 4)
    assert (picture[:48, 64:128, :3] == (0, 128, 128)).all(axis=-1).mean() > 0.1
