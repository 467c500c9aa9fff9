"""A packed sheet, with its shadow, is drawn and played by real Godot, Bevy and Phaser."""

import base64
import io
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from support import rigs
from support.pixels import assert_alike
from support.sheets import frames_of, pivot_of, read, tags_of, walkthrough
from wgsl.support.cache import cache_folder
from wgtoon.validation.bevy_app import BevyApp
from wgtoon.validation.bevy_parity import draw_in_bevy, parity_program
from wgtoon.validation.godot_app import require_godot, run_script
from wgtoon.validation.parity import Actor, Case, draw_in_python

PROGRAMS = Path(__file__).with_name("engines")
ODD_NAME = 'Hit "顔" \\ __CLIPS__ {x}'
TEAM = wt.Look(wt.TwoBand(), wt.Outline(2), recolor={"red": "teal", "blue": "gold"})
STEP, PIVOT = 80, (30, 50)
heavy = pytest.mark.skipif(
    not os.environ.get("WGTOON_ALL_ROUTES"), reason="needs scripts/test --all"
)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The folder with the files, and where a grid of the same sheet says that each pixel goes."""
    folder = tmp_path_factory.mktemp("sheet")
    gltf = rigs.post_with_arm()
    gltf.channel(1, "translation", [0, 0.4], [(0, 0, 0), (0.6, 0.5, 0)], clip=ODD_NAME)
    options = {
        "look": wt.Look.load("sprite").replace(ground=wt.Ground("teal")),
        "clip": ["Move", ODD_NAME],
        "frames": {"Move": 4, ODD_NAME: 3},
        "once": [ODD_NAME],
        "directions": 2,
        "cell": (30, 40),
        "pixel_art": True,
        "palette": 8,
        "shadow_sheet": True,
        "normals": True,
    }
    scene = gltf.load(folder)
    scene.lights = [wt.Sun((-1, 1, 0.3))]
    wt.sheet(scene, folder / "hero.png", pack=True, engine=["godot", "bevy"], **options)
    grid = wt.sheet(scene, **options)
    page, shown = Image.new("RGBA", (4 * STEP, 4 * STEP), "white"), []
    for row, (name, numbers) in enumerate(tags_of(grid.data).items()):
        for column, number in enumerate(numbers):
            x, y = column * STEP + PIVOT[0], row * STEP + PIVOT[1]
            shown.append({"name": name, "frame": column, "x": x, "y": y})
            for each in (grid.shadow, grid):
                left, top = pivot_of(each.data)
                cell = frames_of(each.image, each.data)[number]
                page.alpha_composite(Image.fromarray(cell), (x - left, y - top))
    job = {"size": page.size, "shown": shown, "names": list(tags_of(grid.data)), "seconds": 1.2}
    (folder / "job.json").write_text(json.dumps(job | {"scene": "res://art/hero.tscn"}))
    assert len(page.getcolors()) > 4
    return folder, np.asarray(page)


def assert_played(played, loops=True):
    assert set(played) == {f"{clip}_{way}" for clip in ("Move", ODD_NAME) for way in "SN"}
    for way in "SN":
        run, hit = played[f"Move_{way}"], played[f"{ODD_NAME}_{way}"]
        assert run["frames"][:5] == [0, 1, 2, 3, 0][: 4 + loops]
        assert hit["frames"] == [0, 1, 2]
        assert (run["seconds"], hit["seconds"]) == pytest.approx((1, 0.6), abs=1e-3)


def assert_same(seen, expected):
    assert np.abs(np.asarray(seen, int)[..., :3] - expected[..., :3]).max() <= 1


def play_in_godot(project):
    """The project holds a sheet and `job.json`. Gives the picture, and what each clip played."""
    godot = require_godot()
    shutil.copy(PROGRAMS / "play.gd", project)
    (project / "project.godot").touch()
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), project / ".home")
    command = (godot.path, "--headless", "--path", project, "--import")
    subprocess.run(command, env=os.environ | homes, check=True, capture_output=True, timeout=300)
    run_script(godot, project, "res://play.gd", "gl_compatibility")
    return Image.open(project / "seen.png"), json.loads(
        (project / "played.json").read_text("utf-8")
    )


@heavy
def test_godot_plays_it_from_any_folder(made, tmp_path):
    folder, expected = made
    shutil.copytree(folder, tmp_path / "art", ignore=shutil.ignore_patterns("*.glb"))
    shutil.copy(folder / "job.json", tmp_path)
    seen, played = play_in_godot(tmp_path)
    assert_same(seen, expected)
    assert_played(played)


@heavy
def test_the_manual_takes_mage_to_two_teams_in_godot(cli, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(corpus / "characters/Mage.glb", tmp_path)
    commands = walkthrough("bash").replace("\\\n", "").splitlines()
    printed = [cli(*shlex.split(each)[1:]).out for each in commands]
    assert "#46426d" in printed[0]
    image, data = read(tmp_path / "game/mage.png")
    assert len(Image.open("game/mage.png").getcolors()) == 16 + 1
    used = {tuple(each["frame"].values()) for each in data["frames"]}
    assert sum(w * h for _, _, w, h in used) > 0.75 * image[..., 0].size

    clips = [
        (team, clip)
        for clip in ("Idle", "Running_A", "Spellcast_Shoot")
        for team in ("red", "blue")
    ]
    names = [f"{team}_{clip}_SE" for team, clip in clips]
    shown = [
        {"name": name, "frame": at, "x": 30 + 56 * at, "y": 54 + 58 * row}
        for row, name in enumerate(names)
        for at in range(8)
    ]
    job = {
        "scene": "res://mage.tscn",
        "size": (460, 350),
        "shown": shown,
        "names": names,
        "seconds": 1.3,
    }
    Path("game/job.json").write_text(json.dumps(job))
    seen, played = play_in_godot(tmp_path / "game")
    assert played["blue_Running_A_SE"]["frames"][:9] == [*range(8), 0]
    assert played["red_Spellcast_Shoot_SE"]["frames"] == list(range(10))
    red, _, blue = np.moveaxis(np.asarray(seen, int)[:116, :, :3].reshape(2, -1, 3), 2, 0)
    reds, blues = (red > blue + 90).sum(axis=1), (blue > red + 90).sum(axis=1)
    assert min(reds[0] - reds[1], blues[1] - blues[0]) > 2000


@pytest.fixture(scope="module")
def bevy_app(made):
    """Bevy has the features of the other tests' build, and only adds its two crates for sprites."""
    module = (made[0] / "hero.rs").read_text("utf-8")
    program = (PROGRAMS / "play.rs").read_text() + f"mod hero {{\n{module}}}\n"
    version = os.environ.get("WGTOON_TEST_BEVY", DEFAULT_VERSION)
    app = BevyApp([TEAM.recolored()], parity_program(version) | {"play": program}, version)
    manifest = app.folder / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"png",', '"png", "bevy_sprite_render",', 1))
    app.build(environment={"RUSTC_WORKSPACE_WRAPPER": "clippy-driver", "CLIPPY_ARGS": "-Dwarnings"})
    return app


def test_bevy_plays_it(made, bevy_app):
    folder, expected = made
    played = json.loads(bevy_app.run("play", folder))
    assert_same(np.fromfile(folder / "seen.rgba", np.uint8).reshape(expected.shape), expected)
    assert_played(played)


def test_bevy_draws_a_teams_colours(made, bevy_app):
    case = Case([Actor(made[0] / "model.glb")], TEAM, size=(96, 96))
    [image] = draw_in_bevy(bevy_app, [case])
    assert_alike(image, draw_in_python(case), levels=2, share=0.995)
    assert np.abs(image[60, 46, :3] - np.int16([0, 128, 128])).max() <= 1


@heavy
def test_phaser_plays_it(made):
    folder, expected = made
    command = ("node", PROGRAMS / "play.mjs", cache_folder() / "phaser", shutil.which("chromium"))
    done = subprocess.run((*command, folder), capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    picture = base64.b64decode(result["picture"].partition(",")[2])
    assert_same(Image.open(io.BytesIO(picture)), expected)
    # Phaser reads no looping from the file.
    assert_played(result["played"], loops=False)
