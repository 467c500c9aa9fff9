"""The `wgtoon render` command that draws what the window shows."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from wgsl.params.color import Color
from wgtoon.looks.differences import settings_between
from wgtoon.looks.look import Look
from wgtoon.looks.settings import own_look_with_settings, with_settings
from wgtoon.scene.light_text import color_text, light_text
from wgtoon.scene.own_look import has_own_look, materials_matching
from wgtoon.scene.scene import Scene
from wgtoon.viewer.state import ViewerState, preset_equal_to
from wgtoon.viewer.views import UV_GRID, as_seen


class Command(NamedTuple):
    arguments: list[str]
    caveats: list[str]
    """Why its picture would differ from the window's. Empty if it would not."""

    @property
    def text(self) -> str:
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(self.arguments)


def render_command(state: ViewerState, size: tuple[int, int]) -> Command:
    options, caveats = [("size", f"{size[0]}x{size[1]}"), *_camera_options(state)], []
    look, layer = as_seen(state.look, state.view)
    if state.view == UV_GRID:
        look = state.look
        caveats.append("It draws the finished picture, not the UV grid.")
    if (chosen := _look_options(state, look)) is None:
        chosen = [("look", str(state.file.path) if state.file else "look.toml")]
        caveats.append("Save the look first.")
    options += [*(("models", str(each)) for each in state.model_files), *chosen]
    kinds = map(type, look.parts.parameter_sets())
    if not state.model_files and not all(each.__module__.startswith("wgsl.") for each in kinds):
        caveats.append("Add --models with the file that defines your own model or effect.")
    options += [*_light_options(state), *[("layer", layer)] * (layer != "color")]

    if state.clip is not None:
        clip = state.acting.clip_files.get(state.clip, state.clip)
        options += [("clip", clip), ("time", f"{state.time:.10g}")]
    if behind := state.background:
        if text := color_text(behind) if isinstance(behind, Color) else behind.text:
            options.append(("background", text))
        else:
            caveats.append("This background was made in Python, so the command has none.")
    options += [("backend", state.backend)] if state.backend else []
    if state.model.arguments is None:
        caveats.append("This scene was built in Python, so the command has no model.")

    arguments = ["wgtoon", "render", *map(_shortened, state.model.arguments or ())]
    arguments += [f"--{name}={_shortened(value)}" for name, value in options]
    arguments += state.acting.arguments()
    arguments += ["--ortho"] * (state.orbit.orthographic and state.own_camera is None)
    arguments += ["--no-antialias"] * (not state.antialias)
    return Command([*arguments, "-o", "picture.png"], caveats)


def _camera_options(state: ViewerState) -> Iterator[tuple[str, str]]:
    if (own := state.own_camera) is not None:
        yield "camera", own
        return
    orbit = state.orbit
    yield from (("yaw", f"{orbit.yaw:.10g}"), ("pitch", f"{orbit.pitch:.10g}"))
    if state.acting.frame:
        yield "frame", state.acting.frame
    if orbit.zoom != 1:
        yield "zoom", f"{orbit.zoom:.10g}"
    if orbit.target:
        yield "target", ",".join(f"{each:.12g}" for each in orbit.target)


def _light_options(state: ViewerState) -> Iterator[tuple[str, str]]:
    if state.lights == state.loaded_lights:
        return
    if not state.lights:
        yield "light", "none"
    for light in state.lights:
        kind, _, values = (text := light_text(light)).partition(",direction=")
        # Equal lights are ranked by their order, which two different options would not keep.
        is_first = light is state.lights[0]
        yield ("sun", values) if kind == "sun" and is_first else ("light", text)


def _look_options(state: ViewerState, look: Look) -> list[tuple[str, str]] | None:
    """A look file or a preset, and the changes that have been made to it since."""
    if preset := preset_equal_to(look):
        name, start = preset, look
    elif state.file and state.origin == state.saved:
        name, start = str(state.file.path), state.saved
    else:
        name = preset_equal_to(state.origin) or ""
        start = state.origin if name else state.own_look
    if state.file and look == state.saved:
        name, start = str(state.file.path), look
    settings = _settings(start, look, None if name else state.scene)
    if settings is None:
        return None
    return [("look", name)] * bool(name) + [("set", each) for each in settings]


@lru_cache(maxsize=1)
def _settings(start: Look, end: Look, scene: Scene | None) -> list[str] | None:
    """With no look named, settings change the `scene`'s own, in the way that the command does."""
    if start == end:
        return []
    if scene and has_own_look(scene):
        matching = partial(materials_matching, scene)
        return settings_between(
            start, end, lambda each: own_look_with_settings(start, each, matching)
        )
    return settings_between(start, end, partial(with_settings, start))


def _shortened(argument: str) -> str:
    """Makes a path below the working folder relative, with "./" so that it is not an option."""
    here = f"{Path.cwd()}{os.sep}"
    return f".{os.sep}{argument.removeprefix(here)}" if argument.startswith(here) else argument
