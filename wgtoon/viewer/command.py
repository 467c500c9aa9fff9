"""The `wgtoon render` command that draws what the window shows."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

from wgsl.params.color import Color
from wgtoon.scene.lights import Sun
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.views import PICTURE


class Command(NamedTuple):
    arguments: list[str]
    caveats: list[str]
    """Why its picture would differ from the window's. Empty if it would not."""

    @property
    def text(self) -> str:
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(self.arguments)


def render_command(state: ViewerState, size: tuple[int, int]) -> Command:
    orbit, caveats = state.orbit, []
    options, own_camera = {"size": f"{size[0]}x{size[1]}"}, state.own_camera
    if own_camera is None:
        options |= {"yaw": f"{orbit.yaw:.10g}", "pitch": f"{orbit.pitch:.10g}"}
        options |= {"frame": state.acting.frame} if state.acting.frame else {}
    else:
        options["camera"] = own_camera

    if state.file and not state.dirty:
        options["look"] = str(state.file.path)
    elif preset := state.preset:
        options["look"] = preset
    elif state.look != state.own_look:
        options["look"] = str(state.file.path) if state.file else "look.toml"
        caveats.append("Save the look first.")

    lights = state.lights
    if len(lights) == 1 and isinstance(sun := lights[0], Sun) and _is_plain(sun):
        if not lights == state.first_lights == (Sun(),):
            options["sun"] = ",".join(f"{each:.6f}" for each in sun.direction)
    elif lights != state.first_lights:
        caveats.append("The command line takes one white sun, so these lights are left out.")
    if state.clip is not None:
        options |= {
            "clip": state.acting.clip_files.get(state.clip, state.clip),
            "time": f"{state.time:.10g}",
        }
    if state.background:
        options["background"] = hexadecimal(state.background)
    if state.backend:
        options["backend"] = state.backend

    if state.model.arguments is None:
        caveats.append("This scene was built in Python, so the command has no model.")
    if not orbit.is_framed and own_camera is None:
        caveats.append("It cannot pan or zoom: press F, or copy the camera for Python.")
    if state.view != PICTURE:
        caveats.append("It draws the finished picture, not this view.")
    arguments = ["wgtoon", "render", *map(_shortened, state.model.arguments or ())]
    arguments += [f"--{name}={_shortened(value)}" for name, value in options.items()]
    arguments += state.acting.arguments()
    arguments += ["--ortho"] * (orbit.orthographic and own_camera is None)
    arguments += ["--no-antialias"] * (not state.antialias)
    return Command([*arguments, "-o", "picture.png"], caveats)


def hexadecimal(color: Color) -> str:
    levels = [round(each * 255) for each in color.srgb]
    return "#" + bytes(levels[:3] if levels[3] == 255 else levels).hex()


def _is_plain(sun: Sun) -> bool:
    return vars(sun) | {"direction": None} == vars(Sun()) | {"direction": None}


def _shortened(argument: str) -> str:
    """Makes a path below the working folder relative, with "./" so that it is not an option."""
    here = f"{Path.cwd()}{os.sep}"
    return f".{os.sep}{argument.removeprefix(here)}" if argument.startswith(here) else argument
