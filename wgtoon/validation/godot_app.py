"""Finds Godot, and runs a script of ours in it."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

from wgsl.support.cache import cache_folder
from wgsl.support.errors import MissingToolError, WgtoonError
from wgtoon.validation.programs import Program, find_program, running

RENDERERS = {"forward_plus": "Forward+", "gl_compatibility": "Compatibility"}
HOW_TO_GET_GODOT = (
    "Get Godot 4.6 or later from godotengine.org, and put it on PATH as `godot` or name it in "
    "WGTOON_GODOT."
)

_OLDEST = (4, 6)
_NAMES = ("godot", "godot4", "/Applications/Godot.app/Contents/MacOS/Godot")
_PROJECT = """\
config_version=5

[application]
run/flush_stdout_on_print=true

[debug]
file_logging/enable_file_logging.pc=false

[display]
window/size/viewport_width=64
window/size/viewport_height=64
window/size/no_focus=true
window/vsync/vsync_mode=0
"""
_RUN = re.compile(r"(?s)wgtoon: started(.*)wgtoon: finished on (\w+)\s")
_TIMEOUT_SECONDS = 900
# A script that fails stops where it is, and Godot would go on drawing for ever.
_MOST_FRAMES = 2000
_REPORTED_LINES = 8


class GodotError(WgtoonError, RuntimeError):
    """An exported addon that does not load, compile or draw as it should."""


class RendererMissingError(GodotError):
    """Godot fell back to another renderer, as it does without a Vulkan driver."""


def find_godot() -> Program | None:
    return find_program("WGTOON_GODOT", (cache_folder() / "godot/bin/godot", *_NAMES), _OLDEST)


def require_godot() -> Program:
    if godot := find_godot():
        return godot
    raise MissingToolError(f"Godot was not found. {HOW_TO_GET_GODOT}")


def run_script(godot: Program, project: Path, script: str, renderer: str) -> str:
    """Gives the log. The script prints "wgtoon: started", and then "wgtoon: finished on RENDERER".

    Godot exits with 0 after most errors, so one in the log between those lines is a failure.
    """
    (project / "project.godot").write_text(_PROJECT, encoding="utf-8")
    command: tuple[str | Path, ...] = (
        *_display(),
        godot.path,
        *("--path", project, "--script", script, "--rendering-method", renderer),
        *("--audio-driver", "Dummy", "--quit-after", str(_MOST_FRAMES)),
    )
    # Settings, shader caches and scratch files go with the project, and not among the user's own.
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"), str(project / ".home"))
    homes["TMPDIR"] = str(project)
    path, name = (
        project / f"{renderer}.log",
        f"Godot {godot} on {RENDERERS.get(renderer, renderer)}",
    )
    with path.open("wb") as file, running(command, file, homes) as process:
        # Godot can hang if it quits while pipelines are compiling, so we do not wait for that.
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while process.poll() is None and not _RUN.search(_read(path)):
            if time.monotonic() > deadline:
                raise GodotError(f"{name} did not finish in {_TIMEOUT_SECONDS} seconds.")
            time.sleep(0.05)
    run = _RUN.search(log := _read(path))
    if not run or re.search(r"(?m)^(\w+ )?ERROR", run[1]) or "SHADER ERROR" in log:
        raise GodotError(f"{name} failed.\n{_first_errors(log)}")
    if run[2] != renderer:
        raise RendererMissingError(f"{name} did not start, and fell back to {run[2]}.")
    return log


def _read(log: Path) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", log.read_text(encoding="utf-8", errors="replace"))


def _display() -> tuple[str, ...]:
    """Godot draws nothing without a window."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return ()
    if not (program := shutil.which("xvfb-run")):
        raise MissingToolError("Godot needs a display. Without one, install xvfb and xauth.")
    return program, "--auto-servernum"


def _first_errors(log: str) -> str:
    """Godot lists a whole shader before its error, and marks the line at fault with "E"."""
    lines = [
        each
        for each in log.splitlines()
        if not re.match(r" *(\d+ \||\[\d+\]|GDScript backtrace)", each)
    ]
    first = next((at for at, each in enumerate(lines) if re.match(r"(\w+ )?ERROR|E +\d+", each)), 0)
    return "\n".join(lines[first : first + _REPORTED_LINES])
