"""Exporting a look as a Bevy crate."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bevy_export.crate import crate_files, struct_names
from bevy_export.folder import write_folder
from bevy_export.looks import first_uses
from bevy_export.naga import INSTALL_COMMAND, find_naga, run_naga
from bevy_export.rust import crate_name
from bevy_export.shaders import stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, BevyVersion, as_version
from wgsl.errors import GpuError, WgtoonWarning
from wgsl.files import PathLike, as_path
from wgsl.shader import Shader
from wgtoon.looks.look import LookLike, as_look

EFFECTS_LEFT_OUT = ("lines", "bloom", "ground")
"""The parts of a look that are passes of our renderer, not of a material."""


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
    left_out = [effect for effect in EFFECTS_LEFT_OUT if getattr(look, effect)]
    if look.measures_occlusion:
        left_out += ["occlusion", "measured thickness"]
    materials = tuple(struct_names(look).values())
    return BevyExport(path, crate, version.name, materials, checked_by, tuple(left_out))


def _check(shaders: Sequence[Shader], version: BevyVersion) -> str | None:
    if naga := find_naga(version.naga):
        for shader in shaders:
            run_naga(naga, shader)
        return f"naga-cli {naga.version} ({naga.path})"

    import wgpu

    from wgtoon.renderer.gpu import shared_gpu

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
