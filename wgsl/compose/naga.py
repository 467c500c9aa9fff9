"""Finds and runs naga-cli."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from wgsl.compose.shader import Shader
from wgsl.support.cache import cache_folder, scratch_folder
from wgsl.support.errors import InvalidValueError, MissingToolError, ShaderError

NAGA_MAJOR = 29
"""The one inside wgpu."""

_TIMEOUT_SECONDS = 120
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class Naga(NamedTuple):
    path: Path
    version: str


def find_naga(major: int = 27) -> Naga | None:
    """The one that the set-up scripts built for this major version, else any on PATH.

    WGTOON_NAGA names another program, or is "none". An empty PATH also means none.
    """
    if chosen := os.environ.get("WGTOON_NAGA"):
        if chosen.lower() == "none":
            return None
        if naga := _identify(shutil.which(chosen)):
            return naga
        raise InvalidValueError(f'WGTOON_NAGA must name naga-cli or be "none", not "{chosen}".')
    if not os.environ.get("PATH"):
        return None
    built = cache_folder() / f"naga-{major}" / "bin"
    return _identify(shutil.which("naga", path=built)) or _identify(shutil.which("naga"))


def install_command(major: int) -> str:
    return f"cargo install --locked naga-cli --version ^{major}"


def how_to_get_naga(major: int) -> str:
    return f"naga-cli was not found: {install_command(major)}"


def to_glsl(shader: Shader, entry_point: str, stage: str, profile: str) -> str:
    """`stage` is "vert" or "frag". Only what the entry point reaches is translated."""
    if not (naga := find_naga(NAGA_MAJOR)):
        raise MissingToolError(how_to_get_naga(NAGA_MAJOR))
    with scratch_folder() as folder:
        output = folder / f"shader.{stage}"
        flags = ("--profile", profile, "--keep-coordinate-space", "--compact")
        run_naga(naga, shader, output, "--entry-point", entry_point, *flags)
        return output.read_text(encoding="utf-8")


def run_naga(naga: Naga, shader: Shader, *arguments: str | Path) -> None:
    """Validates a shader. `arguments` follow the input: flags, and files to translate it into."""
    with scratch_folder() as folder:
        source = folder / "shader.wgsl"
        source.write_text(shader.text, encoding="utf-8", newline="\n")
        try:
            finished = _run(naga.path, source, *arguments)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise ShaderError(f"{naga.path} could not check the shader: {error}") from None
        # Rust reports a failed write in this form, and the scratch folder explains it.
        if failure := re.search(r"(?m)^(.*) \(os error \d+\)$", finished.stderr):
            raise OSError(failure[1])
    if finished.returncode:
        raise shader.error(_COLOR_CODE.sub("", finished.stderr or finished.stdout))


def _identify(program: str | None) -> Naga | None:
    if program is None:
        return None
    try:
        version = re.search(r"\d+\.\d+\.\d+", _run(program, "--version").stdout)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return Naga(Path(program), version[0]) if version else None


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_TIMEOUT_SECONDS,
        # A limit on the size of files then gives an error, as it does in Python, and not a signal.
        restore_signals=False,
    )
