"""Parameters, overrides and look files."""

import dataclasses

import pytest

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import ink_of
from wgtoon.looks.settings import with_settings


def loaded(folder, text):
    (folder / "look.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return wt.Look.load(folder / "look.toml")


@pytest.mark.parametrize(
    "spelling",
    ["#ff0000", "#F00", "ff0000", " Red ", (1, 0, 0), [1.0, 0, 0, 1], wt.Color.linear(1, 0, 0)],
)
def test_colour_spellings(spelling):
    assert wt.Color(spelling).rgba == (1, 0, 0, 1)


def test_colours_are_written_in_srgb():
    assert wt.Color((0.5, 0.04, 1, 0.5)).rgba == pytest.approx(
        (0.214041, 0.003096, 1, 0.5), abs=1e-6
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: wt.TwoBand(treshold=1),
            'TwoBand has no parameter "treshold". Did you mean "threshold"',
        ),
        (lambda: wt.Outline(thickness=1), "Choose from: width, color"),
        (lambda: wt.TwoBand(threshold="high"), "threshold must be a number"),
        (lambda: wt.TwoBand(threshold=float("nan")), "finite"),
        (lambda: wt.Toon(band_count=2.5), "whole number"),
        (lambda: wt.Toon(band_count=-1), "at least 0"),
        (lambda: wt.Toon(rim_color=(255, 0, 0)), "rim_color: .* from 0 to 1"),
        (lambda: wt.Outline(units="px"), "pixels, world"),
        (lambda: wt.Look.load("animee"), 'Did you mean "anime"'),
    ],
)
def test_bad_parameters_are_named(make, message):
    with pytest.raises(wt.WgtoonError, match=message):
        make()


def test_parameters_are_frozen_and_a_slider_range_is_no_limit():
    material = wt.TwoBand(threshold=-3)
    with pytest.raises(dataclasses.FrozenInstanceError):
        material.threshold = 0
    assert material.replace(softness=2) == wt.TwoBand(threshold=-3, softness=2)


def test_an_override_in_a_file_changes_only_what_it_names(tmp_path):
    look = loaded(
        tmp_path,
        """
        [material]
        model = "two_band"
        threshold = 0.2
        shadow_tint = "#9e85c7"
        [outline]
        width = 3
        [overrides."Face*".material]
        threshold = -0.3
        [overrides.Eyes]
        outline = false
        material.model = "toon"
    """,
    )
    base = wt.TwoBand(threshold=0.2, shadow_tint="#9e85c7")
    overrides = {"Face*": base.replace(threshold=-0.3), "Eyes": wt.Look(wt.Toon())}
    assert look == wt.Look(base, wt.Outline(3), overrides)


def test_saving_refuses_to_replace_another_kind_of_file(tmp_path):
    (tmp_path / "Cargo.toml").write_text("[package]\n")
    with pytest.raises(wt.WgtoonError, match="not a look file"):
        wt.Look.load("toon").save(tmp_path / "Cargo.toml")
    assert (tmp_path / "Cargo.toml").read_text() == "[package]\n"


def test_a_file_saved_on_windows(tmp_path):
    assert loaded(tmp_path, b"\xef\xbb\xbf[outline]\r\nwidth = 5\r\n").outline == wt.Outline(5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[material]\ntreshold = 1",
            'TwoBand has no parameter "treshold". Did you mean "threshold"',
        ),
        ('[material]\nmodel = "twoband"', 'Did you mean "two_band"'),
        ("[outlines]", 'Did you mean "outline"'),
        ("threshold = 1", "belongs under material"),
        ('[overrides."A*".outline]\nwidth = -1', r'override "A\*": width must be at least 0'),
        ("[material", "not valid TOML"),
        ("# Nothing yet.", "is empty"),
        ("version = 2", "Upgrade"),
        ("[outline]".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    with pytest.raises(wt.InvalidValueError, match=f"look.toml.*{message}"):
        loaded(tmp_path, text)


def test_settings_change_a_look():
    settings = [
        "material.band_count=5",
        "material.model=toon",
        "material.rim_color=102030",
        "material.light_direction=-1,2,3",
        "outline.units = world",
        "overrides.Hand.*.outline=false",
    ]
    material = wt.Toon("red", band_count=5, rim_color="#102030", light_direction=(-1, 2, 3))
    expected = wt.Look(material, wt.Outline(units="world"), {"Hand.*": wt.Look(material)})
    assert with_settings(wt.Look(wt.TwoBand("red", threshold=0.5)), settings) == expected


@pytest.fixture
def row_of_parts(tmp_path):
    gltf = Gltf()
    for x, (node, material) in enumerate(
        [("Head", "Face skin"), ("Head.001", "Hair"), ("Arm[1]", "Cloth")]
    ):
        mesh = gltf.mesh(**shapes.quad(0.3), material=gltf.material(name=material))
        gltf.node(name=node, mesh=mesh, translation=[x - 1, 0, 0])
    gltf.node(name="Limbs", children=[2])
    return gltf.load(tmp_path)


def reds(scene, overrides):
    look = wt.Look(
        wt.TwoBand("#010000"),
        overrides={glob: wt.TwoBand(f"#0{level}0000") for glob, level in overrides.items()},
    )
    return wt.render(scene, look, shapes.front_camera(1), size=(3, 1), antialias=False)[
        0, :, 0
    ].tolist()


def test_overrides_match_materials_and_nodes_and_the_longest_glob_wins(row_of_parts):
    assert reds(row_of_parts, {"Face*": 2, "Arm[1]": 3}) == [2, 1, 3]
    assert reds(row_of_parts, {"Head*": 2, "Limbs": 3}) == [2, 2, 3]
    assert (
        reds(row_of_parts, {"Hair": 2, "*": 3})
        == reds(row_of_parts, {"*": 3, "Hair": 2})
        == [3, 2, 3]
    )


def test_a_nodes_own_look_replaces_the_scenes_and_hiding_reaches_children(row_of_parts):
    row_of_parts.find("Head")[0].look = wt.TwoBand("#090000")
    row_of_parts.hide("Limb*")
    assert reds(row_of_parts, {"*": 2}) == [9, 2, 0]
    with pytest.raises(wt.WgtoonError, match='Did you mean "Head"'):
        row_of_parts.hide("Haed")


def test_an_overriding_material_keeps_the_outline_and_an_overriding_look_does_not(row_of_parts):
    look = wt.Look(wt.TwoBand(), wt.Outline(2), {"Hair": wt.Toon(), "Cloth": wt.Look(wt.Toon())})
    ink = ink_of(wt.render(row_of_parts, look, shapes.front_camera(1), size=(90, 30)))
    assert ink.reshape(30, 3, 30).any(axis=(0, 2)).tolist() == [True, True, False]


def test_a_new_outline_reaches_the_overrides_that_shared_the_old_one():
    look = wt.Look(wt.Toon(), wt.Outline(), {"A": wt.TwoBand(), "B": "comic"}).replace(outline=None)
    assert [each.outline for each in look.overrides.values()] == [
        None,
        wt.Look.load("comic").outline,
    ]
