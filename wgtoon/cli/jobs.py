"""Runs a command's job on one model or on many, with progress and reports."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.errors import InvalidValueError, MissingFileError, WgtoonError, printable
from wgsl.support.files import PathLike, as_path
from wgsl.support.outputs import protecting
from wgtoon.cli.options import LookChoice, SceneOptions

if TYPE_CHECKING:
    from wgtoon import Scene
    from wgtoon.core.progress import Progress
    from wgtoon.output.batches import Outcome

Output: TypeAlias = Annotated[str, Parameter(name=["--output", "-o"])]

# A batch looks at these itself: it protects their files, and chooses one palette for all.
_SHARED_OPTIONS = ("palette", "background")


@Parameter(name="*", group="Many models")
@dataclass(kw_only=True)
class BatchOptions:
    format: str | None = None
    """The ending of each file written into the output folder."""
    skip_existing: bool = False
    """Leaves outputs that are already there alone."""
    scheduler: str | None = None
    """The address of a Dask scheduler to run on."""


def run_job(
    job: Callable[..., object],
    models: Sequence[Path],
    output: str,
    look: LookChoice,
    scene: SceneOptions | None,
    batch: BatchOptions | None,
    *,
    default_format: str,
    writes_folders: bool = False,
    shows_frames: bool = True,
    **options: object,
) -> None:
    if not output:
        raise InvalidValueError("-o is empty. Name the output.")
    scene, batch, path = scene or SceneOptions(), batch or BatchOptions(), as_path(output)
    names_a_folder = (path.is_dir() or output.endswith(("/", "\\"))) and not writes_folders
    work = partial(_for_scene, job, look, scene, **options)
    with protecting(look.inputs):
        if len(models) > 1 or batch.format or batch.scheduler or (models and names_a_folder):
            ending = (batch.format or default_format).lower().lstrip(".")
            suffix = "" if writes_folders and ending == "png" else ending
            shared = {name: each for name, each in options.items() if name in _SHARED_OPTIONS}
            _run_batch(work, models, output, suffix, scene, batch, shared)
        elif batch.skip_existing and _is_finished(path, models, scene):
            print(f"Skipped {printable(path)}, which is already there.")
        else:
            with _progress_bar("Frames") as progress:
                reports = {"progress": progress} if shows_frames else {}
                with _opening_device(options.get("backend")):
                    loaded = scene.build(models[0] if models else None)
                work(loaded, output, **reports)


@contextmanager
def _opening_device(backend: Any) -> Iterator[None]:
    """The driver starts while the model loads. If it fails, the job tries again and says why."""
    from concurrent.futures import ThreadPoolExecutor

    import wgtoon.loaders  # noqa: F401  Its libraries would wait while the driver's are loaded.
    from wgtoon.renderer.gpu.device import shared_gpu

    with ThreadPoolExecutor(1) as pool:
        pool.submit(shared_gpu, backend)
        yield


def _for_scene(
    job: Callable[..., object],
    look: LookChoice,
    options: SceneOptions,
    scene: "Scene",
    output: PathLike | None,
    /,
    **keywords: Any,
) -> object:
    """Runs the job with the look and the clips that depend on its model."""
    clip, frames, once = map(keywords.get, ("clip", "frames", "once"))
    if isinstance(clip, str):
        keywords["clip"] = options.clip_in(scene, clip)
    elif isinstance(clip, list):
        names = {each: options.clip_in(scene, each) for each in dict.fromkeys(clip)}
        keywords["clip"] = list(names.values())
        # These may name a clip by its file, as --clip did.
        if isinstance(frames, dict):
            keywords["frames"] = {names.get(each, each): count for each, count in frames.items()}
        if isinstance(once, list):
            keywords["once"] = [names.get(each, each) for each in once]
    return job(scene, output, look.for_scene(scene), **keywords)


def _is_finished(output: Path, models: Sequence[Path], scene: SceneOptions) -> bool:
    from wgtoon.core.references import as_root
    from wgtoon.loaders.named_files import named_files
    from wgtoon.output.batches import is_finished

    return is_finished(output, named_files(map(as_path, models), as_root(scene.root)))


def _run_batch(
    job: Callable[..., object],
    models: Sequence[Path],
    output: str,
    suffix: str,
    scene: SceneOptions,
    batch: BatchOptions,
    shared: dict[str, Any],
) -> None:
    path = as_path(output)
    if not models:
        raise InvalidValueError("--format and --scheduler need at least one model.")
    if path.suffix and not path.is_dir() and not output.endswith(("/", "\\")):
        for model in models:
            if not model.exists():
                raise MissingFileError(
                    f"{model} does not exist. An option takes one value: repeat it for more."
                )
        raise InvalidValueError(
            f"For a batch, -o is a folder, not {path}. Set the type with --format."
        )

    finished: list[Outcome] = []
    with _progress_bar("Models") as progress:

        def report(outcome: "Outcome") -> None:
            finished.append(outcome)
            progress(len(finished), len(models))
            for note in outcome.notes:
                print(f"note: {note}", file=sys.stderr)
            if outcome.error:
                print(f"error: {outcome.error}", file=sys.stderr)

        wt.batch(
            job,
            models,
            path,
            suffix=suffix,
            skip_existing=batch.skip_existing,
            scheduler=batch.scheduler,
            root=scene.root,
            loader=partial(_load_in_batch, scene),
            report=report,
            **shared,
        )
    statuses = [outcome.status for outcome in finished]
    summary = ", ".join(f"{statuses.count(each)} {each}" for each in ("done", "skipped", "failed"))
    if "failed" in statuses:
        raise WgtoonError(f"{summary}.")
    print(f"{summary}.")


def _load_in_batch(options: SceneOptions, model: Path, root: Path | None = None) -> "Scene":
    """`root` arrives as an absolute path, which a worker in another folder needs."""
    return replace(options, root=root).build(model, in_batch=True)


@contextmanager
def _progress_bar(title: str) -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
