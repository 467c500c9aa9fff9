"""Writes a sheet's image and the files beside it, and never over someone else's."""

import json
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wgsl.support.errors import InvalidValueError, WgtoonError, suggest
from wgsl.support.files import PathLike, read_file, write_together
from wgsl.support.outputs import Inputs, check_output_paths
from wgtoon.core import limits
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_image_path, encode_image
from wgtoon.output.sheets import aseprite, bevy, godot
from wgtoon.output.sheets.palettes import Colors, indexed_png

_ENGINES = {"godot": godot, "bevy": bevy}
# These read the JSON, and need no more.
_OTHER_ENGINES = ("phaser",)
_NORMALS, _SHADOW, _SHADOW_DATA = ".normals.png", ".shadow.png", ".shadow.json"
_COMMENTS = {".tres": ";", ".tscn": ";", ".rs": "//"}
_SIGNED = re.compile(rb"(?s)(.*\n)\S+ Written by wgtoon, .* (\w{8})\.\n")


class Page(NamedTuple):
    image: Image
    data: dict[str, Any]
    palette: Colors | None

    def encoded(self, suffix: str) -> bytes:
        if self.palette is not None and suffix.lower() == ".png":
            return indexed_png(self.image, self.palette)
        return encode_image(self.image, suffix)

    def data_with(self, **meta: str) -> dict[str, Any]:
        return self.data | {"meta": self.data["meta"] | meta}


def as_engines(engine: str | Iterable[str] | None) -> tuple[str, ...]:
    names = (
        list(engine) if isinstance(engine, Iterable) and not isinstance(engine, str) else [engine]
    )
    known = [*_ENGINES, *_OTHER_ENGINES]
    listed = [str(each).strip().lower() for each in names if each is not None]
    for name in listed:
        if name not in known:
            raise InvalidValueError(f'There is no engine called "{name}". {suggest(name, known)}')
    return tuple(name for name in _ENGINES if name in listed)


def check(
    output: PathLike, has_normals: bool, has_shadow: bool, engines: Iterable[str], inputs: Inputs
) -> Path:
    """The user named only the image, so the other files must be ours if they exist."""
    path = as_image_path(output)
    texts = [".json", *[_SHADOW_DATA] * has_shadow]
    texts += [suffix for name in engines for suffix in _ENGINES[name].suffixes(has_shadow)]
    images = [path.suffix, *[_NORMALS] * has_normals, *[_SHADOW] * has_shadow]
    check_output_paths(map(path.with_suffix, images + texts), inputs)
    if has_shadow and not _is_ours(path.with_suffix(_SHADOW_DATA)):
        texts.append(_SHADOW)
    if has_normals and not earlier_meta(path.with_suffix(".json")).get("normalMap"):
        texts.append(_NORMALS)
    for beside in map(path.with_suffix, texts):
        if beside.exists() and not _is_ours(beside):
            raise InvalidValueError(
                f"{beside} was not written by wgtoon, or has been edited. Choose another name."
            )
    return path


def write(
    output: PathLike,
    page: Page,
    normals: Image | None,
    shadow: Page | None,
    engines: Iterable[str],
    inputs: Inputs,
) -> None:
    path = check(output, normals is not None, shadow is not None, engines, inputs)
    beside, meta, contents, shadow_data = path.with_suffix, {"image": path.name}, {}, None
    earlier = earlier_meta(beside(".json"))
    if normals is not None:
        meta["normalMap"], contents[_NORMALS] = beside(_NORMALS).name, encode_image(normals, ".png")
    if shadow is not None:
        meta["shadow"], contents[_SHADOW] = beside(_SHADOW_DATA).name, shadow.encoded(".png")
        shadow_data = shadow.data_with(image=beside(_SHADOW).name)
        contents[_SHADOW_DATA] = json.dumps(shadow_data, indent=1).encode()
    data = page.data_with(**meta)
    contents[".json"] = json.dumps(data, indent=1).encode()
    # An engine's earlier files would point at frames that have moved, so they are kept current.
    current = (name for name, each in _ENGINES.items() if _is_ours(beside(each.suffixes(False)[0])))
    for name in dict.fromkeys([*engines, *current]):
        for suffix, text in _ENGINES[name].files(path.stem, data, shadow_data).items():
            if _is_ours(beside(suffix)) or not beside(suffix).exists():
                contents[suffix] = _signed(text, beside(suffix))
    written = {beside(suffix): each for suffix, each in contents.items()}
    check_output_paths(written, inputs)
    write_together(written | {path: page.encoded(path.suffix)})

    # The earlier sheet's other images would no longer match. They stay if they are protected.
    stale = [_NORMALS] * (earlier.get("normalMap") == beside(_NORMALS).name)
    if earlier.get("shadow") and earlier_meta(beside(_SHADOW_DATA)):
        stale += [_SHADOW, _SHADOW_DATA]
    stale += [godot.SHADOW_FRAMES] * _is_ours(beside(godot.SHADOW_FRAMES))
    for old in (beside(suffix) for suffix in stale if suffix not in contents):
        with suppress(WgtoonError, OSError):
            check_output_paths([old], inputs)
            old.unlink()


def earlier_meta(path: Path) -> dict[str, Any]:
    """Empty unless the JSON file is one of ours."""
    with suppress(KeyError, OSError, TypeError, ValueError):
        meta = json.loads(read_file(path, limits.FILE_BYTES))["meta"]
        return dict(meta) if meta["app"] == aseprite.APP else {}
    return {}


def _signed(text: str, path: Path) -> bytes:
    body = text.encode("utf-8", "replace")
    note = (
        f"Written by wgtoon, which replaces it until it is edited. Checksum {zlib.crc32(body):08x}."
    )
    return body + f"{_COMMENTS[path.suffix]} {note}\n".encode()


def _is_ours(path: Path) -> bool:
    if path.suffix not in _COMMENTS:
        return bool(earlier_meta(path))
    with suppress(WgtoonError):
        # Git may have changed the line endings.
        signed = _SIGNED.fullmatch(read_file(path, limits.FILE_BYTES).replace(b"\r\n", b"\n"))
        return bool(signed and signed[2].decode() == f"{zlib.crc32(signed[1]):08x}")
    return False
