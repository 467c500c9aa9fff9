"""Exporting a look as an addon for Godot 4."""

from dataclasses import dataclass

from wgsl.compose.shader import Shader
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters
from wgsl.params.textures import Texture
from wgsl.support.files import PathLike, as_path
from wgtoon.exporters.exporter import (
    Export,
    Exporter,
    Files,
    Unsupported,
    character_shading,
    export,
    sections_except,
    unread_outline_parameters,
)
from wgtoon.exporters.godot.addon import Addon
from wgtoon.exporters.godot.shaders import Translations
from wgtoon.exporters.godot.text import class_name
from wgtoon.looks.look import Look, LookLike, as_look

_DIFFERENCES = {
    "shadows": "Godot fits and filters its own maps. A lamp's shadow dims it, and has no colour.",
    "lights": "Each light is shaded beside the key light alone, and the results are added.",
    "Compatibility": "That renderer blends in sRGB, and adds lights that cast shadows in sRGB too.",
}


class GodotExporter(Exporter):
    def __init__(self, name: str = "toon") -> None:
        self.node, self._translations = class_name(name), Translations()

    def files(self, look: Look) -> Files:
        return Addon(look, self.node, self._translations).files

    def unsupported(self, look: Look) -> Unsupported:
        differing = _DIFFERENCES | character_shading(look)
        if any(map(_mixes_wraps, (*_materials(look), *look.outlines))):
            differing["textures"] = "Each repeats or is clamped both ways, and none is mirrored."
        left_out = sections_except(look, "outline")
        if look.outlines:
            differing["outline"] = "Inner lines keep their full width, and may lie a pixel apart."
            left_out += unread_outline_parameters(
                look, self._translations.shader_for(look.outlines[0]).wgsl
            )
        if look.measures_occlusion:
            left_out += ("occlusion", "measured thickness")
        return Unsupported(differing, left_out)

    def shaders(self, look: Look) -> list[Shader]:
        return list(
            dict.fromkeys(self._translations.shader_for(each).wgsl for each in _materials(look))
        )


@dataclass(frozen=True)
class GodotExport(Export):
    node: str
    """The class of the node that restyles a scene."""


def export_godot(
    look: LookLike,
    folder: PathLike,
    *,
    name: str | None = None,
    root: PathLike | None = None,
    force: bool = False,
) -> GodotExport:
    """Writes a look as an addon for Godot 4. After any error the folder is as it was.

    The node's class is named after the folder unless `name` is given. `root` and `force` work as
    they do in `export_bevy`.
    """
    path = as_path(folder)
    exporter = GodotExporter(str(name or path.resolve().name))
    done = export(exporter, as_look(look), path, root=root, force=force)
    return GodotExport(**vars(done), node=exporter.node)


def _materials(look: Look) -> list[Material]:
    return list(dict.fromkeys(each.material for each in (look, *look.overrides.values())))


def _mixes_wraps(values: Parameters) -> bool:
    textures = (getattr(values, name) for name in values.parameters)
    wraps = (
        {each.sampling.wrap_u, each.sampling.wrap_v}
        for each in textures
        if isinstance(each, Texture)
    )
    return any(len(each) > 1 or "mirror-repeat" in each for each in wraps)
