"""Runs every check that this machine can."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bevy_export.shaders import stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.compose.naga import NAGA_MAJOR
from wgsl.compose.shader import Shader
from wgsl.params.material import Material
from wgsl.support.errors import GpuError
from wgsl.support.files import PathLike, as_path, staging
from wgtoon.exporters.glsl import webgl_shader
from wgtoon.looks.look import LookLike, as_look
from wgtoon.renderer.gpu.adapters import BACKENDS, adapters, how_to_get
from wgtoon.validation.browser.checks import draw_on_webgpu, webgl_checks
from wgtoon.validation.browser.chromium import open_page, require_chromium
from wgtoon.validation.cases import (
    Case,
    built_in_cases,
    built_in_materials,
    cases_for,
    materials_of,
)
from wgtoon.validation.drawing import Drawn, draw
from wgtoon.validation.pixels import DRAW, Judge, trap_checks
from wgtoon.validation.programs import Program
from wgtoon.validation.report import Check, Report
from wgtoon.validation.tint import check_with_tint
from wgtoon.validation.translation import translate, validate_wgsl


def validate(
    look: LookLike = None,
    *,
    emit: PathLike | None = None,
    differences: PathLike | None = None,
    browser: bool = False,
) -> Report:
    """Translates a look's shaders for every back end, and draws with it on every adapter present.

    With no look: every built-in model, preset and layer. `emit` is a folder for the translated
    shaders, and `differences` one for a picture of each mismatch. `browser` adds Chromium's WebGPU
    and WebGL2.
    """
    chromium = require_chromium() if browser else None
    own = None if look is None else as_look(look)
    cases = cases_for(own) if own else built_in_cases()
    materials = materials_of(own) if own else built_in_materials()
    # These two hosts need no adapter.
    shaders = [webgl_shader(each) for each in materials]
    version = as_version(DEFAULT_VERSION)
    stand_ins = [stand_in_shader(each) for each in materials]
    checks = validate_wgsl(stand_ins, version.naga, f"validate for Bevy {version.name}")

    with _output_folder(emit) as folder:
        # Some WGSL crashes naga, and so must not reach the naga inside this process.
        if Report(tuple(validate_wgsl(shaders, NAGA_MAJOR))).failures:
            checks.append(Check(DRAW, "all", "not run", detail="A model does not compile."))
        else:
            pictures = None if differences is None else as_path(differences)
            drawn_checks, compiled = _on_every_adapter(cases, materials, pictures, chromium)
            checks += drawn_checks
            shaders += compiled
        shaders = list(dict.fromkeys(shaders))
        return Report((*translate(shaders, folder), *check_with_tint(shaders), *checks))


def _on_every_adapter(
    cases: Sequence[Case],
    materials: Sequence[Material],
    differences: Path | None,
    chromium: Program | None,
) -> tuple[list[Check], list[Shader]]:
    judge = Judge(cases, differences)
    checks: list[Check] = []
    everything: list[Drawn] = []

    def attempt(
        where: str, draw_there: Callable[[Sequence[Case], Sequence[Material]], Drawn]
    ) -> None:
        try:
            everything.append(drawn := draw_there(cases, materials))
        except GpuError as error:
            checks.append(Check(DRAW, where, "failed", "", str(error)))
        else:
            checks.extend([*judge.against_references(drawn), *trap_checks(drawn, materials)])

    for adapter in adapters():
        attempt(f"{adapter.backend}: {adapter.name}", partial(draw, adapter))
    if chromium:
        with open_page(chromium) as page:
            attempt(f"WebGPU: {page.name}", partial(draw_on_webgpu, page))
            checks += webgl_checks(page, materials, differences)
    checks += judge.against_first(everything)
    for backend in BACKENDS:
        if all(adapter.backend != backend for adapter in adapters()):
            checks.append(Check(DRAW, backend, "not run", detail=how_to_get(backend)))
    return checks, [shader for drawn in everything for shader in drawn.shaders]


@contextmanager
def _output_folder(emit: PathLike | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() if emit is None else staging(as_path(emit)) as folder:
        yield Path(folder)
