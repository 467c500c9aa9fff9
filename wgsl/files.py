"""Reading and writing users' files, with clear errors and never a half-written result."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from wgsl.errors import FileAccessError, InvalidArgumentError, InvalidValueError, MissingFileError

PathLike: TypeAlias = str | os.PathLike[str]


def as_path(value: object) -> Path:
    if not isinstance(value, (str, os.PathLike)):
        raise InvalidArgumentError(f"Expected a path, not {type(value).__name__}.")
    if "\0" in str(value):
        raise InvalidValueError(f"{value!r} is not a path: it holds a NUL character.")
    return Path(os.path.expanduser(value))  # noqa: PTH111  (Path's raises on "~name.glb")


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InvalidValueError(f"{path} is not a file.")
        if size > most_bytes:
            raise InvalidValueError(f"{path} has {size:,} bytes; the limit is {most_bytes:,}.")
        return path.read_bytes()
    except FileNotFoundError:
        raise MissingFileError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise FileAccessError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path beside `path`, which takes its place only if the block succeeds."""
    final = Path(os.path.realpath(path))
    scratch = final.parent / f".wgtoon-{secrets.token_hex(6)}{final.suffix}"
    try:
        if final.exists() and not final.is_file():
            raise InvalidValueError(f"Cannot write {path}: it is not a file.")
        final.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if final.exists():
            shutil.copymode(final, scratch)
        scratch.replace(final)
    except OSError as error:
        if isinstance(error, (FileAccessError, MissingFileError)):
            raise
        raise FileAccessError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()
