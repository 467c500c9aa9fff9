"""Finds the files that a model refers to."""

import re
from pathlib import Path, PurePosixPath

from wgsl.errors import InvalidValueError, MissingFileError
from wgsl.files import read_file
from wgtoon import limits


def read_reference(folder: Path, reference: str) -> bytes:
    """Accepts backslashes and the wrong letter case, as Windows does."""
    if re.match(r"(?!file:)[a-z][a-z0-9+.-]+://", reference, re.IGNORECASE):
        raise InvalidValueError(f"It refers to {reference}, and wgtoon never uses the network.")
    relative = PurePosixPath(reference.replace("\\", "/"))
    # An absolute path names the author's disk, not this one: look for the file beside the model.
    absolute = relative.is_absolute() or ":" in reference
    path = folder
    for part in (relative.name,) if absolute else relative.parts:
        path = _entry(path, part)
    if "\0" in reference or not path.exists():
        raise MissingFileError(
            f'It needs "{reference}", which is missing. Put it beside the model.'
        )
    return read_file(path, limits.FILE_BYTES)


def _entry(folder: Path, name: str) -> Path:
    if (folder / name).exists() or not folder.is_dir():
        return folder / name
    alike = sorted(each for each in folder.iterdir() if each.name.casefold() == name.casefold())
    return alike[0] if alike else folder / name
