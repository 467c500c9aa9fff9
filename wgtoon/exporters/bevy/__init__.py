"""Exporting a look as a Bevy crate."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bevy_export.crate import crate_files
from bevy_export.defaults import look_functions
from bevy_export.looks import first_uses
from bevy_export.minimal import checkable_shader, minimal_files, struct_name
from bevy_export.names import Names
from bevy_export.rust import crate_name
from bevy_export.shaders import stand_in_shader
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.compose.shader import Shader
from wgsl.params.textures import ImageFile
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path
from wgsl.support.notices import notify
from wgsl.support.outputs import protecting
from wgtoon.exporters.bevy.ink import ink
from wgtoon.exporters.bevy.looks import Looks, named_looks
from wgtoon.exporters.bevy.model import model_copy
from wgtoon.exporters.exporter import (
    STALE_INK,
    Export,
    Exporter,
    Files,
    Unsupported,
    character_shading,
    export,
    has_stale_ink,
    sections_except,
)
from wgtoon.loaders import load
from wgtoon.looks.look import Look
from wgtoon.output.inputs import inputs_of
from wgtoon.scene.scene import Scene

_DRAWN = ("outline", "lines", "bloom", "ground")
_DIFFERENCES = {
    "shadows": "Bevy fits and filters its own maps, so their edges differ.",
    "occlusion": "Give the camera ScreenSpaceAmbientOcclusion and Msaa::Off. Bevy sets its reach.",
    "bloom": "Give the camera the crate's bloom(). What glows is what is brighter than white.",
    "ground": "Spawn the crate's Ground::default(), under a light with shadow maps.",
}


class BevyExporter(Exporter):
    """With `looks`, the crate holds all of those, in place of the one that it is asked for."""

    lasting = (".glb",)

    def __init__(
        self,
        name: str = "toon",
        bevy: str = DEFAULT_VERSION,
        looks: Mapping[str, Look] = {},
        models: Mapping[str, bytes] = {},
    ) -> None:
        """`models` are GLB files for the crate's assets, by their names there."""
        self.crate, self.version = crate_name(name), as_version(bevy)
        self.naga, self._models = self.version.naga, models
        self.looks = {name: look.recolored() for name, look in looks.items()}
        self._is_ink_stale = any(map(has_stale_ink, looks.values()))

    def files(self, look: Look) -> Files:
        looks = self.looks or named_looks(look)
        return crate_files(looks, self.crate, self.version, ink(), self._models)

    def unsupported(self, look: Look) -> Unsupported:
        looks = self._all(look)
        is_occluded = any(each.measures_occlusion for each in looks)
        used = {"shadows", *["occlusion"] * is_occluded, *(x for y in looks for x in y.sections)}
        differing = {effect: how for effect, how in _DIFFERENCES.items() if effect in used}
        for each in looks:
            differing |= character_shading(each)
        if len({each.bloom for each in looks if each.bloom}) > 1:
            differing["bloom"] += " It follows the first look that has bloom."
        if self._is_ink_stale:
            differing |= STALE_INK
        drawn = (*_DRAWN, "flatten") if self._models else _DRAWN
        effects = (name for each in looks for name in sections_except(each, *drawn))
        thickness = ("measured thickness",) if is_occluded else ()
        return Unsupported(differing, (*dict.fromkeys(effects), *thickness))

    def shaders(self, look: Look) -> list[Shader]:
        return [stand_in_shader(material) for material in first_uses(self._all(look)).values()]

    def images(self, look: Look) -> list[ImageFile]:
        return [image for each in self._all(look) for image in Exporter.images(self, each)]

    def _all(self, look: Look) -> list[Look]:
        return list(self.looks.values()) or [look]


class MinimalExporter(Exporter):
    """The look's own material alone, as one Rust file and one shader."""

    lasting = ("_material.rs", "_material.wgsl")

    def __init__(self, bevy: str = DEFAULT_VERSION) -> None:
        self.version = as_version(bevy)
        self.naga = self.version.naga

    def files(self, look: Look) -> Files:
        return minimal_files(look.material, self.version)

    def unsupported(self, look: Look) -> Unsupported:
        overrides = ["overrides"] * bool(look.overrides)
        return Unsupported({}, (*look.sections, *overrides, "received shadows", "lamps"))

    def shaders(self, look: Look) -> list[Shader]:
        return [checkable_shader(look.material)]

    def images(self, look: Look) -> list[ImageFile]:
        return []


@dataclass(frozen=True)
class BevyExport(Export):
    crate: str
    """Empty for a minimal export."""
    bevy: str
    materials: tuple[str, ...]
    """The Rust structs, the first look's own first."""
    looks: tuple[str, ...] = ()
    """The functions of `Look` that give them."""
    model: Path | None = None
    """The copy of the model."""


def export_bevy(
    look: Looks,
    folder: PathLike,
    bevy: str = DEFAULT_VERSION,
    *,
    minimal: bool = False,
    model: "PathLike | Scene | None" = None,
    name: str | None = None,
    root: PathLike | None = None,
    force: bool = False,
) -> BevyExport:
    """Writes a look, or a list or a dictionary of them, as a Rust crate for Bevy.

    A model, or the path of one, stands for its own materials, such as a VRM's. Files that were not
    exported, or have been edited since, are not written over unless `force` is set. After any
    error the folder is as it was.

    Args:
        minimal: Writes one look's material alone, as one Rust file and one shader.
        model: Also writes a copy of it that Bevy reads rightly, flattened as the first look says.
            With no look, its own is used.
        name: The crate's. By default it is the folder's.
        root: Also allows the images of looks and models that are in or below this folder.
    """
    path = as_path(folder)
    scene = model if model is None or isinstance(model, Scene) else load(model, root)
    given = {_stem(model): scene} if look is None and scene else look
    looks = named_looks(given, root)
    first, inputs = next(iter(looks.values())), inputs_of(scene or Scene(), *looks.values())
    if minimal:
        if len(looks) > 1 or scene:
            raise InvalidValueError("A minimal export holds one look, and no copy of a model.")
        done = export(MinimalExporter(bevy), first, path, root=root, force=force)
        materials = (struct_name(first.recolored().material),)
        return BevyExport(**vars(done), crate="", bevy=as_version(bevy).name, materials=materials)

    models = {f"{_stem(model)}.glb": _copy_of(scene, first)} if scene else {}
    exporter = BevyExporter(str(name or path.resolve().name), bevy, looks, models)
    with protecting(inputs):
        done = export(exporter, first, path, root=root, force=force)
    return BevyExport(
        **vars(done),
        crate=exporter.crate,
        bevy=exporter.version.name,
        materials=tuple(Names(first_uses(exporter.looks.values())).models.values()),
        looks=tuple(look_functions(looks).values()),
        model=next((path / "assets" / each for each in models), None),
    )


def _stem(model: "PathLike | Scene | None") -> str:
    """In one of Bevy's paths, `#` would start a label."""
    if model is None or isinstance(model, Scene):
        return "model"
    return as_path(model).stem.replace("#", "_")


def _copy_of(scene: Scene, look: Look) -> bytes:
    if not scene.nodes:
        raise InvalidValueError("The model is empty, so there is nothing to copy.")
    glb, shift = model_copy(scene, look.flatten)
    if any(shift):
        notify(f"The model lies too far from the origin for Bevy. Its copy is moved by {shift}.")
    return glb
