"""`wgtoon doctor`."""

import platform
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

import wgtoon as wt
from wgsl.support.errors import GpuError, WgtoonError
from wgtoon.cli.info import print_table

if TYPE_CHECKING:
    from wgtoon.validation.programs import Program


def doctor() -> None:
    """List the adapters and tools on this machine, and how to get the missing ones."""
    from importlib.metadata import version

    from wgsl.compose.naga import NAGA_MAJOR, find_naga, install_command
    from wgtoon.renderer.gpu.adapters import BACKENDS, adapters, choose_adapter, how_to_get
    from wgtoon.validation.browser.chromium import HOW_TO_GET_CHROMIUM, find_chromium
    from wgtoon.validation.godot_app import HOW_TO_GET_GODOT, find_godot

    packages = [(name, version(name)) for name in ("wgtoon", "wgpu", "numpy")]
    print_table(("Package", "Version"), [*packages, ("Python", platform.python_version())])

    rows = []
    for backend in BACKENDS:
        present = [adapter for adapter in adapters() if adapter.backend == backend]
        rows += [
            (
                backend,
                _trial(backend) if each is present[0] else "spare",
                f"{each.name}; {each.kind}; {each.driver}",
            )
            for each in present
        ] or [(backend, "missing", how_to_get(backend))]
    print_table(("Back end", "State", "Adapter"), rows)

    naga, cargo = find_naga(NAGA_MAJOR), shutil.which("cargo")
    tools = [
        (
            "naga-cli",
            "checks exported shaders",
            f"{naga.version} at {naga.path}" if naga else f"missing: {install_command(NAGA_MAJOR)}",
        ),
        ("cargo", "builds exported crates", cargo or "missing: install Rust with rustup"),
        ("Godot", "validate --godot", _state(find_godot, HOW_TO_GET_GODOT)),
        ("Chromium", "validate --browser", _state(find_chromium, HOW_TO_GET_CHROMIUM)),
    ]
    print_table(("Tool", "For", "State"), tools)

    default = choose_adapter(None)
    if _trial(default.backend) != "draws":
        raise GpuError(f"{default.name} does not draw. {how_to_get(default.backend)}")
    print(f"Pictures are drawn by {default.name}, through {default.backend}.")


def _state(find: Callable[[], "Program | None"], how_to_get: str) -> str:
    try:
        program = find()
    except WgtoonError as error:
        return str(error)
    return f"{program} at {program.path}" if program else f"missing: {how_to_get}"


def _trial(backend: str) -> str:
    scene = wt.Scene()
    scene.add(wt.Mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)]))
    try:
        return (
            "draws" if wt.render(scene, size=(16, 16), backend=backend).any() else "draws nothing"
        )
    except WgtoonError as error:
        return str(error)
