"""Times programs from start to exit: imports, device, loading, drawing and the file."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Literal

import numpy as np
import PIL.Image

import wgtoon as wt
from benchmarks.contenders import Image
from benchmarks.pictures import faults_alone, faults_beside
from benchmarks.results import Result, Settings
from benchmarks.scenes import CLIP_FPS, SUN, NotRunError
from benchmarks.stages import ROOT, load_character

JobName = Literal["still", "film"]
_CONTENDERS = {
    "still": ("wgtoon", "baseline", "blender", "bare"),
    "film": ("wgtoon", "baseline", "blender"),
}
_SIDE, _SECONDS = 512, 3
_BLENDER_FRAMES = 3
"""It draws only these of the film. Each of the rest counts as the mean of those after the first."""


def time_job(job: JobName, settings: Settings) -> list[Result]:
    results = [Result(job, name) for name in _CONTENDERS[job] if name in settings.contenders]
    commands, images = {}, {}
    for result in results:
        try:
            commands[result.contender] = _command(job, result.contender, settings)
        except NotRunError as reason:
            result.not_run = str(reason)

    def run(result: Result) -> float:
        name = result.contender
        output = settings.picture(job, name).with_suffix(".mp4" if job == "film" else ".png")
        output.unlink(missing_ok=True)
        folder = settings.baseline if name == "baseline" else ROOT
        start = time.perf_counter()
        process = subprocess.run(
            [*commands[name], output], cwd=folder, capture_output=True, text=True, check=False
        )
        elapsed = 1000 * (time.perf_counter() - start)
        if process.returncode or not output.exists():
            result.faults.append(f"exit {process.returncode}: {_last_words(process.stderr)}")
            return elapsed
        images[name] = _first_picture(output)
        result.faults += faults_alone(images[name], lit=name != "bare")
        if job == "film" and name == "blender":
            [each] = (line for line in process.stdout.splitlines() if line.startswith("each "))
            elapsed += (_SECONDS * CLIP_FPS - _BLENDER_FRAMES) * float(each.split()[1])
        return elapsed

    ready = [result for result in results if not result.not_run]
    for result in ready:
        if (job, result.contender) != ("film", "blender") or "still" not in settings.cases:
            run(result)  # Untimed: it fills the caches of files, bytecode and shaders.
    for result in settings.turns(ready):
        if not result.faults:
            result.milliseconds.append(run(result))
    for result in ready:
        if result.contender == "blender" and {"wgtoon", "blender"} <= images.keys():
            result.faults += faults_beside(images["blender"], images["wgtoon"], same_tones=False)
    return results


def _command(job: JobName, contender: str, settings: Settings) -> list[str]:
    """All but the output's path."""
    if contender == "bare":
        return [sys.executable, "-m", "benchmarks.programs.bare_triangle"]
    scene, clip = load_character(settings.character, settings.clip), settings.clip
    model = str(settings.character.resolve())
    if contender != "blender":
        verb = ["render"] if job == "still" else ["animate", "--seconds", str(_SECONDS)]
        options = ["--clip", clip, "--size", f"{_SIDE}x{_SIDE}"]
        options += ["--backend", settings.backend] if settings.backend else []
        return [sys.executable, "-m", "wgtoon", *verb, model, *options, "-o"]
    if not (python := os.environ.get("BLENDER_PYTHON")):
        raise NotRunError("BLENDER_PYTHON names no Python that has bpy")
    camera = wt.Camera.fit(scene, clip=clip)
    view = {"eye": camera.position, "target": camera.target, "fov": camera.fov, "sun": SUN}
    film = {"side": _SIDE, "fps": CLIP_FPS, "frames": 1 if job == "still" else _BLENDER_FRAMES}
    script = str(ROOT / "benchmarks/programs/blender_toon.py")
    return [python, script, json.dumps({"model": model, "clip": clip} | view | film)]


def _first_picture(path: Path) -> Image:
    """An MP4 has no alpha, so whatever has the colour of its corner counts as clear."""
    if path.suffix == ".png":
        return np.asarray(PIL.Image.open(path).convert("RGBA"))
    import av

    with av.open(path) as film:
        image: Image = next(film.decode(video=0)).to_ndarray(format="rgba").astype(np.uint8)
    image[..., 3] = 255 * (np.abs(image.astype(int) - image[0, 0]).max(axis=2) > 8)
    return image


def _last_words(text: str) -> str:
    lines = (line.strip("│╭╮╰╯─ ") for line in reversed(text.splitlines()))
    return next((line for line in lines if line), "no picture")
