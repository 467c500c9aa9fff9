"""The benchmark's command line."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal, cast, get_args

from cyclopts import App, Parameter, validators
from cyclopts.types import ExistingDirectory
from rich.console import Console

from benchmarks import chart, report
from benchmarks.contenders import Contender
from benchmarks.per_frame import time_scene
from benchmarks.results import Result, Settings
from benchmarks.scenes import Mode, SceneName
from benchmarks.stages import AVATAR, CHARACTER, CLIP, TOWN
from benchmarks.whole_process import JobName, time_job

CaseName = Literal[SceneName, JobName]
_POSITIVE = Parameter(validator=validators.Number(gt=0))
_WGPU_BACKENDS = {"vulkan": "Vulkan", "metal": "Metal", "dx12": "D3D12", "gl": "OpenGL"}

app = App(
    name="scripts/benchmark",
    default_parameter=Parameter(negative=(), consume_multiple=True),
    version_flags=(),
)


@app.default
def benchmark(
    *,
    scenes: tuple[CaseName, ...] = get_args(CaseName),
    modes: tuple[Mode, ...] = get_args(Mode),
    contenders: tuple[Contender, ...] = get_args(Contender),
    repeats: Annotated[int, _POSITIVE] = 3,
    seconds: Annotated[float, _POSITIVE] = 0.8,
    frames: Annotated[int | None, _POSITIVE] = None,
    backend: Literal["vulkan", "metal", "dx12", "gl"] | None = None,
    character: Path = CHARACTER,
    clip: str = CLIP,
    avatar: Path = AVATAR,
    town: Path = TOWN,
    baseline: ExistingDirectory | None = None,
    output: Path | None = None,
    json: bool = False,
) -> None:
    """Times wgtoon beside Panda3D, pygfx and Blender, and checks each one's picture.

    Args:
        scenes: The still and the film are timed as whole processes.
        modes: The default look has anti-aliasing, an outline, creases and shadows; plain has none.
        contenders: Single is wgtoon with one render() for each frame. Bare is a triangle
            drawn with wgpu-py alone, as a whole process.
        repeats: How many turns each contender takes.
        seconds: Roughly how long a turn lasts.
        frames: A fixed number of frames per turn instead.
        backend: For wgtoon and pygfx. Panda3D and Blender always use OpenGL.
        character: A skinned, textured glTF model, for the character, the still and the film.
        clip: The character's animation.
        avatar: A model that stands still, with cut-out textures.
        town: A dense scene that stands still.
        baseline: Another checkout of wgtoon, to time as a contender.
        output: A folder for the pictures, results.json, results.md and chart.svg.
            By default, a new one among the temporary files.
        json: Print JSON instead of tables.
    """
    folder = (output or Path(tempfile.mkdtemp(prefix="wgtoon-benchmark-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if backend:
        os.environ["WGPU_BACKEND_TYPE"] = _WGPU_BACKENDS[backend]
    os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())  # Or Mesa complains.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every start would compile its imports.
    chosen = [name for name in contenders if baseline or name != "baseline"]
    models = (character, clip, avatar, town)
    other = baseline and baseline.resolve()
    settings = Settings(scenes, chosen, repeats, seconds, frames, backend, *models, other, folder)

    progress = Console(stderr=True, highlight=False, markup=False)
    results: list[Result] = []
    for name in dict.fromkeys(scenes):
        if name in get_args(JobName):
            progress.print(f"Timing {name}", style="dim")
            results += time_job(cast(JobName, name), settings)
            continue
        for mode in dict.fromkeys(modes):
            progress.print(f"Timing {name} {mode}", style="dim")
            results += time_scene(cast(SceneName, name), mode, settings)

    (folder / "results.json").write_text(report.as_json(results), encoding="utf-8")
    (folder / "results.md").write_text(report.as_markdown(results), encoding="utf-8")
    (folder / "chart.svg").write_text(chart.as_svg(results), encoding="utf-8")
    if json:
        print(report.as_json(results))
    else:
        report.show(results, Console(width=None if sys.stdout.isatty() else 110))
    progress.print(f"Pictures and results are in {folder}")
    if any(result.faults for result in results):
        sys.exit("error: A contender failed, or drew the wrong picture.")


if __name__ == "__main__":
    app()
