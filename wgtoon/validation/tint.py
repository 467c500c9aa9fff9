"""Checks WGSL with Tint, Chrome's compiler. It refuses a derivative in a branch; naga does not."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from wgsl.compose.shader import Shader
from wgsl.support.cache import cache_folder
from wgtoon.validation.report import Check
from wgtoon.validation.translation import label

_NAME, _WHERE = "validate WGSL", "Tint"
_TIMEOUT_SECONDS = 300


def check_with_tint(shaders: Sequence[Shader]) -> list[Check]:
    node, folder = shutil.which("node"), cache_folder() / "dawn"
    if not node or not (folder / "node_modules" / "webgpu").is_dir():
        reason = f"It needs Node, and: npm install --prefix {folder} webgpu"
        return [Check(_NAME, _WHERE, "not run", detail=reason)]
    try:
        done = subprocess.run(
            (node, Path(__file__).with_suffix(".mjs"), folder / "package.json"),
            input=json.dumps([shader.text for shader in shaders]),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return [Check(_NAME, _WHERE, "failed", detail=f"Node could not run it: {error}")]
    if done.returncode:
        return [Check(_NAME, _WHERE, "failed", detail=f"It stopped: {done.stderr.strip()}")]
    return [
        Check(_NAME, _WHERE, "failed" if notes else "passed", label(shader), _placed(shader, notes))
        for shader, notes in zip(shaders, json.loads(done.stdout), strict=True)
    ]


def _placed(shader: Shader, notes: Sequence[tuple[int, str]]) -> str:
    return "\n".join(
        "{}:{}: {}".format(*shader.locate(line), message) if line else message
        for line, message in notes
    )
