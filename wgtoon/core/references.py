"""Finds the files that a model names, and decides which of them it may read."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from wgsl.support.errors import InvalidValueError, MissingFileError
from wgsl.support.files import PathLike, as_path, real_path

_TEXTURE_FOLDERS = {"images", "maps", "materials", "sourceimages", "tex", "texture", "textures"}
_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_HOW_TO_ALLOW = "Put it beside the model, or allow its folder with --root (root= in Python)."

Listings: TypeAlias = dict[Path, dict[str, str]]
"""The names in each folder, by their case-folded form."""


class References:
    """The files that one model names. Backslashes and the wrong letter case work as on Windows."""

    def __init__(
        self, model: Path, root: Path | None = None, listings: Listings | None = None
    ) -> None:
        """Models in one folder may share `listings`, so that the folder is listed only once."""
        self.model, self._root = model, root
        self._folder = real_path(model.parent)
        self.files = {model.absolute()}
        """The model, and every existing file that a reference so far may mean."""
        self._listings = {} if listings is None else listings

    def note(self, reference: str, beside: Path | None = None) -> list[Path]:
        """Adds the files that a reference may mean to `files`, whether or not they may be read.

        `beside` is the file that holds the reference, if that is not the model itself.
        """
        if _URL.match(reference):
            return []
        folders = dict.fromkeys([self._folder, *([beside.parent] if beside else [])])
        found = [
            path
            for spelling in _spellings(reference)
            for parts in _relative_parts(spelling)
            for folder in folders
            if (path := self._walk(folder, parts))
        ]
        # An absolute path names the author's disk, so it is read only below `root`.
        in_full = _absolute_file(reference)
        self.files.update(found, filter(None, [in_full]))
        return [in_full, *found] if in_full and self._is_below_root(in_full) else found

    def find(self, reference: str, beside: Path | None = None) -> Path:
        """The real path of a file that the model may read."""
        if _URL.match(reference):
            raise InvalidValueError(f"It refers to {reference}, and wgtoon never uses the network.")
        found = self.note(reference, beside)
        for path in found:
            if self._is_below_root(path) or is_expected_place(self._folder, path):
                return path
        if found:
            raise InvalidValueError(
                f'It asks for "{reference}", which is outside its folder. {_HOW_TO_ALLOW}'
            )
        raise MissingFileError(
            f'It needs "{reference}", which is missing. Put it beside the model.'
        )

    def _is_below_root(self, path: Path) -> bool:
        return self._root is not None and path.is_relative_to(self._root)

    def _walk(self, folder: Path, parts: tuple[str, ...]) -> Path | None:
        with suppress(OSError, ValueError):
            for part in parts:
                folder = self._entry(folder, part)
            return real_path(folder)
        return None

    def _entry(self, folder: Path, name: str) -> Path:
        if (folder / name).exists():
            return folder / name
        if folder not in self._listings:
            names = sorted((each.name for each in folder.iterdir()), reverse=True)
            self._listings[folder] = {_folded(each): each for each in names}
        if alike := self._listings[folder].get(_folded(name)):
            return folder / alike
        raise FileNotFoundError(name)


def as_root(root: PathLike | None) -> Path | None:
    if root is None:
        return None
    if not os.path.isdir(folder := as_path(root)):  # noqa: PTH112
        raise MissingFileError(f"The root {folder} is not a folder. Check the path.")
    return real_path(folder)


def is_expected_place(folder: Path, path: Path, levels: int = 1) -> bool:
    """Whether a real path is below `folder`, or in a texture folder at most `levels` up."""
    outside = (path.relative_to(up).parts for up in folder.parents[:levels] if up in path.parents)
    return path.is_relative_to(folder) or any(
        len(parts) > 1 and parts[0].casefold() in _TEXTURE_FOLDERS for parts in outside
    )


def _spellings(reference: str) -> Iterator[str]:
    """The reference with slashes for backslashes."""
    yield (plain := reference.replace("\\", "/"))
    # In Shift-JIS, GBK and Big5, the second byte of a character may be that of a backslash.
    if "\\" in reference and not reference.isascii():
        with suppress(UnicodeError):
            data = reference.encode("utf-8", "surrogateescape")
            data = re.sub(rb"([\x81-\xfe].)|\\", lambda match: match[1] or b"/", data)
            if (paired := data.decode("utf-8", "surrogateescape")) != plain:
                yield paired


def _relative_parts(reference: str) -> list[tuple[str, ...]]:
    """An absolute path is looked for by its last parts."""
    written = PurePosixPath(posixpath.normpath(reference))
    if not (written.is_absolute() or ":" in reference):
        return [written.parts]
    names = [part for part in written.parts if not re.search(r"[/:]|^\.\.$", part)]
    return [tuple(names[-count:]) for count in (3, 2, 1)]


def _absolute_file(reference: str) -> Path | None:
    text = re.sub(r"(?i)^file:(//)?(/(?=[a-z]:))?", "", reference.replace("\\", "/"))
    # On Windows, merely looking at //host/share would be a network request.
    if text.startswith(("//", "/??/")) or not Path(text).is_absolute():
        return None
    return real_path(Path(text)) if os.path.isfile(text) else None  # noqa: PTH113


def _folded(name: str) -> str:
    """macOS spells accented letters in two characters, and other systems in one."""
    return unicodedata.normalize("NFC", name).casefold()
