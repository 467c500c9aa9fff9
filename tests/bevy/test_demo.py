"""The crate's example, played in a window: natively, and as wasm in Chromium.

`scripts/test-bevy VERSION web` turns on the tests in Chromium, which need Rust for wasm.
"""

import os
import shutil
import subprocess
import sys
import threading
import tomllib

import numpy as np
import pytest

import wgtoon as wt
from support.pixels import to_levels, to_linear
from support.screens import on_screen
from wgsl.support.cache import cache_folder
from wgtoon.validation.browser import chromium

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")

SIZE = (480, 270)
# Of the hero's clothes, hsl(210, 70%, 55%), and of the sky by day and by night.
CLOTH = to_linear(np.array([0.235, 0.55, 0.865]))
DAY, NIGHT = (158, 189, 219), (13, 15, 36)
LOOK = '[material]\nshadow_tint = "{}"\nthreshold = 0.5\n[outline]\nwidth = 2\ncolor = "magenta"'
INK = (255, 0, 255)
PAGE = b"""<!doctype html><body style="margin: 0; overflow: hidden">
<style>canvas { width: 100vw !important; height: 100vh !important }</style>
<script type="module">import start from "./demo.js"; start();</script>"""
# Without these a WebGPU canvas loses its device on a machine with no GPU.
SOFTWARE = (
    *("--enable-features=Vulkan", "--use-vulkan=swiftshader"),
    *("--use-angle=swiftshader", "--use-webgpu-adapter=swiftshader"),
)


def count(picture, color):
    return int((np.abs(picture.astype(int) - color).max(axis=-1) <= 2).sum())


def is_inked(picture):
    return count(picture, INK) > 300 and count(picture, to_levels(CLOTH)) > 50


def white_fighters(picture):
    """The tops of the pillars are white too, so it looks between them."""
    return count(picture[85:160, 130:350], (255, 255, 255))


def cloth_column(picture):
    return np.nonzero(np.abs(picture - to_levels(CLOTH)).max(axis=-1) <= 2)[1].mean()


def play(screen):
    """Takes the game from its first frame with the magenta look to one with no look."""
    day = screen.wait_for("the inked hero", is_inked)
    assert count(day, DAY) > 1000

    screen.press("mousemove", 20, 20, "click", 1)
    for _ in range(2):
        screen.press("keydown", "space")
        screen.wait_for("a flash", lambda seen: white_fighters(seen) > 300)
        screen.press("keyup", "space")
        screen.wait_for("its end", lambda seen: white_fighters(seen) < 50)
    screen.press("key", "space")
    screen.wait_for("enemies fading", lambda seen: count(seen, INK) < count(day, INK) / 2)

    screen.press("key", "n")
    night = screen.wait_for("night", lambda seen: count(seen, NIGHT) > 1000)
    body = np.abs(day - to_levels(CLOTH)).max(axis=-1) <= 2
    assert np.median(night[body][:, 2]) > 40
    screen.press("key", "n", "keydown", "d")
    start = cloth_column(day)
    screen.wait_for("a step", lambda seen: is_lit(seen) and cloth_column(seen) > start + 15)
    screen.press("keyup", "d")


def is_lit(picture):
    return count(picture, to_levels(CLOTH)) > 50


def test_the_example_is_played_and_follows_its_look_file(app, tmp_path):
    (path := tmp_path / "look.toml").write_text(LOOK.format("grey"))
    with on_screen([app.path_of("demo"), path], tmp_path, SIZE, NO_COLOR="1") as screen:
        screen.press("search", "--sync", "--name", "WASD", "windowsize", *SIZE, "windowfocus")
        screen.press("search", "--name", "WASD", "windowmove", 0, 0)
        play(screen)

        look = wt.Look.load(path)
        look.replace(outline=look.outline.replace(color="yellow")).save(path)
        screen.wait_for("the saved look", lambda seen: count(seen, (255, 255, 0)) > 50)
        screen.press("key", "l")
        screen.wait_for("the next look", lambda seen: count(seen, (255, 255, 0)) == 0)
        assert " ERROR " not in screen.log


@pytest.mark.skipif(not os.environ.get("WGTOON_TEST_WEB"), reason="needs scripts/test-bevy web")
@pytest.mark.parametrize(("features", "backend"), [("", "Gl"), ("bevy/webgpu", "BrowserWebGpu")])
def test_the_example_is_played_in_chromium(bevy, features, backend, tmp_path):
    (tmp_path / "magenta.toml").write_text(LOOK.format("grey"))
    with chromium.Page("Chromium") as page:
        page.files = built_for_the_web([tmp_path / "magenta.toml", "boss"], bevy, features)
        threading.Thread(target=page.serve_forever, daemon=True).start()
        command = (
            chromium.require_chromium().path,
            *(flag for flag in chromium._FLAGS if flag != "--headless"),
            *SOFTWARE,
            *("--no-sandbox", "--test-type", "--enable-logging=stderr", "--window-position=0,0"),
            "--window-size={},{}".format(*SIZE),
            f"--user-data-dir={tmp_path / 'profile'}",
            f"--app=http://127.0.0.1:{page.server_port}{page.prefix}index.html",
        )
        with on_screen(command, tmp_path, SIZE) as screen:
            play(screen)
            # Boss has a ramp, bloom and an outline of its own.
            screen.press("key", "l")
            screen.wait_for("the boss look", lambda seen: count(seen, (0x14, 0x04, 0x0C)) > 30)
            assert f"backend: {backend}" in screen.log
            assert "%cERROR" not in screen.log
        page.shutdown()


def built_for_the_web(looks, bevy, features):
    """The page's files, from the exported crate as a user would build it."""
    folder, target = (
        cache_folder() / each / f"{bevy}-web" for each in ("bevy-apps", "bevy-target")
    )
    wt.export_bevy(looks, folder, bevy, name="web_look", force=True)
    quick = {"CARGO_TARGET_DIR": target, "CARGO_PROFILE_DEV_DEBUG": "0", "CARGO_INCREMENTAL": "0"}
    build = ("build", "--example", "demo", "--target", "wasm32-unknown-unknown")
    subprocess.run(
        ["cargo", *build, "--features", features], cwd=folder, env=os.environ | quick, check=True
    )

    packages = tomllib.loads((folder / "Cargo.lock").read_text())["package"]
    [version] = (each["version"] for each in packages if each["name"] == "wasm-bindgen")
    tool = cache_folder() / f"wasm-bindgen-{version}"
    if not (tool / "bin/wasm-bindgen").exists():
        install = ("install", "--quiet", "--locked", "wasm-bindgen-cli", "--version", version)
        subprocess.run(["cargo", *install, "--root", tool], check=True)
    shutil.rmtree(site := target / "site", ignore_errors=True)
    wasm = target / "wasm32-unknown-unknown/debug/examples/demo.wasm"
    options = ("--target", "web", "--remove-name-section", "--out-dir", site)
    subprocess.run([tool / "bin/wasm-bindgen", *options, wasm], check=True)
    return {"index.html": PAGE} | {x.name: x.read_bytes() for x in site.iterdir() if x.is_file()}
