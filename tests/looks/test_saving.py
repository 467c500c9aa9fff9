"""Saving a look over any file, and the files that a look knows it came from."""

import json
import ntpath
import os
import pickle
import sys
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import wgtoon as wt
from wgtoon.looks.settings import with_settings

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")

unit = st.floats(0, 1)
colors = st.one_of(
    st.tuples(unit, unit, unit, unit),
    st.binary(min_size=3, max_size=3).map(bytes.hex),
    st.builds(wt.Color.linear, unit, unit, st.floats(0, 50)),
)
ramps = st.builds(
    wt.ColorRamp,
    st.lists(st.tuples(unit, colors), min_size=1, max_size=3),
    st.sampled_from(["nearest", "linear"]),
)
materials = st.one_of(
    st.builds(wt.TwoBand, base_color=colors, threshold=st.floats(-9, 9)),
    st.builds(wt.Ramp, base_color=colors, tones=ramps),
    st.builds(
        wt.Toon,
        rim_color=colors,
        band_count=st.integers(0, 9),
        light_direction=st.tuples(unit, unit, unit),
    ),
)
outlines = st.none() | st.builds(
    wt.Outline, width=unit, color=colors, units=st.sampled_from(["pixels", "world"])
)
globs = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(
    ["Eyes", "linear", "material", "overrides", 'a"b.c', "# = [", "\x1b\x7f\r\n", "'''"]
)
looks = st.builds(
    wt.Look,
    materials,
    outlines,
    st.dictionaries(globs, materials | st.builds(wt.Look, materials, outlines), max_size=3),
    bloom=st.none() | st.builds(wt.Bloom, strength=unit),
)


def quoted(text):
    return '"' + "".join(f"\\U{ord(each):08x}" for each in text) + '"'


def inline(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"{quoted(key)}={inline(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(inline, value)) + "]"
    return f"'''{value}'''" if isinstance(value, str) else json.dumps(value)


def laid_out(data, random):
    """The same data with each table written at random as a header, dotted keys or inline."""
    sections, comments = [], []

    def commented(line):
        comments.append(f"# note {len(comments)}: \"'[{{=")
        return random.choice(["{1}\n\t{0}\n", "{0}  {1}\n"]).format(line, comments[-1])

    def body(table, header, prefix):
        lines = []
        for key, value in table.items():
            keys = [*prefix, quoted(key)]
            style = random.choice(["header", "dotted", "inline"]) if isinstance(value, dict) else ""
            if style == "header":
                path = [*header, *keys]
                sections.append(commented(f"[ {' . '.join(path)} ]") + body(value, path, []))
            elif style == "dotted" and value:
                lines.append(body(value, header, keys))
            elif isinstance(value, list):
                items = "".join(commented(f"{inline(each)},") for each in value)
                lines.append(f"{'.'.join(keys)} = [\n{items}]\n")
            else:
                lines.append(commented(f"{'.'.join(keys)}={inline(value)}"))
        random.shuffle(lines)
        return "".join(lines)

    top = body(data, [], [])
    random.shuffle(sections)
    return (top + "".join(sections)).replace("\n", random.choice(["\n", "\r\n"])), comments


@settings(max_examples=100)
@given(looks, looks, st.randoms(use_true_random=True))
def test_any_look_is_saved_over_any_layout_of_any_other(tmp_path_factory, first, second, random):
    path = tmp_path_factory.mktemp("looks") / "look.toml"
    first.save(path)
    text, comments = laid_out(tomllib.loads(path.read_text("utf-8")), random)
    path.write_bytes(text.encode())
    assert wt.Look.load(path) == first
    first.save(path)
    assert path.read_bytes() == text.encode()
    for look in (first.replace(material=second.material), second):
        look.save(path)
        assert wt.Look.load(path) == look
        assert all(each in path.read_text("utf-8") for each in comments)


@pytest.mark.parametrize(
    "text",
    [
        "[material]\n[outline]\n[overrides]\nEyes.outline = false",
        "material.threshold = 0.3\noutline = true\noverrides.Eyes = {}\n",
        "outline = false\n[overrides]\nEyes = { outline = false }\n[material]\nthreshold = true\n",
        "[material]\nmodel = 'ramp'\n[[material.tones]]\nlinear = [1, 0, 0]\n[[material.tones]]\n",
        "[overrides.Eyes.material.base_color]\nlinear = [2, 0, 0]\n",
        "\ufeff# Only a comment",
    ],
)
def test_a_short_file_gains_what_it_lacks(tmp_path, text):
    (path := tmp_path / "look.toml").write_text(text, "utf-8")
    look = wt.Look(wt.TwoBand(threshold=1), wt.Outline(), {"Eyes": wt.Look(wt.TwoBand("blue"))})
    look.save(path)
    assert wt.Look.load(path) == look


