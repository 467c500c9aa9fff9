"""Finds the files that a model or a look refers to, and decides which it may have."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wgsl.support.errors import InvalidValueError, MissingFileError

_TEXTURE_FOLDERS = {"images", "maps", "materials", "sourceimages", "tex", "texture", "textures"}


def find_reference(folder: Path, reference: str) -> Path:
    """The real path. Accepts backslashes and the wrong letter case, as Windows does."""
    if re.match(r"(?!file:)[a-z][a-z0-9+.-]+://", reference, re.IGNORECASE):
        raise InvalidValueError(f"It refers to {reference}, and wgtoon never uses the network.")
    written = PurePosixPath(posixpath.normpath(reference.replace("\\", "/")))
    candidates = [written.parts]
    if written.is_absolute() or ":" in reference:
        # That names the author's disk, not this one: look for its last parts beside the model.
        names = [part for part in written.parts if not re.search(r"[/:]|^\.\.$", part)]
        candidates = [tuple(names[-count:]) for count in (3, 2, 1)]
    elif (ups := written.parts.count("..")) > 1 and not _is_texture_folder(written.parts, ups):
        raise InvalidValueError(
            f'It asks for "{reference}", too far outside its folder to be part of it. '
            "Put the file beside the model, and name it so."
        )
    for parts in candidates:
        path = folder
        with suppress(OSError, ValueError):
            for part in parts:
                path = _entry(path, part)
            return path.resolve()
    raise MissingFileError(f'It needs "{reference}", which is missing. Put it beside the model.')


def is_expected_place(folder: Path, path: Path) -> bool:
    """Whether it is below the model's folder, or in a texture folder one or two levels up."""
    return path.is_relative_to(folder) or any(
        path.is_relative_to(above) and _is_texture_folder(path.relative_to(above).parts, 0)
        for above in folder.parents[:2]
    )


def _is_texture_folder(parts: Sequence[str], ups: int) -> bool:
    return ups <= 2 and len(parts) > ups + 1 and parts[ups].casefold() in _TEXTURE_FOLDERS


def _entry(folder: Path, name: str) -> Path:
    if (folder / name).exists():
        return folder / name
    if alike := [each for each in folder.iterdir() if _folded(each.name) == _folded(name)]:
        return min(alike)
    raise FileNotFoundError(name)


def _folded(name: str) -> str:
    """macOS spells accented letters in two characters, and other systems in one."""
    return unicodedata.normalize("NFC", name).casefold()
