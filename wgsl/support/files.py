"""Reading and writing users' files, with clear errors and never a half-written result."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from wgsl.support.errors import (
    FileAccessError,
    InvalidArgumentError,
    InvalidValueError,
    MissingFileError,
    WgtoonError,
)
from wgsl.support.outputs import check_output_paths

PathLike: TypeAlias = str | os.PathLike[str]


def as_path(value: object) -> Path:
    if not isinstance(value, (str, os.PathLike)):
        raise InvalidArgumentError(f"Expected a path, not {type(value).__name__}.")
    if "\0" in str(value):
        raise InvalidValueError(f"{value!r} is not a path: it holds a NUL character.")
    # Path.expanduser would raise on a name such as "~draft.glb".
    return Path(os.path.expanduser(value))  # noqa: PTH111


def real_path(path: Path) -> Path:
    """Follows every link. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def read_file(path: Path, most_bytes: int) -> bytes:
    with reading(path, most_bytes) as file:
        return file.read()


@contextmanager
def reading(path: Path, most_bytes: int) -> Iterator[BinaryIO]:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InvalidValueError(f"{path} is not a file.")
        if size > most_bytes:
            raise InvalidValueError(f"{path} has {size:,} bytes; the limit is {most_bytes:,}.")
        with path.open("rb") as file:
            yield file
    except WgtoonError:
        raise
    except FileNotFoundError:
        raise MissingFileError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise FileAccessError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path beside `path`, which takes its place only if the block succeeds."""
    check_output_paths([path])
    final = real_path(path)
    scratch = _scratch_in(final.parent).with_suffix(final.suffix)
    try:
        with _naming_failures(path):
            final.parent.mkdir(parents=True, exist_ok=True)
            yield scratch
            if final.exists():
                shutil.copymode(final, scratch)
            scratch.replace(final)
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_together(files: Mapping[Path, bytes]) -> None:
    """Writes several files. None is replaced until all are written, and the last goes last."""
    check_output_paths(files)
    with ExitStack() as stack:
        for path, data in reversed(list(files.items())):
            stack.enter_context(replacing(path)).write_bytes(data)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yields a scratch folder, whose files move into `folder` only if the block succeeds."""
    stage = _scratch_in(folder if folder.is_dir() else folder.parent)
    try:
        with _naming_failures(folder):
            if folder.exists() and not folder.is_dir():
                raise InvalidValueError(f"Cannot write into {folder}: it is not a folder.")
            stage.mkdir(parents=True)
            yield stage
            if folder.exists():
                for file in stage.iterdir():
                    file.replace(folder / file.name)
            else:
                stage.rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _scratch_in(folder: Path) -> Path:
    return folder / f".wgtoon-{secrets.token_hex(6)}"


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except WgtoonError:
        raise
    except OSError as error:
        raise FileAccessError(f"Cannot write {path}: {error.strerror or error}.") from None
