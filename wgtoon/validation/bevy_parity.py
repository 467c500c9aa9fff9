"""Draws the same scenes here and in real Bevy, and compares the pixels."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bevy_export.template import fill
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.support.cache import scratch_folder
from wgsl.support.files import as_path
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_size
from wgtoon.exporters.bevy.model import model_copy
from wgtoon.looks.look import as_look
from wgtoon.renderer.projection import projection_of
from wgtoon.renderer.tiles import Tile
from wgtoon.scene.lights import Ambient
from wgtoon.validation.bevy_app import BevyApp, BevyError
from wgtoon.validation.bevy_gaps import why_bevy_cannot_load
from wgtoon.validation.comparison import ANY_RASTERISER, side_by_side
from wgtoon.validation.parity import Case, draw_in_python, job_of, share_of_model

# Bevy's default ambient light, in cd/m², and how much of it shows white at the default exposure.
_DEFAULT_AMBIENT, _WHITE_AMBIENT = 80, 1.2 * 2**9.7


@dataclass(frozen=True, eq=False)
class Comparison:
    case: Case
    python: Image
    bevy: Image
    is_copy: bool = False
    """Whether Bevy drew the exporter's copy of the models, and not their own files."""
    of_files: "Comparison | None" = None
    """For a copy: how their own files fared, if Bevy loaded them."""

    def share_within(self, levels: int) -> float:
        """Of the model's own pixels."""
        return share_of_model(self.case, self.python, self.bevy, levels)

    @property
    def agrees(self) -> bool:
        return self.share_within(ANY_RASTERISER.levels) >= ANY_RASTERISER.share

    def picture(self) -> Image:
        """Ours, Bevy's, and their difference in red on black, side by side."""
        return side_by_side(self.python, self.bevy)


def compare_with_bevy(
    cases: Sequence[Case], bevy: str = DEFAULT_VERSION, *, show_progress: bool = False
) -> list[Comparison]:
    """Builds the cases' looks into one Bevy app, and draws every case in both.

    A crate that does not build, a pipeline that fails and a blank frame each raise `BevyError`.
    """
    # Ours first: a mistake in a case shows at once, not after minutes of compiling.
    ours = [draw_in_python(case, keeps_lines=True) for case in cases]
    looks = list(dict.fromkeys(as_look(case.look) for case in cases))
    app = BevyApp([looks], parity_program(bevy), bevy)
    app.build(show_progress=show_progress)
    return [_compare(app, *each) for each in zip(cases, ours, strict=True)]


def _compare(app: BevyApp, case: Case, ours: Image) -> Comparison:
    """With the models' own files if Bevy draws those rightly, and else with their copies."""
    of_files = None
    if not any(why_bevy_cannot_load(as_path(actor.path)) for actor in case.actors):
        # If the fault is not the file's, its copy fails in the same way.
        with suppress(BevyError):
            of_files = Comparison(case, ours, draw_in_bevy(app, [case])[0])
    if of_files and of_files.agrees:
        return of_files
    return Comparison(case, ours, draw_in_bevy(app, [case], copies=True)[0], True, of_files)


def parity_program(bevy: str) -> dict[str, str]:
    return {"parity": fill("headless/parity.rs", as_version(bevy).placeholders)}


def draw_in_bevy(app: BevyApp, cases: Sequence[Case], *, copies: bool = False) -> list[Image]:
    """`app` must be built from the cases' looks and `parity_program`."""
    with scratch_folder() as folder:
        outputs = [folder / f"{index}.rgba" for index in range(len(cases))]
        jobs = [
            _job(case) | {"look": app.looks.index(as_look(case.look)), "output": str(output)}
            for case, output in zip(cases, outputs, strict=True)
        ]
        if copies:
            _use_copies(cases, jobs, folder)
        (listing := folder / "jobs.json").write_text(json.dumps(jobs), encoding="utf-8")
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
        length = math.hypot(*slope)
        far = (np.dot(slope, camera.position) + offset) / length
        job["lens"] |= {"near": far - 1 / length, "far": far}
    else:
        job["lens"] |= {"near": offset}
    paints = (part.paint for node in case.scene.nodes if node.mesh for part in node.mesh.parts)
    sorts = any(paint.alpha_mode == "blend" and not paint.look for paint in paints)
    return job | {"ambient": _ambient(case), "sorts_by_pixel": sorts}


def _ambient(case: Case) -> list[float]:
    """In cd/m². The crate scales it by the key light, up to that light's own brightness."""
    radiances = [each.radiance for each in case.lights if isinstance(each, Ambient)]
    wanted = np.sum([(0, 0, 0), *radiances], axis=0)
    key = min(max((max(sun.radiance) for sun in case.suns), default=0), 1)
    is_paced = 0 < wanted.max() <= key
    scale = min(_DEFAULT_AMBIENT / key, _WHITE_AMBIENT) if is_paced else _WHITE_AMBIENT
    return [float(each * scale) for each in wanted]


def _use_copies(cases: Sequence[Case], jobs: list[dict[str, Any]], folder: Path) -> None:
    written: dict[int, tuple[Path, Any]] = {}
    for case, job in zip(cases, jobs, strict=True):
        for actor, entry in zip(case.actors, job["actors"], strict=True):
            if id(actor) not in written:
                glb, shift = model_copy(actor.model)
                (path := folder / f"{len(written)}.glb").write_bytes(glb)
                written[id(actor)] = path, shift
            entry |= {"path": str(written[id(actor)][0]), "hidden": []}
        # The camera goes with a model that has been moved nearer to the origin.
        shift = written[id(case.actors[0])][1]
        job["lens"]["position"] = np.add(job["lens"]["position"], shift).tolist()
