"""Exporting a look as a Bevy crate."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bevy_export.crate import crate_files, struct_names
from bevy_export.looks import first_uses
from bevy_export.rust import crate_name
from bevy_export.shaders import stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, BevyVersion, as_version
from wgsl.compose.naga import INSTALL_COMMAND, find_naga, run_naga
from wgsl.compose.shader import Shader
from wgsl.support.errors import GpuError, WgtoonWarning
from wgsl.support.files import PathLike, as_path
from wgsl.support.folder import write_folder
from wgtoon.looks.look import Look, LookLike, as_look

EFFECTS_LEFT_OUT = ("lines", "ground")
"""Passes of our renderer that Bevy has no counterpart of."""

_DIFFERENCES = {
    "shadows": "Bevy fits and filters its own maps, so their edges differ.",
    "occlusion": "Give the camera ScreenSpaceAmbientOcclusion and Msaa::Off. Bevy sets its reach.",
    "bloom": "Give the camera the crate's bloom(). What glows is what is brighter than white.",
}


@dataclass(frozen=True)
class BevyExport:
    """What `export_bevy` wrote."""

    folder: Path
    crate: str
    bevy: str
    materials: tuple[str, ...]
    """The Rust structs, the look's own first."""
    checked_by: str | None
    """Which naga accepted the shaders. None if there was neither naga-cli nor an adapter."""
    differing: Mapping[str, str]
    """The effects that Bevy draws in its own way, each with a sentence on how."""
    left_out: tuple[str, ...]
    """What the look has, and the crate does not draw."""

    def __fspath__(self) -> str:
        return str(self.folder)


def export_bevy(
    look: LookLike,
    folder: PathLike,
    bevy: str = DEFAULT_VERSION,
    *,
    name: str | None = None,
    force: bool = False,
) -> BevyExport:
    """Writes a look as a Rust crate for Bevy. After any error the folder is as it was.

    The crate is named after the folder unless `name` is given. A folder that holds other files, or
    exported files that have since been edited, is refused unless `force` is set.
    """
    look, path, version = as_look(look), as_path(folder), as_version(bevy)
    crate = crate_name(str(name or path.resolve().name))
    files = crate_files(look, crate, version)
    checked_by = _check([stand_in_shader(each) for each in first_uses(look).values()], version)
    write_folder(path, files, force)
    materials = tuple(struct_names(look).values())
    return BevyExport(
        path, crate, version.name, materials, checked_by, _differing(look), _left_out(look)
    )


def _differing(look: Look) -> dict[str, str]:
    used = {"shadows": True, "occlusion": look.measures_occlusion, "bloom": bool(look.bloom)}
    return {effect: how for effect, how in _DIFFERENCES.items() if used[effect]}


def _left_out(look: Look) -> tuple[str, ...]:
    effects = tuple(effect for effect in EFFECTS_LEFT_OUT if getattr(look, effect))
    return (*effects, "measured thickness") if look.measures_occlusion else effects


def _check(shaders: Sequence[Shader], version: BevyVersion) -> str | None:
    if naga := find_naga(version.naga):
        for shader in shaders:
            run_naga(naga, shader)
        return f"naga-cli {naga.version} ({naga.path})"

    import wgpu

    from wgtoon.renderer.gpu.device import shared_gpu

    try:
        gpu = shared_gpu(None)
    except GpuError:
        message = f"The shaders were not checked: that needs a GPU driver or `{INSTALL_COMMAND}`."
        warnings.warn(message, WgtoonWarning, stacklevel=3)
        return None
    with gpu.exclusive():
        for shader in shaders:
            gpu.compile(shader)
    return f"the naga inside wgpu {wgpu.__version__}, as naga-cli was not found"
