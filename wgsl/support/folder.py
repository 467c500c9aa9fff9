"""Writes an export into a folder without destroying anything that we did not write."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from wgsl.support.errors import FileAccessError, InvalidValueError, WgtoonError
from wgsl.support.files import write_together
from wgsl.support.outputs import NO_INPUTS, Inputs, check_output_paths

MANIFEST = ".wgtoon.json"
"""The checksum of each file as it was written."""

_LITTER = {".DS_Store", "Thumbs.db"}


def write_folder(
    folder: Path,
    files: Mapping[str, bytes],
    force: bool,
    inputs: Inputs = NO_INPUTS,
    lasting: tuple[str, ...] = (),
) -> None:
    """`force` overwrites files that are in the way, but never an input or a read-only file.

    An earlier export's other files are removed, unless their names end in one of `lasting`.
    """
    try:
        if folder.exists() and not folder.is_dir():
            raise InvalidValueError(f"Cannot export into {folder}: it is not a folder.")
        recorded = _read_manifest(folder)
        checksums = {name: each for name, each in recorded.items() if name.endswith(lasting)}
        checksums |= {name: _checksum(content) for name, content in files.items()}
        manifest = json.dumps(checksums, indent=2, sort_keys=True).encode() + b"\n"
        changed = _changed(folder, {**files, MANIFEST: manifest})
        check_output_paths(changed, inputs)
        ours = {name for name in recorded if _holds(folder, name, recorded[name])}
        if not force:
            _refuse_others(folder, recorded, ours, files)
        _write_all(changed)
        for stale in ours - set(checksums):
            with suppress(WgtoonError):  # A file that may not be replaced is not removed either.
                check_output_paths([folder / stale], inputs)
                (folder / stale).unlink()
    except OSError as error:
        if isinstance(error, FileAccessError):
            raise
        raise FileAccessError(f"Cannot export into {folder}: {error.strerror}.") from None


def _read_manifest(folder: Path) -> dict[str, object]:
    with suppress(OSError, ValueError):
        if isinstance(recorded := json.loads((folder / MANIFEST).read_bytes()), dict):
            return recorded
    return {}


def _checksum(content: bytes) -> str:
    """Git may have changed the line endings, which is not an edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _holds(folder: Path, name: str, checksum: object) -> bool:
    """The manifest is only a file on disk, so a name in it may lead anywhere."""
    path = folder / name
    inside = path.is_file() and path.resolve().is_relative_to(folder.resolve())
    return inside and _checksum(path.read_bytes()) == checksum


def _refuse_others(
    folder: Path, recorded: Mapping[str, object], ours: set[str], files: Mapping[str, bytes]
) -> None:
    """Once a folder holds an export, files that were added beside it are in nobody's way."""
    in_the_way = (name for name in sorted(files) if os.path.lexists(folder / name))
    for name in in_the_way if recorded else _listing(folder):
        if name in ours or (name in files and _holds(folder, name, _checksum(files[name]))):
            continue
        if name in recorded:
            problem, cost = "has been edited since it was exported", "lose the edits"
        else:
            problem, cost = "was not written by wgtoon", "write beside or over it"
        raise InvalidValueError(
            f"{folder / name} {problem}. Export into a new folder, or {cost} with --force "
            "(force=True)."
        )


def _listing(folder: Path, prefix: str = "") -> Iterator[str]:
    for entry in sorted(folder.iterdir()) if folder.exists() else ():
        if entry.name in _LITTER:
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _listing(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _changed(folder: Path, files: Mapping[str, bytes]) -> dict[Path, bytes]:
    """Equal files are left alone, so that Cargo does not rebuild them."""
    return {
        path: content
        for name, content in files.items()
        if not ((path := folder / name).is_file() and path.read_bytes() == content)
    }


def _write_all(changed: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are written, and a failure leaves no new folder behind."""
    parents = {parent for path in changed for parent in path.absolute().parents}
    new_folders = sorted((each for each in parents if not os.path.lexists(each)), reverse=True)
    try:
        write_together(changed)
    except BaseException:
        for each in new_folders:
            with suppress(OSError):
                each.rmdir()
        raise
