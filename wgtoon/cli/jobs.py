"""Runs a command's job on one model or on many, with progress and reports."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.errors import InvalidValueError, MissingFileError, WgtoonError
from wgtoon.cli.options import SceneOptions

if TYPE_CHECKING:
    from wgtoon.core.progress import Progress
    from wgtoon.output.batches import Outcome

Output: TypeAlias = Annotated[str, Parameter(name=["--output", "-o"])]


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
    scene, batch, path = scene or SceneOptions(), batch or BatchOptions(), Path(output)
    names_a_folder = (path.is_dir() or output.endswith(("/", "\\"))) and not writes_folders
    if len(models) < 2 and not (batch.format or batch.scheduler or (models and names_a_folder)):
        from wgtoon.output.batches import is_finished

        if batch.skip_existing and is_finished(path):
            print(f"Skipped {path}, which is already there.")
            return
        with _progress_bar("Frames") as progress:
            reports = {"progress": progress} if shows_frames else {}
            job(scene.build(models[0] if models else None), output, **options, **reports)
        return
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

    ending = (batch.format or default_format).lower().lstrip(".")
    finished: list[Outcome] = []
    with _progress_bar("Models") as progress:

        def report(outcome: "Outcome") -> None:
            finished.append(outcome)
            progress(len(finished), len(models))
            for line in [f"note: {note}" for note in outcome.notes] + [
                f"error: {outcome.error}"
            ] * bool(outcome.error):
                print(line, file=sys.stderr)

        wt.batch(
            job,
            models,
            path,
            suffix="" if writes_folders and ending == "png" else ending,
            skip_existing=batch.skip_existing,
            scheduler=batch.scheduler,
            loader=partial(scene.build, in_batch=True),
            report=report,
            **options,
        )
    statuses = [outcome.status for outcome in finished]
    summary = ", ".join(f"{statuses.count(each)} {each}" for each in ("done", "skipped", "failed"))
    if "failed" in statuses:
        raise WgtoonError(f"{summary}.")
    print(f"{summary}.")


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
