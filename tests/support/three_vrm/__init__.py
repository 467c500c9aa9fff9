"""Plays and draws avatars with three-vrm in Chromium. `scripts/test --all` installs both."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from wgsl.support.cache import cache_folder


class Moment(NamedTuple):
    worlds: dict[str, np.ndarray]
    """Each node's world matrix by name, with the avatar facing +Z."""
    morph_weights: dict[str, np.ndarray]
    """By node name."""
    spring_joints: list[str]
    image: np.ndarray | None
    """As `wt.render` gives it, if the job has a picture."""


def job(model, clip=None, times=(0,), *, laps=0, springs=True, expression=None, picture=None):
    """The clip plays from its start at about 60 steps a second, after `laps` whole plays.

    Each of `times` is rounded to a step; `step_of` gives the time that results.
    """
    files = {"model": str(model), "clip": clip and str(clip)}
    acting = {"laps": laps, "springs": springs, "expression": expression or {}}
    return files | acting | {"times": list(times), "picture": picture}


def picture(camera, size, sun, outlines=False):
    """One white sun of intensity 1 as wgtoon counts it, with no shadows and no anti-aliasing."""
    view = {name: getattr(camera, name) for name in ("position", "target", "up")}
    view |= {"half": camera.half_height(size[0] / size[1]), "flat": camera.fov is None}
    return view | {"size": size, "sun": list(sun), "outlines": outlines}


def step_of(time, seconds):
    step = seconds / round(60 * seconds)
    return round(time / step) * step


def run(jobs):
    """A list of moments for each job. Starting the browser is slow, so give all jobs at once."""
    folder, browser = cache_folder() / "three-vrm", shutil.which("chromium")
    if not (browser and (folder / "node_modules").is_dir()):
        report = pytest.fail if os.environ.get("WGTOON_ALL_ROUTES") else pytest.skip
        report("three-vrm is not installed: run scripts/test --all")
    done = subprocess.run(
        ("node", Path(__file__).with_name("driver.mjs"), folder, browser),
        input=json.dumps(jobs),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    results = zip(jobs, json.loads(done.stdout), strict=True)
    return [[_moment(each, asked["picture"]) for each in moments] for asked, moments in results]


def _moment(found, view):
    image = None
    if view:
        pixels = np.frombuffer(base64.b64decode(found["pixels"]), np.uint8)
        image = pixels.reshape(*view["size"][::-1], 4)[::-1]
    return Moment(
        {name: np.reshape(each, (4, 4)).T for name, each in found["worlds"].items()},
        {name: np.array(each) for name, each in found["weights"].items()},
        found["springs"],
        image,
    )
