"""The same scenes drawn here and by real Godot, on Forward+ and Compatibility."""

import dataclasses

import pytest

import wgtoon as wt
from support import rigs, shapes, stages
from support.gltf import Gltf
from wgtoon.validation.cases import built_in_materials
from wgtoon.validation.godot_app import RENDERERS, GodotError
from wgtoon.validation.godot_parity import GodotProject
from wgtoon.validation.parity import Actor, Case, draw_in_python, share_of_model

SIZE = (320, 240)
ODD_NAME = '顔 "x" \\ __CLASS__ {x}\n\u202e[1].0'
MODELS = {each.model: each for each in built_in_materials()}
INK = wt.Outline(3, "#1c1226", crease_width=0.6)
SCENES = [
    "every construct",
    "mirrored",
    "unpainted",
    "deforming",
    "overrides",
    "painted",
    "scaled",
    "recoloured",
]
CHARACTERS = ["knight", "fox"]

pytestmark = pytest.mark.parametrize("renderer", RENDERERS)


def painted(blended):
    """Godot's loader does not turn textures."""
    gltf = stages.painted()
    for material in gltf.json["materials"]:
        texture = material.get("pbrMetallicRoughness", {}).get("baseColorTexture", {})
        texture.get("extensions", {}).get("KHR_texture_transform", {}).pop("rotation", None)
        if material.get("alphaMode") == "BLEND" and not blended:
            material["alphaMode"] = "MASK"
    return gltf


def draw_both(godot, folder, cases):
    project = GodotProject(folder, list(cases.values()))
    ours = [draw_in_python(case) for case in cases.values()]
    return {
        renderer: {
            name: (case, *pair)
            for (name, case), *pair in zip(
                cases.items(), ours, project.draw(godot, renderer), strict=True
            )
        }
        for renderer in RENDERERS
    }


