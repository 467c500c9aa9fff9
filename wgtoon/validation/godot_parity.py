"""Draws the same scenes here and in real Godot, and compares the pixels."""

import dataclasses
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wgsl.params.textures import Picture
from wgsl.support.cache import scratch_folder
from wgsl.support.files import as_path
from wgsl.support.folder import write_folder
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_size
from wgtoon.exporters.exporter import encoded
from wgtoon.exporters.godot import GodotExporter
from wgtoon.exporters.godot.images import mipmaps
from wgtoon.looks.look import Look, as_look
from wgtoon.scene.paint import UNPAINTED, Paint
from wgtoon.scene.scene import Scene
from wgtoon.validation.comparison import ANY_RASTERISER, side_by_side
from wgtoon.validation.godot_app import RENDERERS, GodotError, RendererMissingError, run_script
from wgtoon.validation.parity import Actor, Case, draw_in_python, job_of, share_of_model
from wgtoon.validation.programs import Program
from wgtoon.validation.report import Check, Report, Status

_SUFFIXES = (".glb", ".gltf", ".vrm")
_REQUIRED = re.compile(
    rb'"extensionsRequired"\s*:\s*\[[^\]]*(draco|meshopt|quantization|instancing)'
)

PLAIN, OUTLINED = "match without outlines", "measure with outlines"


def godot_can_load(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not _REQUIRED.search(path.read_bytes())


def compare_with_godot(godot: Program, case: Case) -> tuple[Report, Image]:
    """Draws the case on each renderer, without outlines and then with any that the look has.

    Only the first must agree. The picture has a row for each: ours, Godot's and their difference.
    """
    look = as_look(case.look)
    cases = {PLAIN: dataclasses.replace(case, look=_without_outlines(look))}
    if look.outlines:
        cases[OUTLINED] = case
    ours = [draw_in_python(each) for each in cases.values()]
    checks, rows = [], []
    with scratch_folder() as folder:
        project = GodotProject(folder, list(cases.values()))
        for renderer, label in RENDERERS.items():
            where = f"Godot {godot}, {label}"
            try:
                drawn = project.draw(godot, renderer)
            except RendererMissingError as error:
                checks.append(Check(PLAIN, where, "not run", detail=str(error)))
                continue
            for name, *pair in zip(cases, ours, drawn, strict=True):
                checks.append(_check(name, where, case, *pair))
                rows.append(side_by_side(*pair))
    return Report(tuple(checks)), np.vstack(rows or ours)


class _TextureUse(NamedTuple):
    picture: Picture
    name: str
    """"normal", or for colours the alpha mode."""
    cutoff: float = 0.0

    def levels(self) -> list[Image]:
        """As our renderer makes them. Below its first level, a cut-out is either solid or clear."""
        pixels = smaller = self.picture.pixels
        if self.name == "mask":
            smaller = pixels.copy()
            smaller[..., 3] = 255 * (pixels[..., 3] >= 255 * self.cutoff)
        _, *rest = mipmaps(smaller, self.name != "normal", self.name in ("mask", "blend"))
        return [pixels, *rest]


def _uses(paint: Paint) -> list[_TextureUse]:
    maps = (
        (paint.texture, paint.alpha_mode, paint.alpha_cutoff),
        (paint.emission_map, "opaque", 0.0),
        (paint.normal_map, "normal", 0.0),
    )
    return [_TextureUse(texture.picture, name, cutoff) for texture, name, cutoff in maps if texture]


class GodotProject:
    """A project in an empty folder, with an addon for each case's look and a job for each case."""

    def __init__(self, folder: Path, cases: Sequence[Case], shadows: bool = False) -> None:
        self.folder, self._cases = folder, cases
        self._pictures: dict[_TextureUse, str] = {}
        looks = list(dict.fromkeys(as_look(case.look) for case in cases))
        for number, look in enumerate(looks):
            addon = GodotExporter(f"look_{number}").files(look)
            write_folder(folder / f"look_{number}", encoded(addon), force=True)
        jobs = []
        for number, case in enumerate(cases):
            job = job_of(case)
            job["actors"] = list(map(self._actor, case.actors, job["actors"]))
            job["look"] = f"res://look_{looks.index(as_look(case.look))}/look.gd"
            jobs.append(job | {"output": f"res://{number}.rgba", "shadows": shadows})
        (folder / "jobs.json").write_text(json.dumps(jobs), encoding="utf-8")
        (folder / "draw.gd").write_bytes((files("wgtoon.validation") / "godot.gd").read_bytes())

    def draw(self, godot: Program, renderer: str, script: str = "draw.gd") -> list[Image]:
        """An error in a shader or a script, or a blank frame, raises `GodotError`."""
        run_script(godot, self.folder, script, renderer)
        images = []
        for number, case in enumerate(self._cases):
            pixels = np.fromfile(self.folder / f"{number}.rgba", np.uint8)
            images.append(image := pixels.reshape(*as_size(case.size)[::-1], 4))
            if (image == image[0, 0]).all():
                raise GodotError(f"Godot {godot} drew a blank frame for {case.actors[0].path}.")
        return images

    def _actor(self, actor: Actor, common: dict[str, Any]) -> dict[str, Any]:
        model = actor.model
        paints = _paints(model)
        uses = dict.fromkeys(use for paint in paints for use in _uses(paint))
        # Our loader's first node turns an avatar that faces backwards.
        transform = np.reshape(common["transform"], (4, 4)).T @ model.nodes[0].transform
        return common | {
            "transform": transform.T.ravel().tolist(),
            "clip_index": list(model.clips).index(actor.clip) if actor.clip else None,
            "unpainted": UNPAINTED if all(paint.color == UNPAINTED for paint in paints) else None,
            "has_unlit": any(paint.unlit for paint in paints),
            "textures": [self._saved(each) for each in uses],
        }

    def _saved(self, use: _TextureUse) -> dict[str, object]:
        if use not in self._pictures:
            self._pictures[use] = name = f"{len(self._pictures)}.mipmaps"
            (self.folder / name).write_bytes(b"".join(each.tobytes() for each in use.levels()))
        height, width, _ = use.picture.pixels.shape
        path = f"res://{self._pictures[use]}"
        return {
            "path": path,
            "width": width,
            "height": height,
            "use": use.name,
            "cutoff": use.cutoff,
        }


def _check(name: str, where: str, case: Case, ours: Image, theirs: Image) -> Check:
    one, two = (share_of_model(case, ours, theirs, levels) for levels in (1, 2))
    agrees = two >= ANY_RASTERISER.share or name == OUTLINED
    status: Status = "passed" if agrees else "failed"
    detail = "" if agrees else f"{two:.2%} of the model's pixels agree; it takes {ANY_RASTERISER}."
    blends = any(paint.alpha_mode == "blend" for paint in _paints(case.scene))
    if detail and blends and where.endswith("Compatibility"):
        detail += " The model has blended surfaces, which that renderer blends in sRGB."
    return Check(name, where, status, as_path(case.actors[0].path).name, detail, one, two)


def _paints(scene: Scene) -> list[Paint]:
    return [paint for node in scene.nodes if node.mesh for *_, paint in node.mesh.parts]


def _without_outlines(look: Look) -> Look:
    overrides = {pattern: Look(each.material) for pattern, each in look.overrides.items()}
    return Look(look.material, overrides=overrides)
