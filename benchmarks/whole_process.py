"""Times programs from start to exit: imports, device, loading, drawing and the PNG."""

import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from benchmarks.pictures import faults_alone
from benchmarks.results import Result, Settings
from benchmarks.scenes import NotRunError, require_file

JobName = Literal["sheet", "first-demo", "first-triangle"]
ROOT = Path(__file__).resolve().parents[1]
CHARACTER, CLIP = ROOT.parent / "shared/corpus/characters/Knight.glb", "Running_A"
_CELLS, _CELL = 8, 128


def time_job(job: JobName, settings: Settings) -> list[Result]:
    names = ("wgtoon", "pygfx" if job == "sheet" else "limit")
    results = [Result(job, name) for name in names if name in settings.contenders]
    commands = {}
    for result in results:
        try:
            commands[result.contender] = _arguments(job, result.contender, settings)
        except NotRunError as reason:
            result.not_run = str(reason)

    def run(result: Result) -> float:
        picture = settings.picture(job, result.contender)
        picture.unlink(missing_ok=True)
        command = [sys.executable, "-m", *commands[result.contender], str(picture)]
        start = time.perf_counter()
        process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        elapsed = time.perf_counter() - start
        if process.returncode or not picture.exists():
            result.faults.append(f"exit {process.returncode}: {_last_words(process.stderr)}")
        else:
            result.faults += _faults(job, picture)
        return 1000 * elapsed

    ready = [result for result in results if not result.not_run]
    for result in ready:
        run(result)  # Untimed: it fills the caches of files, bytecode and shaders.
    for result in settings.turns(ready):
        if not result.faults:
            result.milliseconds.append(run(result))
    return results


def _arguments(job: JobName, contender: str, settings: Settings) -> list[str]:
    """What follows `python -m`, but for the picture's path."""
    backend = ["--backend", settings.backend] if settings.backend else []
    if job == "sheet":
        model = str(require_file(settings.character))
        if contender == "wgtoon":
            grid = f"--directions {_CELLS} --frames {_CELLS} --cell {_CELL}".split()
            return ["wgtoon", "sheet", model, "--clip", settings.clip, *grid, *backend, "-o"]
        if settings.backend == "gl":
            raise NotRunError("it needs features that wgpu's OpenGL back end lacks")
        if not (find_spec("pygfx") and find_spec("gltflib")):
            raise NotRunError("pygfx and gltflib are not both installed")
        return ["benchmarks.programs.pygfx_sheet", model, settings.clip]
    if contender == "limit":
        return ["benchmarks.programs.bare_triangle"]
    if job == "first-demo":
        return ["wgtoon", "render", "--size", "256x256", *backend, "-o"]
    return ["benchmarks.programs.wgtoon_triangle", *backend[1:]]


def _faults(job: JobName, picture: Path) -> list[str]:
    image = np.asarray(Image.open(picture).convert("RGBA"))
    if job != "sheet":
        return faults_alone(image, lit=False)
    if image.shape[:2] != (_CELLS * _CELL, _CELLS * _CELL):
        return [f"not {_CELLS} by {_CELLS} cells of {_CELL} pixels"]
    cells = [cell for row in np.split(image, _CELLS) for cell in np.split(row, _CELLS, axis=1)]
    if any(faults_alone(cell, lit=False) for cell in cells):
        return ["a blank cell"]
    if len({cell.tobytes() for cell in cells}) < len(cells):
        return ["repeated cells"]
    return faults_alone(image, inked=True)


def _last_words(text: str) -> str:
    lines = (line.strip("│╭╮╰╯─ ") for line in reversed(text.splitlines()))
    return next((line for line in lines if line), "no picture")