@pytest.fixture(scope="module")
def frames(godot, every_construct, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")

    def actor(name, gltf, **pose):
        return Actor(gltf.save(folder, f"{name} 模型.glb"), **pose)

    ball, wall = Gltf(), Gltf()
    ball.node(mesh=ball.mesh(**stages.BALL, material=ball.material((0.8, 0.5, 0.3, 1))))
    wall.node(mesh=wall.mesh(**shapes.quad(1), material=wall.material()))
    post = rigs.post_with_arm()
    post.json["materials"][1]["extensions"] = {"KHR_materials_unlit": {}}
    inked = wt.Look(wt.TwoBand(), INK)
    varied = wt.Outline(
        0.02, "orange", "screen", multiply=1, width_map=MODELS["two_band"].threshold_map
    )
    scaled = wt.Look(
        wt.Hatch(reference_height=120), wt.Outline(2, surface_mix=0.4, reference_height=120)
    )
    overrides = {
        "Red*": wt.TwoBand(base_color="red"),
        "Gree?": wt.Look(wt.TwoBand(base_color="green"), wt.Outline(0.05, "maroon", "world")),
        "**[!a-f]lue": wt.Look(wt.TwoBand(base_color="blue")),
        "Arm.L": wt.Look(wt.TwoBand(shadow_tint="teal"), varied),
        ODD_NAME: wt.TwoBand(base_color="gold"),
    }
    names = ["Red 1", "Green", "A Blue", ODD_NAME, "Arm.L", "Other", ODD_NAME, "A blue"]
    suns = [wt.Sun((-1, 1, 1), "#ffe8c8", 0.9), wt.Sun((1, 0, 0.3), "skyblue", 0.3)]
    flat = wt.Camera.orthographic((5, 2, 8), (2, -1, 0), 6)
    cases = {
        **{
            name: Case([actor("ball", ball)], each, None, suns, SIZE)
            for name, each in MODELS.items()
        },
        "every construct": Case([actor("wall", wall)], every_construct(), size=SIZE),
        "mirrored": Case([actor("mirrored", stages.mirrored())], inked, size=SIZE),
        "unpainted": Case([actor("unpainted", stages.unpainted())], inked, size=SIZE),
        "deforming": Case(stages.deforming(actor), wt.TwoBand(), size=SIZE),
        "deforming, inked": Case(stages.deforming(actor), inked, size=SIZE),
        "scaled": Case([actor("ball", ball)], scaled, size=SIZE),
        "overrides": Case(
            [actor("named", stages.named(names))],
            inked.replace(overrides=overrides),
            flat,
            size=SIZE,
        ),
        "painted": Case([actor("painted", painted(False))], wt.TwoBand(), size=SIZE),
        "recoloured": Case(
            [actor("post", post)],
            wt.Look(wt.TwoBand(), recolor={"red": "teal", "blue": "gold"}),
            size=SIZE,
        ),
        "blended": Case([actor("blended", painted(True))], wt.TwoBand(), size=SIZE),
        "coloured": Case([actor("life", stages.still_life())], wt.TwoBand(), size=SIZE),
    }
    return draw_both(godot, tmp_path_factory.mktemp("project"), cases)


@pytest.fixture(scope="module")
def character_frames(godot, corpus, tmp_path_factory):
    knight = Actor(corpus / "characters/Knight.glb", clip="Running_A", time=0.3, hide=["2H_*"])
    fox = Actor(corpus / "characters/Fox.glb", clip="Run", time=0.4)
    plain, inked = wt.TwoBand(), wt.Look(wt.TwoBand(), INK)
    cases = {"knight": Case([knight], plain), "fox": Case([fox], plain)}
    cases |= {
        f"{name}, inked": dataclasses.replace(each, look=inked) for name, each in cases.items()
    }
    return draw_both(godot, tmp_path_factory.mktemp("characters"), cases)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_agrees_under_two_suns(frames, renderer, name):
    assert share_of_model(*frames[renderer][name], 2) >= 0.995


@pytest.mark.parametrize("name", SCENES)
def test_scenes_agree(frames, renderer, name):
    assert share_of_model(*frames[renderer][name], 2) >= 0.995


@pytest.mark.parametrize("name", CHARACTERS)
def test_posed_characters_agree(character_frames, renderer, name):
    assert share_of_model(*character_frames[renderer][name], 2) >= 0.995


def assert_the_same_silhouette_is_inked(case, ours, theirs, plain):
    """The renderer traces inner lines in another way, so those may differ by a pixel."""
    outside = (plain == plain[0, 0]).all(axis=-1)
    inked = [outside & (each != plain).any(axis=-1) for each in (ours, theirs)]
    assert (inked[0] & inked[1]).sum() >= 0.99 * (inked[0] | inked[1]).sum() > 500
    assert share_of_model(case, ours, theirs, 2) >= 0.95


def test_outlines_follow_skins_and_morphs(frames, renderer):
    drawn = frames[renderer]
    assert_the_same_silhouette_is_inked(*drawn["deforming, inked"], drawn["deforming"][1])


@pytest.mark.parametrize("name", CHARACTERS)
def test_outlines_are_closed_round_posed_characters(character_frames, renderer, name):
    drawn = character_frames[renderer]
    assert_the_same_silhouette_is_inked(*drawn[f"{name}, inked"], drawn[name][1])


def test_vertex_colours_agree_as_far_as_godots_eight_bits_allow(frames, renderer):
    # Godot rounds linear vertex colours down, and near black one step of 1/255 is 13 in sRGB.
    assert share_of_model(*frames[renderer]["coloured"], 13) >= 0.999
    assert share_of_model(*frames[renderer]["coloured"], 2) >= 0.98


def test_blending_agrees_but_for_the_colour_space_of_compatibility(frames, renderer):
    case, ours, theirs = frames[renderer]["blended"]
    if renderer == "forward_plus":
        assert share_of_model(case, ours, theirs, 2) >= 0.995
    else:
        # Half of white over black is 128 when blended in sRGB, and 188 in linear light.
        assert share_of_model(case, ours, theirs, 60) >= 0.99
        assert share_of_model(case, ours, frames[renderer]["painted"][2], 60) < 0.9


@pytest.mark.parametrize(
    "wrong", [wt.Look(wt.TwoBand(threshold=0.2), INK), wt.Look(wt.TwoBand(), INK.replace(width=4))]
)
def test_a_wrong_parameter_fails(frames, renderer, wrong):
    case, _, theirs = frames[renderer]["mirrored"]
    ours = draw_in_python(dataclasses.replace(case, look=wrong))
    assert share_of_model(case, ours, theirs, 2) < 0.995


def test_a_shader_error_fails_although_godot_carries_on(godot, renderer, tmp_path):
    project = GodotProject(tmp_path, [Case([Actor(rigs.bar().save(tmp_path))], wt.Toon())])
    shader = tmp_path / "look_0/toon.gdshader"
    shader.write_text(shader.read_text().replace("EMISSION =", "EMISION ="))
    with pytest.raises(GodotError, match=r"SHADER ERROR.*EMISION"):
        project.draw(godot, renderer)
