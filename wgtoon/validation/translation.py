"""Translates shaders with naga-cli, and checks the SPIR-V with spirv-val."""

import re
import shutil
import subprocess
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from wgsl.compose.naga import NAGA_MAJOR, Naga, find_naga, how_to_get_naga, run_naga
from wgsl.compose.prune import without_comments
from wgsl.compose.shader import Shader, library
from wgsl.support.errors import ShaderError
from wgtoon.validation.report import Check, Status

_VALIDATE, _SPIRV_VAL = "validate WGSL", "validate SPIR-V"
_TARGETS = {"SPIR-V": ".spv", "MSL": ".metal", "HLSL": ".hlsl"}
_GLSL_SUFFIXES = {"vertex": ".vert", "fragment": ".frag", "compute": ".comp"}
_ENTRY_POINT = re.compile(r"@(vertex|fragment|compute)\b[^{;]*?\bfn\s+(\w+)")


def label(shader: Shader) -> str:
    """A file name: its most particular sources, and a checksum that tells variants apart."""
    own = [each for each in shader.sources if each.name.endswith(".wgsl") and each not in library()]
    stems = "-".join(PurePosixPath(each.name).stem for each in reversed(own[-2:]))
    return re.sub(r"[^\w-]", "_", f"{stems}-{zlib.crc32(shader.text.encode()):08x}", flags=re.ASCII)


def validate_wgsl(shaders: Sequence[Shader], major: int, name: str = _VALIDATE) -> list[Check]:
    if not (naga := find_naga(major)):
        return [Check(name, "naga", "not run", detail=how_to_get_naga(major))]
    return [_naga_check(name, naga, shader) for shader in shaders]


def translate(shaders: Sequence[Shader], folder: Path) -> list[Check]:
    """Leaves every translation in `folder`."""
    if not (naga := find_naga(NAGA_MAJOR)):
        names = (_VALIDATE, *(f"translate to {each}" for each in (*_TARGETS, "GLSL")), _SPIRV_VAL)
        return [Check(name, "naga", "not run", "", how_to_get_naga(NAGA_MAJOR)) for name in names]
    with ThreadPoolExecutor() as pool:
        per_shader = pool.map(lambda shader: list(_translate(naga, shader, folder)), shaders)
        return [check for checks in per_shader for check in checks]


def _translate(naga: Naga, shader: Shader, folder: Path) -> Iterator[Check]:
    yield (valid := _naga_check(_VALIDATE, naga, shader))
    if valid.status == "failed":
        return
    stem = folder / label(shader)
    for language, suffix in _TARGETS.items():
        arguments: tuple[str, ...] = (f"{stem}{suffix}", "--metal-version", "2.3")
        yield _naga_check(f"translate to {language}", naga, shader, *arguments)
    for stage, entry_point in _ENTRY_POINT.findall(without_comments(shader.text)):
        output = f"{stem}.{entry_point}{_GLSL_SUFFIXES[stage]}"
        arguments = (output, "--entry-point", entry_point, "--profile", "es320")
        yield _naga_check("translate to GLSL", naga, shader, *arguments)
    if (spirv := stem.with_suffix(".spv")).exists():
        yield _spirv_check(spirv)


def _naga_check(name: str, naga: Naga, shader: Shader, *arguments: str) -> Check:
    where = f"naga {naga.version}"
    try:
        run_naga(naga, shader, *arguments)
    except ShaderError as error:
        return Check(name, where, "failed", label(shader), str(error))
    return Check(name, where, "passed", label(shader))


def _spirv_check(path: Path) -> Check:
    if not (program := shutil.which("spirv-val")):
        reason = "spirv-val was not found: install SPIRV-Tools."
        return Check(_SPIRV_VAL, "spirv-val", "not run", path.stem, reason)
    command = (program, "--target-env", "vulkan1.1", path)
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    status: Status = "failed" if done.returncode else "passed"
    return Check(_SPIRV_VAL, "spirv-val", status, path.stem, done.stderr.strip())
