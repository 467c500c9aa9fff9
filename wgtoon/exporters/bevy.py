"""Exporting a look as a Bevy crate."""

from dataclasses import dataclass

from bevy_export.crate import crate_files, struct_names
from bevy_export.looks import first_uses
from bevy_export.rust import crate_name
from bevy_export.shaders import outline_shader, stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.compose.shader import Shader
from wgsl.support.files import PathLike, as_path
from wgtoon.exporters.exporter import (
    Export,
    Exporter,
    Files,
    Unsupported,
    export,
    sections_except,
    unread_outline_parameters,
)
from wgtoon.looks.look import Look, LookLike, as_look

_DIFFERENCES = {
    "shadows": "Bevy fits and filters its own maps, so their edges differ.",
    "occlusion": "Give the camera ScreenSpaceAmbientOcclusion and Msaa::Off. Bevy sets its reach.",
    "bloom": "Give the camera the crate's bloom(). What glows is what is brighter than white.",
}


class BevyExporter(Exporter):
    def __init__(self, name: str = "toon", bevy: str = DEFAULT_VERSION) -> None:
        self.crate, self.version = crate_name(name), as_version(bevy)
        self.naga = self.version.naga

    def files(self, look: Look) -> Files:
        return crate_files(look, self.crate, self.version)

    def unsupported(self, look: Look) -> Unsupported:
        used = {"shadows": True, "occlusion": look.measures_occlusion, "bloom": bool(look.bloom)}
        differing = {effect: how for effect, how in _DIFFERENCES.items() if used[effect]}
        thickness = ("measured thickness",) if look.measures_occlusion else ()
        unread = unread_outline_parameters(look, outline_shader(self.version))
        return Unsupported(
            differing, sections_except(look, "outline", "bloom") + unread + thickness
        )

    def shaders(self, look: Look) -> list[Shader]:
        return [stand_in_shader(material) for material in first_uses(look).values()]


@dataclass(frozen=True)
class BevyExport(Export):
    crate: str
    bevy: str
    materials: tuple[str, ...]
    """The Rust structs, the look's own first."""


def export_bevy(
    look: LookLike,
    folder: PathLike,
    bevy: str = DEFAULT_VERSION,
    *,
    name: str | None = None,
    root: PathLike | None = None,
    force: bool = False,
) -> BevyExport:
    """Writes a look as a Rust crate for Bevy. After any error the folder is as it was.

    The crate is named after the folder unless `name` is given. A folder that holds other files, or
    exported files that have since been edited, is refused unless `force` is set. So is a look
    file's image from outside its folder, unless it is in or below `root`.
    """
    look, path = as_look(look), as_path(folder)
    exporter = BevyExporter(str(name or path.resolve().name), bevy)
    done = export(exporter, look, path, root=root, force=force)
    materials = tuple(struct_names(look).values())
    return BevyExport(
        **vars(done), crate=exporter.crate, bevy=exporter.version.name, materials=materials
    )
