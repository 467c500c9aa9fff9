"""Finds and runs the large programs that some validations need."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from wgsl.support.errors import InvalidValueError

_VERSION_TIMEOUT_SECONDS = 60


class Program(NamedTuple):
    path: Path
    version: tuple[int, ...]

    def __str__(self) -> str:
        return ".".join(map(str, self.version))


def find_program(
    variable: str, candidates: Iterable[str | Path], oldest: tuple[int, ...]
) -> Program | None:
    """The one that the environment variable names, else the first candidate that is new enough.

    A candidate is a path, or a name to look for on PATH.
    """
    if chosen := os.environ.get(variable):
        if chosen.lower() == "none":
            return None
        program = _identify(chosen)
        if program and program.version >= oldest:
            return program
        found = f"it is version {program}" if program else "it does not run"
        least = f"version {'.'.join(map(str, oldest))} or later" if oldest else "a program"
        raise InvalidValueError(
            f'{variable} must name {least}, or be "none". It names "{chosen}", and {found}.'
        )
    programs = (_identify(each) for each in candidates)
    return next((each for each in programs if each and each.version >= oldest), None)


@contextmanager
def running(
    command: Sequence[str | Path], log: IO[bytes], environment: Mapping[str, str] = {}
) -> Iterator["subprocess.Popen[bytes]"]:
    """The program, and all that it has started, end with the block."""
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        env={**os.environ, **environment},
        start_new_session=True,
    )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGTERM)
        process.kill()
        process.wait()


def _identify(name: str | Path) -> Program | None:
    if (path := shutil.which(name)) is None:
        return None
    if Path(path).name.lower() in (
        "chrome.exe",
        "msedge.exe",
    ):  # Asked its version, it opens a window.
        return Program(Path(path), ())
    try:
        output = subprocess.run(
            (path, "--version"),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_VERSION_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(r"\d+(\.\d+)+", output)
    return Program(Path(path), tuple(map(int, version[0].split(".")))) if version else None
