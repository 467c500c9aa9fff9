"""A model's names become valid in every language, or are refused when its class is defined."""

import re
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wgtoon as wt
from bevy_export.shaders import surface_shader
from bevy_export.versions import VERSIONS
from support import shapes
from support.pixels import centre
from wgsl.compose.naga import NAGA_MAJOR, find_naga, run_naga
from wgtoon.exporters.glsl import webgl_shader


def define(path="", **annotations):
    defaults = {wt.RampLike: ["black"], wt.TextureLike: None}
    values = {
        name: wt.param(default=defaults[kind] if kind in defaults else kind.__args__[0])
        for name, kind in annotations.items()
    }
    return type("Named", (wt.Material,), {"__annotations__": annotations, "shader": path, **values})


@pytest.fixture(scope="module")
def white(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "white.wgsl"
    path.write_text("fn shade(surface: Surface) -> vec3f { return vec3f(1.0); }")
    return path


def test_choices_with_punctuation_become_constants_in_wgsl_and_rust(tmp_path):
    (tmp_path / "mine.wgsl").write_text(
        "fn shade(surface: Surface) -> vec3f {\n"
        "    let mode = vec3u(material.mode);\n"
        "    return vec3f(mode == vec3u(MODE_SOFT_LIGHT, MODE_2_TONE, MODE_顔));\n}",
        encoding="utf-8",
    )
    choices = ("soft-light", " 2 (tone)", "顔", "x = 1u; */ const y")
    mine = define(tmp_path / "mine.wgsl", mode=Literal[choices])
    scene = shapes.scene_of(shapes.quad(2), (0, 0, 1))
    for at, choice in enumerate(choices):
        image = wt.render(scene, mine(mode=choice), shapes.front_camera(), size=(8, 8))
        assert centre(image)[:3] == [255 * (at == channel) for channel in range(3)]
    wt.export_bevy(mine(mode=choices[3]), tmp_path / "crate")
    rust = (tmp_path / "crate/src/materials.rs").read_text(encoding="utf-8")
    names = ["MODE_SOFT_LIGHT", "MODE_2_TONE", "MODE_顔", "MODE_X_1U_CONST_Y"]
    assert re.findall(r"pub const (MODE\w*): ", rust) == names
    assert re.findall(r"Mode::(\w+);", rust) == ["SoftLight", "Mode2Tone", "顔", "X1uConstY"]


@given(
    st.lists(
        st.text(st.sampled_from("aA1_- ;\n/ßé\u0301顔²½💡"), max_size=4), min_size=1, max_size=3
    )
)
def test_any_choices_compile_or_are_refused(white, choices):
    try:
        model = define(white, mode=Literal[tuple(choices)])
    except wt.InvalidValueError:
        return
    run_naga(find_naga(NAGA_MAJOR), webgl_shader(model()))


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ({"mode": Literal["a-b", "a b"]}, "'a-b' .* and the choice 'a b' .* both be MODE_A_B"),
        ({"mode": Literal["soft", "Soft"]}, "both be MODE_SOFT"),
        ({"mode": Literal["\u00e9", "e\u0301"]}, "both be MODE_É"),
        ({"rim": Literal["side_on"], "rim_side": Literal["on"]}, "both be RIM_SIDE_ON"),
        ({"has": Literal["decal"], "decal": wt.TextureLike}, "both be HAS_DECAL"),
        ({"mode": Literal["+", "-"]}, r"choice '\+'"),
        ({"mode": Literal[1, 2]}, "choice 1"),
        ({"edge": Literal["on", "off"]}, "EDGE_ON, a name that wgtoon uses"),
        ({"most": Literal["suns"]}, "MOST_SUNS"),
        ({"ramp": wt.RampLike}, 'the ramp "ramp" would be ramp_at'),
        ({"base": wt.TextureLike}, "base_texture"),
    ],
)
def test_names_that_collide_are_refused_by_name(annotations, message):
    with pytest.raises(wt.InvalidValueError, match=message):
        define(**annotations)


def test_a_model_may_share_choices_with_the_outline(white):
    model = define(white, units=Literal["world", "pixels"], width_map=wt.TextureLike)
    assert wt.render(wt.demo_scene(), wt.Look(model(), wt.Outline()), size=(16, 16)).any()


@pytest.mark.parametrize("version", VERSIONS.values(), ids=VERSIONS)
def test_no_choice_can_take_the_name_of_a_constant_in_bevys_host(white, version):
    constants = re.findall(
        r"(?m)^const ([A-Z]+)_(\w+)", surface_shader(define(white), version).text
    )
    assert len(constants) > 5
    for parameter, choice in constants:
        with pytest.raises(wt.InvalidValueError):
            define(**{parameter.lower(): Literal[choice]})
