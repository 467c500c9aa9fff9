"""The check that keeps a job's outputs from replacing its inputs or a read-only file."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType
from typing import TypeAlias

from wgsl.support.errors import FileAccessError, InvalidValueError

Inputs: TypeAlias = Mapping[Path, str]
"""Files that a job depends on, each with its role for messages, such as "part of the model"."""

NO_INPUTS: Inputs = MappingProxyType({})

_protected: ContextVar[Inputs] = ContextVar("protected", default=NO_INPUTS)


def check_output_paths(outputs: Iterable[Path], inputs: Inputs = NO_INPUTS) -> None:
    """Refuses any output that is an input, is read-only, or is also another output.

    Call it with all of a job's outputs before writing any. The inputs of each enclosing
    `protecting` block count too.
    """
    paths, seen = list(outputs), dict[object, Path]()
    roles = roles_of(paths, inputs)
    for path in paths:
        if path in roles:
            raise InvalidValueError(f"{path} is {roles[path]}. Choose another output.")
        if (twin := seen.setdefault(os.path.realpath(path), path)) != path:
            raise InvalidValueError(f"{twin} and {path} are the same file. Choose another output.")
        if status := _status(path):
            if not stat.S_ISREG(status.st_mode):
                raise InvalidValueError(f"Cannot write {path}: it is not a file.")
            # A rename ignores the permissions of the file that it replaces, and so does root.
            if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
                raise FileAccessError(f"Cannot write {path}: it is read-only.")


def roles_of(paths: Iterable[Path], inputs: Inputs = NO_INPUTS) -> dict[Path, str]:
    """The paths that are inputs, through any link or spelling, each with its role."""
    known = {**_protected.get(), **inputs}
    roles = {_identity(path): role for path, role in known.items()}
    return {path: role for path in paths if roles and (role := roles.get(_identity(path)))}


@contextmanager
def protecting(inputs: Inputs) -> Iterator[None]:
    """Adds these inputs to every check in the block, for callers that know more than the writer."""
    token = _protected.set({**_protected.get(), **inputs})
    try:
        yield
    finally:
        _protected.reset(token)


def _identity(path: Path) -> object:
    """Equal for all names of one file. Some network drives do not number their files."""
    status = _status(path)
    if status and status.st_ino:
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def _status(path: Path) -> os.stat_result | None:
    # Resolved first, as the writer does, because "missing/../a.png" is written as "a.png".
    try:
        return Path(os.path.realpath(path)).stat()
    except OSError:
        return None
