"""Times each feature on a small input and on ten times as much, by each way of using it.

python -m benchmarks.growth [WORD ...]    (only the features whose names hold a word)

The times are of the processor, over all threads and child processes. Python's and the viewer's are
from the file to the result in a process that is warm; a command's is the whole process.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from rendercanvas.offscreen import RenderCanvas

import wgtoon as wt
from benchmarks import inputs
from benchmarks.report import figure
from benchmarks.stages import AVATAR, CHARACTER, CLIP, CORPUS, ROOT
from wgtoon.viewer.state import ViewerState, load_model
from wgtoon.viewer.viewer import Viewer

_MOTION = CORPUS / "motions/01_01.bvh"


class Task(NamedTuple):
    command: str
    model: Path | None
    output: str
    options: dict[str, Any]
    """Python's keywords, which are also the command's options."""


def _still(model: Path, output: str = "out.png", side: int = 256, **options: object) -> Task:
    return Task("render", model, output, {"size": (side, side), **options})


def _sheet(scale: int, **options: object) -> Task:
    grid = {"clip": CLIP, "directions": 4, "frames": 4 * scale, "cell": 48}
    return Task("sheet", CHARACTER, "out.png", grid | options)


def _acting(model: Path, folder: Path, scale: int) -> Task:
    """The last moment, which springs reach only by swinging through all before it."""
    return _still(model, clip=inputs.motion(folder, _MOTION, 240 * scale), time=1.95 * scale)


def _export(engine: str, look: Path | str, model: Path | None = None) -> Task:
    return Task(f"export {engine}", model, "out", {"look": look})


FEATURES: dict[str, Callable[[Path, int], Task]] = {
    "Retargeting, 2 s of BVH": lambda at, n: _acting(CHARACTER, at, n),
    "The same with springs": lambda at, n: _acting(AVATAR, at, n),
    "GLB, 20,480 triangles": lambda at, n: _still(inputs.clean(at, 16 * n)),
    "FBX, as many": lambda at, n: _still(inputs.fbx(at, 16 * n)),
    "Mesh repair, as many": lambda at, n: _still(inputs.untidy(at, 16 * n)),
    "30 materials": lambda at, n: _still(inputs.parts(at, 30 * n)),
    "Transparency, 10 shells": lambda at, n: _still(inputs.parts(at, 10 * n, alpha=90)),
    "SVG, 16 lumps at 384x384": lambda at, n: _still(
        inputs.clean(at, 16 * n), "out.svg", round(384 * n**0.5), hidden_lines=True
    ),
    "Sheet, 16 cells": lambda _, n: _sheet(n),
    "With a palette": lambda _, n: _sheet(n, palette=16),
    "With packing": lambda _, n: _sheet(n, pack=True),
    "As pixel art": lambda _, n: _sheet(n, pixel_art=True),
    "Bevy export, 10 overrides": lambda at, n: _export("bevy", inputs.overriding_look(at, 10 * n)),
    "Bevy export, 20,480 triangles": lambda at, n: _export(
        "bevy", "anime", inputs.untidy(at, 16 * n)
    ),
    "Godot export, 10 overrides": lambda at, n: _export(
        "godot", inputs.overriding_look(at, 10 * n)
    ),
    "GLSL export, a 512x512 map": lambda at, n: _export(
        "glsl", inputs.textured_look(at, 512**2 * n)
    ),
}


def in_python(task: Task, output: Path) -> None:
    verb, _, engine = task.command.partition(" ")
    if engine:
        model = {"model": task.model} if task.model else {}
        getattr(wt, f"export_{engine}")(task.options["look"], output, **model)
        return
    scene, options = wt.load(str(task.model)), dict(task.options)
    if isinstance(options.get("clip"), Path):
        options["clip"] = scene.add_clip(options["clip"])
    (wt.still if verb == "render" else wt.sheet)(scene, output, **options)


def as_command(task: Task, output: Path) -> None:
    words = [*task.command.split(), *([str(task.model)] if task.model else []), "-o", str(output)]
    for name, value in task.options.items():
        text = "x".join(map(str, value)) if isinstance(value, tuple) else str(value)
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [text])]
    command = [sys.executable, "-m", "wgtoon", *words]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)


def in_viewer(task: Task, _: Path) -> None:
    state, canvas = ViewerState(load_model(str(task.model))), RenderCanvas(size=(640, 400))
    if clip := task.options.get("clip"):
        state.add_clip(clip)
        state.playing, state.time = False, task.options["time"]
    Viewer(state, canvas).wake()
    canvas.draw()
    assert not state.problems, state.problems


def _processor_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def milliseconds(way: Callable[[Task, Path], None], task: Task) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = _processor_seconds()
        way(task, Path(folder, task.output))
        return 1000 * (_processor_seconds() - start)


def row(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        small, large = FEATURES[name](Path(first), 1), FEATURES[name](Path(second), 10)
        cells = [name]
        for way in (in_python, as_command, in_viewer):
            if way is in_viewer and (small.command, small.output) != ("render", "out.png"):
                cells.append("")
                continue
            if way is not as_command:
                milliseconds(way, small)  # It compiles the shaders.
            quick, slow = milliseconds(way, small), milliseconds(way, large)
            cells.append(f"{figure(quick)} → {figure(slow)} ({slow / max(quick, 1):.1f}x)")
        return cells


if __name__ == "__main__":
    warnings.simplefilter("ignore", wt.WgtoonWarning)
    print("| The small input | Python, ms | Command | Viewer |\n|---|--:|--:|--:|")
    for feature in FEATURES:
        if any(word.lower() in feature.lower() for word in sys.argv[1:] or [""]):
            print(f"| {' | '.join(row(feature))} |", flush=True)
