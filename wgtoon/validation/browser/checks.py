"""Runs the renderer on the browser's WebGPU, and the GLSL export's page on its WebGL2."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from wgsl.params.color import Color
from wgsl.params.material import Material
from wgsl.support.errors import GpuError, MissingToolError, WgtoonError
from wgtoon.core.arrays import Image
from wgtoon.exporters.exporter import encoded
from wgtoon.exporters.glsl import GlslExporter
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.adapters import Adapter
from wgtoon.renderer.renderer import render
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Sun
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene
from wgtoon.validation.browser.chromium import Page
from wgtoon.validation.browser.remote import RemoteAdapter, public_calls_only
from wgtoon.validation.cases import Case
from wgtoon.validation.drawing import Drawn, draw
from wgtoon.validation.parity import without_effects
from wgtoon.validation.pixels import DRAW, Judge
from wgtoon.validation.report import Check

_SECONDS = 1.5


def draw_on_webgpu(page: Page, cases: Sequence[Case], materials: Sequence[Material]) -> Drawn:
    """Raises `GpuError` if the browser has no WebGPU."""
    name = f"{page.name}, {page.call('adapter')}"
    adapter = Adapter("WebGPU", name, "unknown", page.name, cast(Any, RemoteAdapter(page)))
    with public_calls_only():
        return draw(adapter, cases, materials)


def webgl_checks(
    page: Page, materials: Sequence[Material], differences: Path | None
) -> list[Check]:
    """Compares each material's exported page with our picture of the same shape, camera and sun."""
    ours, theirs = Drawn("wgtoon", "", ""), Drawn("WebGL2", page.name, "")
    cases, checks = [], []
    for number, material in enumerate(materials):
        # The page has one layer of surface, and measures no occlusion.
        solid = material.replace(base_color=Color.linear(*material.base_rgba[:3]))
        look, name = without_effects(Look(solid)), f"page-{number + 1}-{material.model}"
        try:
            files = encoded(GlslExporter(antialias=False).files(look))
            page.files |= {f"{number}/{path}": content for path, content in files.items()}
            shown = page.call("drawPreview", f"{number}/index.html", _SECONDS)
            pixels = np.frombuffer(page.call("previewPixels"), np.uint8)
        except MissingToolError as error:
            return [Check(DRAW, theirs.label, "not run", detail=str(error))]
        except WgtoonError as error:
            checks.append(Check(DRAW, theirs.label, "failed", name, str(error)))
            continue
        checks.append(Check(DRAW, theirs.label, "passed", name))
        theirs.pictures[name] = pixels.reshape(*shown["size"][::-1], 4)[::-1]
        ours.pictures[name] = _our_picture(look, **shown)
        cases.append(Case(name, Scene, look))
    return [*checks, *Judge(cases, differences).against_first([ours, theirs])]


def _our_picture(look: Look, mesh: Any, values: Any, size: list[int]) -> Image | str:
    """Or the reason why there is none."""
    widths = {"position": 3, "normal": 3, "uv": 2, "color": 4}
    arrays = {
        f"{name}s": np.reshape(mesh[f"a_{name}"], (-1, width)) for name, width in widths.items()
    }
    arrays["uvs"] = np.tile(arrays["uvs"], 2)
    scene = Scene([Sun(values["sun_directions"][:3], shadows=False)])
    piece = Piece(np.reshape(mesh["indices"], (-1, 3)), arrays, Paint())
    scene.add(Mesh.join("", [piece]), np.reshape(values["world_from_mesh"], (4, 4)).T)
    fov = math.degrees(2 * math.atan(1 / values["clip_from_world"][5]))
    camera = Camera.perspective(values["eye"][:3], (0, 0, 0), fov)
    try:
        return render(scene, look, camera, size=(size[0], size[1]), time=_SECONDS, antialias=False)
    except GpuError as error:
        return str(error)
