"""OBJ's material libraries."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wgsl.params.color import Color
from wgsl.params.textures import Picture, Texture
from wgsl.support.errors import MissingFileError, WgtoonError
from wgsl.support.files import read_file
from wgtoon.core import limits
from wgtoon.core.references import References
from wgtoon.loaders.obj_text import is_map, statements
from wgtoon.loaders.simple_formats import optional_pictures
from wgtoon.loaders.source import Source, lines_of, readable
from wgtoon.scene.paint import Paint

# Options such as "-s 1 1 1" may stand before the file's name in a map statement.
_MAP_OPTION = re.compile(
    r"-(\w+)((?:\s+(?:on|off|[rgbmlz]|sphere|cube_\w+|[-+]?[.\d]+)(?=\s))+)\s+", re.ASCII
)
_WHITE = Picture(np.full((1, 1, 4), 255, np.uint8))


class ObjMaterial(NamedTuple):
    paint: Paint = Paint(double_sided=True)
    paint_without_uvs: Paint = Paint(double_sided=True)
    uv_scale: tuple[float, ...] = (1, 1)
    uv_offset: tuple[float, ...] = (0, 0)


class _Definition(NamedTuple):
    library: Path
    fields: dict[str, str]

    def image(self, keyword: str) -> tuple[str, Path]:
        """The name in a map statement, and the library that it may be relative to."""
        return _split_map(self.fields.get(keyword, ""))[0], self.library


def read_materials(
    source: Source, lines: Sequence[str], used: Collection[str]
) -> dict[str, ObjMaterial]:
    """`lines` are the OBJ's mtllib statements."""
    libraries = _libraries(source, lines, any(used))
    note_libraries(source.references, [*lines, *(each.name for each in libraries)])
    defined: dict[str, _Definition] = {}
    for library in libraries:
        current: dict[str, str] = {}
        for keyword, rest in statements(lines_of(source.read_found(library))):
            if keyword == "newmtl":
                current = defined.setdefault(rest, _Definition(library, {})).fields
            else:
                current.setdefault(keyword, rest)
    for name in used:
        if name and libraries and name not in defined:
            source.notice(f'Its material "{name}" is not defined. It is drawn without.')

    defined = {name: each for name, each in defined.items() if name in used}
    images = [each.image(keyword) for each in defined.values() for keyword in ("map_kd", "map_d")]
    pictures = optional_pictures(source, (each for each in images if each[0]))

    @cache
    def combined(color: Picture | None, opacity: Picture | None) -> Picture:
        source.textures.spend(max(each.pixels.nbytes for each in (color, opacity) if each))
        return _with_opacity(color or _WHITE, opacity)

    materials = {}
    for name, each in defined.items():
        color, opacity = (pictures.get(each.image(keyword)) for keyword in ("map_kd", "map_d"))
        tint = _color(each.fields, has_map=color is not None)
        # Only map_d makes holes. A colour image often keeps a mask, such as gloss, in its alpha.
        picture = combined(color, opacity) if opacity or (color and tint.rgba[3] < 1) else color
        has_holes = bool(opacity and picture and _has_alpha(picture))
        options = _split_map(each.fields.get("map_kd" if color else "map_d", ""))[1]
        materials[name] = ObjMaterial(
            _paint(name, tint, picture, has_holes),
            _paint(name, tint, None, False),
            tuple(map(float, [*options.get("s", "1"), "1"][:2])),
            tuple(map(float, [*options.get("o", "0"), "0"][:2])),
        )
    return materials


def note_libraries(references: References, lines: Iterable[str]) -> None:
    """Notes the libraries and all the images that they name, including those that are not drawn."""
    names = [name for line in dict.fromkeys(lines) for name in (line.strip('"'), *_split(line))]
    libraries = set()
    for name in dict.fromkeys(names):
        with suppress(WgtoonError):
            libraries.add(references.find(name))
    for library in libraries:
        with suppress(WgtoonError):
            text = lines_of(read_file(library, limits.FILE_BYTES))
            for rest in {rest for keyword, rest in statements(text) if is_map(keyword)}:
                # Each word counts too, because exporters add options of their own on either side.
                for name in {_split_map(rest)[0], *rest.split()}:
                    references.note(name, library)


