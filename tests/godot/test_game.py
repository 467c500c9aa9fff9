"""The addon in a running game: lights, shadows, changes at run time, and the editor."""

import dataclasses
import json
import re
import subprocess
from pathlib import Path

import pytest

import wgtoon as wt
from support import rigs, shapes
from support.gltf import Gltf
from wgtoon.validation.godot_app import RENDERERS
from wgtoon.validation.godot_parity import GodotProject
from wgtoon.validation.parity import Actor, Case, draw_in_python, share_of_model

SIZE = (240, 180)
CAMERA = wt.Camera.perspective((0, 3, 6), (0, -0.3, 0), 30)
TOON, TWO_BAND = wt.Look(wt.Toon(band_count=2)), wt.Look(wt.TwoBand(shadow_tint="#8060c0"))
INKED = TWO_BAND.replace(outline=wt.Outline(3))
KEY, FILL = wt.Sun((-1, 1.5, 0.3), "#ffe8c8", 0.8), wt.Sun((1, 0.2, 0.5), "skyblue", 0.2)
BRIGHT_LAMP, DIM_LAMP = ((-4, 5, 4), "#ffe0c0", 40), ((5, 2, 3), "#80a0ff", 6)
PATTERN = '顔"\\\n]\n[resource]\nscript = null\t\u202e'
LIT = {
    # The look, Godot's suns and lamps, and whether the material is used without the node.
    "a fill sun before the key": (TWO_BAND, [FILL, KEY], [], False),
    "the same with a bare material": (TWO_BAND, [FILL, KEY], [], True),
    "a sun and two lamps": (TWO_BAND, [FILL], [DIM_LAMP, BRIGHT_LAMP], False),
    "a dim lamp before a bright one": (TWO_BAND, [], [DIM_LAMP, BRIGHT_LAMP], True),
    "a bright lamp before a dim one": (TWO_BAND, [], [BRIGHT_LAMP, DIM_LAMP], True),
    "no light at all": (TOON, [], [], False),
}


def ball_on_a_plate(color=(1, 1, 1, 1)):
    gltf = Gltf()
    material = gltf.material(color)
    gltf.node(mesh=gltf.mesh(**shapes.sphere(0.7, rings=24), material=material))
    plate = gltf.mesh(**shapes.cube(1), material=material)
    gltf.node(mesh=plate, translation=[0, -1.1, 0], scale=[2, 0.1, 1.5])
    return gltf


def drawn_with(case, lights):
    case = dataclasses.replace(case)
    case.scene.lights = lights
    return draw_in_python(case)


@pytest.fixture(scope="module")
def jobs(every_construct, tmp_path_factory):
    """For each: the case that Godot is given, more for its job, and the picture expected."""
    folder = tmp_path_factory.mktemp("models")
    still = [Actor(ball_on_a_plate().save(folder, "still.glb"))]
    red = [Actor(ball_on_a_plate((1, 0, 0, 1)).save(folder, "red.glb"))]
    moving = [
        Actor(rigs.bar().save(folder, "bar.glb"), clip="Move", time=0.1),
        Actor(rigs.growing_cube().save(folder, "cube.glb"), shapes.translation(3), "Move", 0.1),
    ]
    jobs, bare = {}, {"action": "use_the_bare_material"}
    for name, (look, suns, lamps, is_bare) in LIT.items():
        case = Case(still, look, CAMERA, suns, SIZE)
        ours = [wt.Sun(each.direction, each.color, each.intensity, False) for each in suns[::-1]]
        for position, color, intensity in sorted(lamps, key=lambda lamp: -lamp[2]):
            ours.append(wt.PointLight(position, color, intensity, shadows=False))
        given = [{"position": p, "color": wt.Color(c).rgba, "intensity": i} for p, c, i in lamps]
        dark = [wt.Sun(intensity=0)]
        jobs[name] = (
            case,
            {"lamps": given} | (bare if is_bare else {}),
            drawn_with(case, ours or dark),
        )
    case = Case(still, TOON, CAMERA, [KEY], SIZE)
    jobs["shadows"] = case, {"shadows": True}, drawn_with(case, [KEY])
    jobs["bare shadows"] = case, {"shadows": True} | bare, drawn_with(case, [KEY])

    banded = Case(still, wt.TwoBand(falloff_bands=3), CAMERA, [], SIZE)
    lamp = {"position": (-1, 1, 1.5), "color": (1, 1, 1), "intensity": 2}
    lights = [wt.PointLight(lamp["position"], "white", 2, shadows=False), wt.Ambient("#4060a0")]
    jobs["ambient"] = banded, {"lamps": [lamp], "action": "add_ambient"}, drawn_with(banded, lights)

    case = Case(still, INKED, CAMERA, size=SIZE)
    changed = wt.Look(INKED.material.replace(base_color="red"), wt.Outline(3, "blue"))
    later = [dataclasses.replace(each, time=0.9) for each in moving]
    animated = Case(moving, INKED, Case(later).view, size=SIZE)
    for action, before, after in (
        ("leave_and_return", case, case),
        ("change_values", case, dataclasses.replace(case, look=changed)),
        ("paint_over", case, dataclasses.replace(case, actors=red)),
        ("play_on", animated, dataclasses.replace(animated, actors=later)),
    ):
        jobs[action] = before, {"action": action}, draw_in_python(after)
    odd = wt.Look(every_construct(), overrides={PATTERN: wt.Toon(), "*": TWO_BAND})
    jobs["inspect"] = Case(still, odd, size=SIZE), {"action": "save_and_inspect"}, None
    return jobs


