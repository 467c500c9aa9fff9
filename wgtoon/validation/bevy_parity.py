"""Draws the same scenes here and in real Bevy, and compares the pixels."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bevy_export.template import fill
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.support.files import as_path
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_size
from wgtoon.looks.look import as_look
from wgtoon.renderer.projection import projection_of
from wgtoon.renderer.tiles import Tile
from wgtoon.validation.bevy_app import BevyApp, BevyError
from wgtoon.validation.comparison import share_within, side_by_side
from wgtoon.validation.parity import Case, draw_in_python, job_of

LEAST_SHARE = 0.995
"""Of the pixels, that must be within two levels."""


@dataclass(frozen=True, eq=False)
class Comparison:
    python: Image
    bevy: Image

    def share_within(self, levels: int) -> float:
        return share_within(self.python, self.bevy, levels)

    @property
    def agrees(self) -> bool:
        """The bar for a textured, posed and outlined scene drawn without anti-aliasing."""
        return self.share_within(2) >= LEAST_SHARE

    def picture(self) -> Image:
        """Ours, Bevy's, and their difference in red on black, side by side."""
        return side_by_side(self.python, self.bevy)


def compare_with_bevy(
    cases: Sequence[Case], bevy: str = DEFAULT_VERSION, *, show_progress: bool = False
) -> list[Comparison]:
    """Exports each case's look, builds them into one Bevy app, and draws every case in both.

    A crate that does not build, a pipeline that fails and a blank frame each raise `BevyError`.
    """
    looks = list(dict.fromkeys(as_look(case.look) for case in cases))
    programs = parity_program(bevy)
    # Ours first: a mistake in a case shows at once, not after minutes of compiling.
    ours = [draw_in_python(case) for case in cases]
    app = BevyApp([looks], programs, bevy)
    app.build(show_progress=show_progress)
    theirs = draw_in_bevy(app, cases)
    return [Comparison(*pair) for pair in zip(ours, theirs, strict=True)]


def parity_program(bevy: str) -> dict[str, str]:
    return {"parity": fill("headless/parity.rs", as_version(bevy).placeholders)}


def draw_in_bevy(app: BevyApp, cases: Sequence[Case]) -> list[Image]:
    """`app` must be built from the cases' looks and `parity_program`."""
    with tempfile.TemporaryDirectory(prefix="wgtoon-") as folder:
        outputs = [Path(folder, f"{index}.rgba") for index in range(len(cases))]
        jobs = [
            _job(case) | {"look": app.looks.index(as_look(case.look)), "output": str(output)}
            for case, output in zip(cases, outputs, strict=True)
        ]
        (listing := Path(folder, "jobs.json")).write_text(json.dumps(jobs), encoding="utf-8")
        app.run("parity", listing)
        images = [
            np.fromfile(output, np.uint8).reshape(*as_size(case.size)[::-1], 4)
            for case, output in zip(cases, outputs, strict=True)
        ]
    for case, image in zip(cases, images, strict=True):
        if (image == image[0, 0]).all():
            names = ", ".join(as_path(actor.path).name for actor in case.actors)
            raise BevyError(f"Bevy {app.version.name} drew a blank frame for {names}.")
    return images


def _job(case: Case) -> dict[str, Any]:
    """With our own clipping planes, since depth decides between two strokes on one pixel."""
    job, camera, size = job_of(case), case.view, as_size(case.size)
    matrix, *_ = projection_of(camera, Tile.whole(size), [case.scene.pose().sphere])
    *slope, offset = matrix[2::4]
    if camera.fov is None:
        length = np.linalg.norm(slope)
        far = (np.dot(slope, camera.position) + offset) / length
        job["lens"] |= {"near": far - 1 / length, "far": far}
    else:
        job["lens"] |= {"near": offset}
    return job
