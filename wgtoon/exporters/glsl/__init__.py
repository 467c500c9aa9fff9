"""Exporting a material as GLSL ES 3.00, for WebGL2."""

import base64
import json
import re
import warnings
from importlib import resources

from bevy_export.template import fill_text
from wgsl.compose.bindings import bindings_of, texture_switches
from wgsl.compose.naga import to_glsl
from wgsl.compose.shader import Shader, constants, material_shader, packaged
from wgsl.params.material import Material
from wgsl.params.textures import ImageFile
from wgsl.support.errors import WgtoonWarning
from wgsl.support.files import PathLike, as_path
from wgtoon.core.images import encode_image
from wgtoon.exporters.exporter import (
    Export,
    Exporter,
    Files,
    Unsupported,
    character_shading,
    encoded,
    export,
    sections_except,
)
from wgtoon.exporters.glsl.layout import MOST_SUNS, describe, glsl_names
from wgtoon.looks.look import Look, LookLike, as_look

_STAGES = {"vertex": "toon.vert", "fragment": "toon.frag"}


class GlslExporter(Exporter):
    def __init__(self, antialias: bool = True) -> None:
        self._antialias = antialias

    def files(self, look: Look) -> Files:
        [shader] = self.shaders(look)
        files: dict[str, str | bytes] = {
            name: _translated(shader, stage) for stage, name in _STAGES.items()
        }
        files["layout.json"] = _compact_json(describe(shader, look.material) | _STAGES)
        for parameter, _, sampler in bindings_of(type(look.material)):
            if (value := getattr(look.material, parameter.name)) is None:
                continue
            if sampler:
                files[f"{parameter.name}.png"] = encode_image(value.picture.pixels, ".png")
            else:
                files[f"{parameter.name}.f32"] = value.table.astype("<f4").tobytes()
        return files | {"index.html": _page(files, self._antialias)}

    def unsupported(self, look: Look) -> Unsupported:
        differing = {"lights": f"Up to {MOST_SUNS} suns, which cast no shadows."}
        if "occlusion_distance" in look.material.parameters:
            differing["occlusion"] = "There is none, and thickness is one value for a whole mesh."
        differing |= character_shading(Look(look.material))
        overrides = ("overrides",) if look.overrides else ()
        return Unsupported(differing, sections_except(look) + overrides)

    def shaders(self, look: Look) -> list[Shader]:
        return [webgl_shader(look.material, self._antialias)]

    def images(self, look: Look) -> list[ImageFile]:
        return Look(look.material).images


def webgl_shader(material: Material, antialias: bool = True) -> Shader:
    switches = constants(
        MOST_SUNS=MOST_SUNS, ANTIALIAS=antialias, **dict(texture_switches(material))
    )
    return material_shader(type(material), (packaged("hosts/webgl.wgsl"), switches), "1")


def export_glsl(
    look: LookLike,
    folder: PathLike,
    *,
    antialias: bool = True,
    root: PathLike | None = None,
    force: bool = False,
) -> Export:
    """Writes a look's material as `toon.vert`, `toon.frag` and `layout.json`, with its images.

    `index.html` shows it on a shape.

    A folder that holds other files, or exported files that have since been edited, is refused
    unless `force` is set. So is a look file's image from outside its folder, unless it is in or
    below `root`.
    """
    exporter = GlslExporter(bool(antialias))
    done = export(exporter, as_look(look), as_path(folder), root=root, force=force)
    if done.left_out:
        message = f"The GLSL holds the material alone. Left out: {', '.join(done.left_out)}."
        warnings.warn(message, WgtoonWarning, stacklevel=2)
    return done


def _translated(shader: Shader, stage: str) -> str:
    text = to_glsl(shader, stage, stage[:4], "es300")
    for pattern, name in glsl_names(shader).items():
        text = re.sub(rf"\b{pattern}\b", name, text)
    return text


def _page(beside: Files, antialias: bool) -> str:
    """Base 64 keeps any text in the files from being read as part of the page."""
    copies = {name: base64.b64encode(data).decode() for name, data in encoded(beside).items()}
    page = (resources.files("wgtoon.exporters.glsl") / "index.html").read_text(encoding="utf-8")
    return fill_text(page, {"SETTINGS": json.dumps({"antialias": antialias, "copies": copies})})


def _compact_json(data: object) -> str:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(data, indent=2)
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"
