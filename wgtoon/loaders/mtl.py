"""OBJ's material libraries."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from wgsl.params.color import Color
from wgsl.params.textures import Picture
from wgsl.support.errors import MissingFileError, WgtoonError
from wgtoon.loaders.obj_text import statements
from wgtoon.loaders.simple_formats import optional_pictures
from wgtoon.loaders.source import Source, lines_of
from wgtoon.scene.mesh import inferred_paint
from wgtoon.scene.paint import Paint

# Options such as "-s 1 1 1" may stand before the file's name in a map statement.
_MAP_OPTION = re.compile(r"-(\w+)((?:\s+(?:on|off|[rgbmlz]|[-+]?[.\d]+)(?=\s))+)\s+")


class ObjMaterial(NamedTuple):
    paint: Paint = Paint(double_sided=True)
    paint_without_uvs: Paint = Paint(double_sided=True)
    uv_scale: tuple[float, ...] = (1, 1)
    uv_offset: tuple[float, ...] = (0, 0)


def read_materials(
    source: Source, libraries: Iterable[str], used: Collection[str]
) -> dict[str, ObjMaterial]:
    files = [data for line in dict.fromkeys(libraries) for data in _files(source, line)]
    defined: dict[str, dict[str, str]] = {}
    for data in dict.fromkeys(files):
        current: dict[str, str] = {}
        for keyword, rest in statements(lines_of(data)):
            if keyword == "newmtl":
                current = defined.setdefault(rest, {})
            else:
                current.setdefault(keyword, rest)
    for name in used:
        if name and files and name not in defined:
            source.notice(f'Its material "{name}" is not defined. It is drawn without.')

    defined = {name: fields for name, fields in defined.items() if name in used}
    maps = {name: _split_map(fields.get("map_kd", "")) for name, fields in defined.items()}
    pictures = optional_pictures(source, (file for file, _ in maps.values() if file))
    return {
        name: _material(name, fields, pictures.get(maps[name][0]), maps[name][1])
        for name, fields in defined.items()
    }


def _files(source: Source, line: str) -> list[bytes]:
    """A line holds one name with spaces in it, or several names."""
    try:
        return [source.read(line.strip('"'))]
    except WgtoonError as error:
        names = re.split(r'(?i)(?<=\.mtl)"?\s+', line)
        if isinstance(error, MissingFileError) and len(names) > 1:
            return [data for name in names for data in _files(source, name)]
        source.notice(f"{error} It is drawn without.")
        return []


def _split_map(statement: str) -> tuple[str, dict[str, list[str]]]:
    options, start = {}, 0
    while option := _MAP_OPTION.match(statement, start):
        options[option[1]], start = option[2].split(), option.end()
    return statement[start:].strip('"'), options


def _material(
    name: str, fields: dict[str, str], picture: Picture | None, options: dict[str, list[str]]
) -> ObjMaterial:
    # Exporters write any Kd beside a map, black included, and modelling programs ignore it.
    words = fields.get("kd", "").split()
    tinted = picture is None and words and words[0] not in ("spectral", "xyz")
    srgb = np.resize(np.array(words[:3], float).clip(0, 1), 3).tolist() if tinted else [1, 1, 1]
    opacity = 1 - float(fields.get("tr") or 0)
    if fields.get("d"):
        opacity = float(fields["d"].split()[-1])
    # Some exporters write "d 0" for every material; nobody means a model to be invisible.
    color = Color((*srgb, opacity if 0 < opacity < 1 else 1))
    scale = tuple(map(float, [*options.get("s", "1"), "1"][:2]))
    offset = tuple(map(float, [*options.get("o", "0"), "0"][:2]))
    textured, plain = (inferred_paint(name, color, each, {}, True) for each in (picture, None))
    return ObjMaterial(textured, plain, scale, offset)
