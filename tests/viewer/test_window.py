"""The real window, under Xvfb, driven by xdotool."""

import os
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from PIL import Image, ImageGrab

import wgtoon as wt
from support.pixels import assert_alike, share_within
from wgtoon.viewer.panel.layout import window_size
from wgtoon.viewer.state import ViewerState, load_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")

SIZE = (320, 400)
LOOK = '[material]\nmodel = "two_band"\nthreshold = 0.0  # by eye\n\n[outline]\nwidth = 2\n'
PATIENCE = 120
# The command line itself, printing "d" for each frame and "." for each look at its files.
NARRATED = """
from wgtoon.cli import main
from wgtoon.viewer.viewer import Viewer

def narrated(method, letter):
    def call(self):
        method(self)
        print(letter, end="", flush=True)
    return call

Viewer._draw, Viewer.poll = narrated(Viewer._draw, "d"), narrated(Viewer.poll, ".")
main()
"""


class Window:
    def __init__(self, process, environment):
        self.process, self._environment = process, environment
        deadline = time.monotonic() + PATIENCE
        while self._next() != "d":
            assert time.monotonic() < deadline, "the window never draws"
        self.id = self._xdotool("search", "--name", "wgtoon").strip()
        self.do("windowmove", self.id, 0, 0, "windowfocus", self.id, "mousemove", 5, 5)

    def do(self, *steps):
        self._xdotool(*steps)
        return self.rest()

    def rest(self, polls=3):
        """Waits until the window has stopped drawing, and gives the number of frames it drew."""
        heard, deadline = "", time.monotonic() + PATIENCE
        while not heard.endswith("." * polls):
            assert time.monotonic() < deadline, "the window never rests"
            heard += self._next()
        return heard.count("d")

    def drag(self, start, end):
        self.do("mousemove", *start, "mousedown", 1, "mousemove", *end)
        self.do("mouseup", 1)

    def picture(self, size=SIZE):
        screen = ImageGrab.grab((0, 0, *size), xdisplay=self._environment["DISPLAY"])
        return np.asarray(screen.convert("RGBA"))

    def press_last(self, key):
        self._xdotool("key", key)
        return self.process.wait(PATIENCE)

    def _next(self):
        letters = os.read(self.process.stdout.fileno(), 4096).decode()
        assert letters, "the viewer has stopped"
        return letters[-1] if "d" not in letters else "d"

    def _xdotool(self, *steps):
        command = ["xdotool", *map(str, steps)]
        return subprocess.check_output(command, env=self._environment, text=True, timeout=PATIENCE)


def without_display():
    return {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")} | {
        "XDG_RUNTIME_DIR": "",
        "XDG_SESSION_TYPE": "",
    }


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def display():
    """The environment of a program on a screen of its own."""
    screen = ("-screen", 0, "1024x768x24", "-nolisten", "tcp", "-noreset")
    with running("Xvfb", "-displayfd", 1, *screen) as server:
        yield without_display() | {"DISPLAY": f":{int(server.stdout.readline())}"}


@pytest.fixture
def open_window(display):
    with ExitStack() as stack:

        def make(*arguments):
            viewer = running(sys.executable, "-c", NARRATED, "view", *arguments, env=display)
            return Window(stack.enter_context(viewer), display)

        yield make


def test_what_is_tuned_and_saved_in_the_window_is_what_render_draws(
    open_window, user_of, on_backdrop, corpus, cli, tmp_path
):
    model, look = corpus / "characters/Fox.glb", tmp_path / "mine.toml"
    look.write_text(LOOK)
    guide = user_of(ViewerState(load_model(model), look), SIZE)  # Tells where the controls are.

    def rendered(size):
        camera = ("--yaw", 70, "--pitch", 24, "--size", "{}x{}".format(*size))
        cli("render", model, "--look", look, *camera, "-o", tmp_path / "out.png")
        return on_backdrop(np.asarray(Image.open(tmp_path / "out.png")))

    window = open_window(
        model, "--look", look, "--yaw", 30, "--pitch", 12, "--size", "{}x{}".format(*SIZE)
    )
    window.drag((200, 100), (100, 130))  # At 0.4 degrees a pixel.
    untuned = window.picture()
    window.drag(guide.control("Threshold", 0.4), guide.control("Threshold", 0.9))

    window.do("key", "ctrl+q")
    assert share_within(window.picture(), untuned, 1) < 0.9, "nothing asks about the changes"
    window.do("key", "Escape")
    window.do("mousemove", *guide.at("Save look"), "click", 1, "mousemove", 5, 5)

    assert tomllib.loads(look.read_text())["material"]["threshold"] == pytest.approx(0.66, abs=0.03)
    assert "# by eye" in look.read_text()
    assert_alike(window.picture(), rendered(SIZE), share=1)
    assert share_within(window.picture(), untuned, 1) < 0.995

    assert window.rest(polls=5) == 0

    wt.Look.load("toon").save(look)
    window.do("windowsize", window.id, *window_size((401, 333)))
    assert_alike(window.picture((401, 333)), rendered((401, 333)), share=1)
    assert window.press_last("ctrl+q") == 0


def test_with_no_display_it_points_to_render():
    command = [sys.executable, "-m", "wgtoon", "view"]
    done = subprocess.run(command, env=without_display(), capture_output=True, text=True)
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "wgtoon render" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_adapter_that_cannot_present_is_refused_and_does_not_abort(display, opengl):
    command = [sys.executable, "-m", "wgtoon", "view", "--backend", "gl"]
    done = subprocess.run(command, env=display, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    assert "cannot draw in a window with the gl back end" in done.stderr