def test_comments_stay_beside_their_values(tmp_path):
    (path := tmp_path / "look.toml").write_text(
        "# For the boss.\n\n[material]\nthreshold = 0.2  # Moody.\n\n# Ink.\n[outline]\n"
    )
    wt.Look(wt.TwoBand(threshold=0.3), wt.Outline()).save(path)
    text = path.read_text()
    assert text.startswith(
        "# For the boss.\nversion = 1\n\n[material]\nthreshold = 0.3  # Moody.\n"
    )
    assert "\n\n# Ink.\n[outline]\nwidth = 2.0\n" in text


@pytest.fixture
def grey(tmp_path):
    (tmp_path / "art").mkdir()
    Image.fromarray(np.array([[60, 128, 255]], np.uint8)).save(tmp_path / "art/grey.png")
    return tmp_path / "art/grey.png"


@pytest.mark.parametrize(("intensity", "middle"), [(False, 0.21586), (True, 128 / 255)])
def test_a_grey_ramp_keeps_its_meaning(tmp_path, grey, intensity, middle):
    ramp = wt.ColorRamp(grey, grey_is_intensity=intensity)
    overrides = {"A": wt.MultiTone(diffuse_tones=ramp)}
    wt.Look(wt.Ramp(tones=ramp), overrides=overrides).save(tmp_path / "look.toml")
    look = wt.Look.load(tmp_path / "look.toml")
    for each in (look.material.tones, look.overrides["A"].material.diffuse_tones):
        assert each.stops[1][1].rgba[0] == pytest.approx(middle, abs=1e-5)


def shadowing_a_built_in(_):
    return type("Toon", (wt.TwoBand,), {"__module__": __name__})()


def with_a_changed_image(grey):
    material = wt.MToon(matcap=grey)
    Image.new("RGB", (1, 1)).save(grey)
    return material


@pytest.mark.parametrize(
    ("material", "glob", "message"),
    [
        (lambda _: wt.Toon(), "x" * 2**20, "Too many bytes"),
        (lambda _: wt.Toon(), "\udc90", "UTF-8"),
        (shadowing_a_built_in, "A", "another class"),
        (with_a_changed_image, "A", r"grey\.png has changed"),
    ],
    ids=["large", "not text", "another model", "changed image"],
)
def test_a_look_that_would_not_read_back_is_refused(tmp_path, grey, material, glob, message):
    (path := tmp_path / "look.toml").write_text("[material]\n")
    with pytest.raises(wt.WgtoonError, match=f"was not saved.*{message}"):
        wt.Look(wt.TwoBand(), overrides={glob: material(grey)}).save(path)
    assert path.read_text() == "[material]\n"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["art", "look.toml"]


@needs_links
@pytest.mark.filterwarnings("ignore:.*outside its folder")
@pytest.mark.parametrize("link", ["folder", "file"])
def test_a_look_saved_through_a_link_opens_by_both_names(tmp_path, grey, link):
    (real := tmp_path / "a/b/c").mkdir(parents=True)
    linked = tmp_path / "short/look.toml"
    if link == "folder":
        linked.parent.symlink_to(real)
    else:
        linked.parent.mkdir()
        linked.symlink_to(real / "look.toml")
    look = wt.Look(wt.MToon(matcap=grey))
    look.save(linked)
    assert 'matcap = "../../../art/grey.png"' in (real / "look.toml").read_text()
    assert wt.Look.load(linked) == wt.Look.load(real / "look.toml") == look


@needs_links
@pytest.mark.parametrize("name", ["alias.png", "back\\slash.png"])
def test_an_image_keeps_the_name_that_it_was_given(tmp_path, grey, name):
    (tmp_path / name).symlink_to(grey)
    wt.Look(wt.MToon(matcap=tmp_path / name)).save(path := tmp_path / "look.toml")
    wt.Look.load(path).save(path)
    assert tomllib.loads(path.read_text())["material"]["matcap"] == name


def test_an_image_on_another_drive_is_named_in_full(tmp_path, grey, monkeypatch):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/a.png", "C:/looks"))
    wt.Look(wt.MToon(matcap=grey)).save(path := tmp_path / "look.toml")
    assert tomllib.loads(path.read_text())["material"]["matcap"] == grey.as_posix()


def test_a_look_knows_its_files_through_changes(tmp_path, grey):
    (path := tmp_path / "look.toml").write_text(
        '[material]\nmodel = "ramp"\ntones = "art/grey.png"\n'
    )
    Image.new("RGB", (1, 1)).save(mine := tmp_path / "mine.png")
    changes = ["material.tones.filter=nearest", f"outline.width_map={mine}"]
    look = with_settings(wt.Look.load(path).replace(bloom=wt.Bloom()), changes)
    for each in (look, pickle.loads(pickle.dumps(look))):
        assert each.file == path
        assert [(image.path, image.look_file) for image in each.images] == [
            (grey, path),
            (mine, None),
        ]
        assert {path, grey, mine} <= set(each.inputs)
    assert [image.look_file for image in wt.Look(look.material).images] == [path]


def test_where_a_look_came_from_is_no_part_of_its_value(tmp_path):
    preset = wt.Look.load("toon")
    preset.save(tmp_path / "look.toml")
    assert (preset.file, len({preset, wt.Look.load(tmp_path / "look.toml")})) == (None, 1)
