"""Exporting a look as a Bevy crate."""

from collections.abc import Mapping
from dataclasses import dataclass

from bevy_export.crate import crate_files
from bevy_export.defaults import look_functions
from bevy_export.looks import first_uses
from bevy_export.names import Names
from bevy_export.rust import crate_name
from bevy_export.shaders import stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.compose.shader import Shader
from wgsl.params.textures import ImageFile
from wgsl.support.files import PathLike, as_path
from wgsl.support.outputs import protecting
from wgtoon.exporters.bevy.ink import ink
from wgtoon.exporters.bevy.looks import Looks, named_looks
from wgtoon.exporters.exporter import (
    Export,
    Exporter,
    Files,
    Unsupported,
    character_shading,
    export,
    sections_except,
)
from wgtoon.looks.look import Look

_DRAWN = ("outline", "lines", "bloom", "ground")
_DIFFERENCES = {
    "shadows": "Bevy fits and filters its own maps, so their edges differ.",
    "occlusion": "Give the camera ScreenSpaceAmbientOcclusion and Msaa::Off. Bevy sets its reach.",
    "bloom": "Give the camera the crate's bloom(). What glows is what is brighter than white.",
    "ground": "Spawn the crate's Ground::default(), under a light with shadow maps.",
}


class BevyExporter(Exporter):
    """With `looks`, the crate holds all of those, in place of the one that it is asked for."""

    def __init__(
        self, name: str = "toon", bevy: str = DEFAULT_VERSION, looks: Mapping[str, Look] = {}
    ) -> None:
        self.crate, self.version, self._looks = crate_name(name), as_version(bevy), looks
        self.naga = self.version.naga

    def files(self, look: Look) -> Files:
        return crate_files(self._looks or named_looks(look), self.crate, self.version, ink())

    def unsupported(self, look: Look) -> Unsupported:
        looks = self._all(look)
        is_occluded = any(each.measures_occlusion for each in looks)
        used = {"shadows", *["occlusion"] * is_occluded, *(x for y in looks for x in y.sections)}
        differing = {effect: how for effect, how in _DIFFERENCES.items() if effect in used}
        for each in looks:
            differing |= character_shading(each)
        effects = (name for each in looks for name in sections_except(each, *_DRAWN))
        thickness = ("measured thickness",) if is_occluded else ()
        return Unsupported(differing, (*dict.fromkeys(effects), *thickness))

    def shaders(self, look: Look) -> list[Shader]:
        return [stand_in_shader(material) for material in first_uses(self._all(look)).values()]

    def images(self, look: Look) -> list[ImageFile]:
        return [image for each in self._all(look) for image in Exporter.images(self, each)]

    def _all(self, look: Look) -> list[Look]:
        return list(self._looks.values()) or [look]


@dataclass(frozen=True)
class BevyExport(Export):
    crate: str
    bevy: str
    materials: tuple[str, ...]
    """The Rust structs, the first look's own first."""
    looks: tuple[str, ...]
    """The functions of `Look` that give them."""


def export_bevy(
    look: Looks,
    folder: PathLike,
    bevy: str = DEFAULT_VERSION,
    *,
    name: str | None = None,
    root: PathLike | None = None,
    force: bool = False,
) -> BevyExport:
    """Writes a look, or a list or a dictionary of them, as a Rust crate for Bevy.

    The crate is named after the folder unless `name` is given. A folder that holds other files, or
    exported files that have since been edited, is refused unless `force` is set. So is a look
    file's image from outside its folder, unless it is in or below `root`. After any error the
    folder is as it was.
    """
    looks, path = named_looks(look), as_path(folder)
    exporter = BevyExporter(str(name or path.resolve().name), bevy, looks)
    with protecting({file: role for each in looks.values() for file, role in each.inputs.items()}):
        done = export(exporter, next(iter(looks.values())), path, root=root, force=force)
    return BevyExport(
        **vars(done),
        crate=exporter.crate,
        bevy=exporter.version.name,
        materials=tuple(Names(first_uses(looks.values())).models.values()),
        looks=tuple(look_functions(looks).values()),
    )