@pytest.fixture(scope="module")
def project(godot, jobs, tmp_path_factory):
    made = GodotProject(tmp_path_factory.mktemp("game"), [case for case, *_ in jobs.values()])
    listed = json.loads((made.folder / "jobs.json").read_text())
    merged = [job | more for job, (_, more, _) in zip(listed, jobs.values(), strict=True)]
    (made.folder / "jobs.json").write_text(json.dumps(merged))
    (made.folder / "game.gd").write_bytes(Path(__file__).with_name("game.gd").read_bytes())
    return made


@pytest.fixture(scope="module")
def agreement(godot, jobs, project):
    drawn = {each: project.draw(godot, each, "game.gd") for each in (*RENDERERS, "mobile")}

    def share(renderer, name, levels=2):
        case, _, expected = jobs[name]
        return share_of_model(case, expected, drawn[renderer][list(jobs).index(name)], levels)

    return share


@pytest.fixture(scope="module")
def facts(agreement, project):
    return json.loads((project.folder / "facts.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("name", LIT)
def test_the_key_light_is_the_brightest_sun_or_else_lamp(agreement, renderer, name):
    assert agreement(renderer, name) >= 0.995


@pytest.mark.parametrize("renderer", RENDERERS)
def test_a_lamp_falls_off_in_bands_over_the_ambient_light(agreement, renderer):
    assert agreement(renderer, "ambient") >= 0.995


@pytest.mark.parametrize("name", ["a fill sun before the key", "a sun and two lamps", "play_on"])
def test_the_mobile_renderer_agrees_within_its_ten_bits(agreement, name):
    assert agreement("mobile", name, 4) >= 0.99


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("name", ["shadows", "bare shadows"])
def test_a_shadow_differs_only_at_its_edge(agreement, jobs, renderer, name):
    case, _, expected = jobs[name]
    assert share_of_model(case, expected, draw_in_python(case), 2) < 0.92
    assert agreement(renderer, name) >= 0.985


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("name", ["leave_and_return", "change_values", "paint_over", "play_on"])
def test_the_node_follows_the_game(agreement, renderer, name):
    assert agreement(renderer, name) >= 0.995


def test_nothing_stays_on_a_mesh_that_leaves_or_is_saved_with_the_scene(facts, project):
    assert facts["left_behind"] == [0, 0]
    saved = (project.folder / "saved.tscn").read_text(encoding="utf-8")
    assert saved.count('type="MeshInstance3D"') == 2
    assert not re.search("ShaderMaterial|MultiMesh|restyled", saved)


def test_the_inspector_gets_ranges_choices_and_colours_and_users_text_stays_text(facts):
    uniforms = {each["name"]: each for each in facts["uniforms"]}
    assert [float(each) for each in uniforms["length_"]["hint_string"].split(",")[:2]] == [0, 4]
    assert uniforms["steps"]["hint_string"] == "1.0,8.0,1.0"
    assert uniforms["mode"]["hint_string"] == "hard x 1,soft-light"
    colour, checkbox = 20, 1
    assert uniforms["base_color"]["type"] == uniforms["paint_color_"]["type"] == colour
    assert uniforms["shown"]["type"] == uniforms["decal_enabled"]["type"] == checkbox
    assert "evil" not in uniforms
    assert (facts["pattern"], facts["decal_size"]) == (PATTERN, "(3.0, 3.0)")


def test_the_editor_opens_two_addons_and_a_second_export_still_works(godot, tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    folders = [tmp_path / "addons/hero", tmp_path / "art/悪役 look"]
    look = wt.Look(wt.Ramp(), wt.Outline(), {"Face": wt.Toon()})
    nodes = [wt.export_godot(look, folder).node for folder in folders]
    command = [godot.path, "--headless", "--path", tmp_path, "--editor", "--quit-after", "30"]
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path / ".home"))
    done = subprocess.run(
        [*command, "res://addons/hero/demo.tscn"],
        env=home | {"PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert not re.search(r"SCRIPT ERROR|SHADER ERROR|res://", done.stderr), done.stderr
    classes = (tmp_path / ".godot/global_script_class_cache.cfg").read_text(encoding="utf-8")
    assert nodes[0] == "HeroLook"
    assert all(f'"{node}"' in classes for node in nodes)
    assert list(folders[0].glob("*.uid"))
    wt.export_godot("toon", folders[0])
