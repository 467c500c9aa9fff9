"""A packed sheet, with its shadow, is drawn and played by real Godot, Bevy and Phaser."""

import base64
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from support import rigs
from support.sheets import frames_of, pivot_of, tags_of
from wgsl.support.cache import cache_folder
from wgtoon.validation.bevy_app import BevyApp
from wgtoon.validation.godot_app import require_godot, run_script

PROGRAMS = Path(__file__).with_name("engines")
ODD_NAME = 'Hit "顔" \\ __CLIPS__ {x}'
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


@heavy
def test_godot_plays_it_from_any_folder(made, tmp_path):
    (folder, expected), godot = made, require_godot()
    shutil.copytree(folder, tmp_path / "art", ignore=shutil.ignore_patterns("*.glb"))
    shutil.copy(folder / "job.json", tmp_path)
    shutil.copy(PROGRAMS / "play.gd", tmp_path)
    (tmp_path / "project.godot").touch()
    homes = dict.fromkeys(
        ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), tmp_path / ".home"
    )
    command = (godot.path, "--headless", "--path", tmp_path, "--import")
    subprocess.run(command, env=os.environ | homes, check=True, capture_output=True, timeout=300)
    run_script(godot, tmp_path, "res://play.gd", "gl_compatibility")
    assert_same(Image.open(tmp_path / "seen.png"), expected)
    assert_played(json.loads((tmp_path / "played.json").read_text("utf-8")))


def test_bevy_plays_it(made):
    folder, expected = made
    module = (folder / "hero.rs").read_text("utf-8")
    program = (PROGRAMS / "play.rs").read_text() + f"mod hero {{\n{module}}}\n"
    version = os.environ.get("WGTOON_TEST_BEVY", DEFAULT_VERSION)
    # With a look's crate, Bevy has the features of the other tests' build, and only adds sprites.
    app = BevyApp([wt.Look(wt.Toon())], {"play": program}, version)
    manifest = app.folder / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"png",', '"png", "bevy_sprite_render",', 1))
    app.build(environment={"RUSTC_WORKSPACE_WRAPPER": "clippy-driver", "CLIPPY_ARGS": "-Dwarnings"})
    played = json.loads(app.run("play", folder))
    assert_same(np.fromfile(folder / "seen.rgba", np.uint8).reshape(expected.shape), expected)
    assert_played(played)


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
