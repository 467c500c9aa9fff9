"""A program's window on an X server of its own, and the keys that a player presses in it."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

from wgtoon.validation.programs import running

PATIENCE = 120


class Screen:
    def __init__(self, display, process, log):
        self.display, self.process, self._log = display, process, log

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def press(self, *steps):
        environment = os.environ | {"DISPLAY": self.display}
        subprocess.run(["xdotool", *map(str, steps)], env=environment, check=True)

    def wait_for(self, what, shows):
        """The first picture of the screen for which `shows` is true."""
        deadline = time.monotonic() + PATIENCE
        while not shows(picture := np.asarray(ImageGrab.grab(xdisplay=self.display))):
            is_running = self.process.poll() is None and "panicked at" not in self.log
            assert is_running, f"It stopped before {what}:\n{self.log[-3000:]}"
            assert time.monotonic() < deadline, f"It never showed {what}:\n{self.log[-3000:]}"
            time.sleep(0.2)
        return picture


@contextmanager
def on_screen(command, folder, size, **environment):
    server = (
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "{}x{}x24".format(*size),
        "-nolisten",
        "tcp",
    )
    with subprocess.Popen(server, stdout=subprocess.PIPE) as xvfb:
        try:
            display = f":{int(xvfb.stdout.readline())}"
            environment |= {"DISPLAY": display, "WAYLAND_DISPLAY": ""}
            with (folder / "log").open("wb") as log, running(command, log, environment) as process:
                yield Screen(display, process, folder / "log")
        finally:
            xvfb.terminate()
