"""Exporting a material as GLSL ES 3.00, for WebGL2."""

import json
import re
import tempfile
import warnings
from pathlib import Path

from wgsl.compose.bindings import bindings_of, texture_switches
from wgsl.compose.naga import Naga, find_naga, run_naga
from wgsl.compose.shader import Shader, constants, material_shader, packaged
from wgsl.params.material import Material
from wgsl.support.errors import MissingToolError, WgtoonWarning
from wgsl.support.files import PathLike, as_path
from wgsl.support.folder import write_folder
from wgtoon.core.images import encode_image
from wgtoon.exporters.glsl_layout import MOST_SUNS, describe, glsl_names
from wgtoon.looks.look import SECTIONS, LookLike, as_look
from wgtoon.validation.translation import NAGA_MAJOR, how_to_get_naga

_STAGES = {"vertex": "toon.vert", "fragment": "toon.frag"}


def webgl_shader(material: Material, antialias: bool = True) -> Shader:
    switches = constants(
        MOST_SUNS=MOST_SUNS, ANTIALIAS=antialias, **dict(texture_switches(material))
    )
    return material_shader(type(material), (packaged("hosts/webgl.wgsl"), switches), "1")


def export_glsl(
    look: LookLike, folder: PathLike, *, antialias: bool = True, force: bool = False
) -> list[Path]:
    """Writes a look's material as `toon.vert`, `toon.frag` and `layout.json`, with its images.

    A folder that holds other files, or exported files that have since been edited, is refused
    unless `force` is set. Gives the paths written.
    """
    look, path = as_look(look), as_path(folder)
    if not (naga := find_naga(NAGA_MAJOR)):
        raise MissingToolError(how_to_get_naga(NAGA_MAJOR))
    shader = webgl_shader(look.material, bool(antialias))
    files = {name: _translated(naga, shader, stage).encode() for stage, name in _STAGES.items()}
    layout = describe(shader, look.material) | _STAGES
    files["layout.json"] = _compact_json(layout).encode()
    for parameter, _, sampler in bindings_of(type(look.material)):
        if (value := getattr(look.material, parameter.name)) is None:
            continue
        if sampler:
            files[f"{parameter.name}.png"] = encode_image(value.picture.pixels, ".png")
        else:
            files[f"{parameter.name}.f32"] = value.table.astype("<f4").tobytes()
    write_folder(path, files, force)
    if left_out := [name for name in (*SECTIONS, "overrides") if getattr(look, name)]:
        message = f"The GLSL holds the material alone. Left out: {', '.join(left_out)}."
        warnings.warn(message, WgtoonWarning, stacklevel=2)
    return [path / name for name in files]


def _translated(naga: Naga, shader: Shader, stage: str) -> str:
    with tempfile.TemporaryDirectory(prefix="wgtoon-") as folder:
        output = Path(folder, _STAGES[stage])
        flags = ("--profile", "es300", "--keep-coordinate-space", "--compact")
        run_naga(naga, shader, output, "--entry-point", stage, *flags)
        text = output.read_text(encoding="utf-8")
    for pattern, name in glsl_names(shader).items():
        text = re.sub(rf"\b{pattern}\b", name, text)
    return text


def _compact_json(data: object) -> str:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(data, indent=2)
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"