def _libraries(source: Source, lines: Sequence[str], are_needed: bool) -> list[Path]:
    """A renamed OBJ often still names its old library, so one of its own name stands in."""
    results = [each for line in dict.fromkeys(lines) for each in _look_up(source, line)]
    found = [each for each in results if isinstance(each, Path)]
    problems = [str(each) for each in results if not isinstance(each, Path)]
    outcome = "It is drawn without."
    if are_needed and (problems or not results):
        [own, *_] = _look_up(source, own_library(source.references))
        if isinstance(own, Path) and own not in found:
            found.append(own)
            outcome = f"{own.name} is used instead."
    if found and not results:
        problems = ["It names no material library."]
    for problem in problems:
        source.notice(f"{problem} {outcome}")
    return list(dict.fromkeys(found))


def _look_up(source: Source, line: str) -> list[Path | WgtoonError]:
    """A line holds one name with spaces in it, or several names."""
    try:
        source.read_found(path := source.references.find(line.strip('"')))
    except WgtoonError as error:
        if isinstance(error, MissingFileError) and len(names := _split(line)) > 1:
            return [each for name in names for each in _look_up(source, name)]
        return [error]
    return [path]


def _split(line: str) -> list[str]:
    return [name.strip('"') for name in re.split(r'(?i)(?<=\.mtl)"?\s+', line)]


def own_library(references: References) -> str:
    """The library that stands in for a missing one."""
    return f"{references.model.stem}.mtl"


def _split_map(statement: str) -> tuple[str, dict[str, list[str]]]:
    options, start = {}, 0
    while option := _MAP_OPTION.match(statement, start):
        options[option[1]], start = option[2].split(), option.end()
    return statement[start:].strip('"'), options


def _color(fields: dict[str, str], has_map: bool) -> Color:
    # Exporters write any Kd beside a map, black included, and modelling programs ignore it.
    words = fields.get("kd", "").split()
    tinted = not has_map and words and words[0] not in ("spectral", "xyz")
    srgb = np.resize(np.array(words[:3], float).clip(0, 1), 3).tolist() if tinted else [1, 1, 1]
    opacity = 1 - float(fields.get("tr") or 0)
    if fields.get("d"):
        opacity = float(fields["d"].split()[-1])
    # Some exporters write "d 0" for every material; nobody means a model to be invisible.
    return Color((*srgb, opacity if 0 < opacity < 1 else 1))


def _paint(name: str, color: Color, picture: Picture | None, has_holes: bool) -> Paint:
    return Paint(
        readable(name),
        color.rgba,
        Texture(picture) if picture else None,
        alpha_mode="blend" if has_holes or color.rgba[3] < 1 else "opaque",
        double_sided=True,
    )


def _with_opacity(color: Picture, opacity: Picture | None) -> Picture:
    """A separate opacity image gives its alpha if it has any, and otherwise its brightness."""
    import PIL.Image

    if opacity is color:
        return color
    image = PIL.Image.fromarray(color.pixels)
    image.putalpha(255)
    if opacity is None:
        return Picture.from_pillow(image)
    mask = PIL.Image.fromarray(opacity.pixels)
    mask = mask.getchannel("A") if _has_alpha(opacity) else mask.convert("L")
    size = max(image.size, mask.size, key=lambda each: each[0] * each[1])
    image = image.resize(size, PIL.Image.Resampling.BILINEAR)
    image.putalpha(mask.resize(size, PIL.Image.Resampling.BILINEAR))
    return Picture.from_pillow(image)


def _has_alpha(picture: Picture) -> bool:
    return bool(picture.pixels[..., 3].min() < 255)
