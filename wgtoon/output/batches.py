"""The same job over many models, here or on a Dask cluster."""

import inspect
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wgsl.support.errors import (
    InvalidArgumentError,
    InvalidValueError,
    WgtoonError,
    WgtoonWarning,
    printable,
)
from wgsl.support.files import PathLike, as_path
from wgsl.support.notices import NoticeFilters, collecting_notices, notice_filters
from wgsl.support.outputs import Inputs, check_output_paths, protecting, roles_of
from wgtoon.core.backdrops import as_background, background_inputs
from wgtoon.core.references import as_root
from wgtoon.loaders import load
from wgtoon.loaders.named_files import named_files
from wgtoon.looks.look import as_look
from wgtoon.output.cluster import map_on_cluster
from wgtoon.output.films.film import animate
from wgtoon.output.films.sequence import frame_files
from wgtoon.output.inputs import inputs_of
from wgtoon.output.sheets.palette_files import palette_inputs
from wgtoon.output.sheets.sharing import shared_palette
from wgtoon.scene.scene import Scene


@dataclass(frozen=True)
class Outcome:
    model: Path
    output: Path
    status: Literal["done", "skipped", "failed"]
    error: str = ""
    notes: tuple[str, ...] = ()


class _Task(NamedTuple):
    model: Path
    output: Path
    at_risk: Inputs
    """The batch's files that this job's output or side files could replace."""


def batch(
    job: Callable[..., object],
    models: Iterable[PathLike],
    folder: PathLike,
    *,
    suffix: str | None = None,
    skip_existing: bool = False,
    scheduler: str | None = None,
    root: PathLike | None = None,
    loader: Callable[..., Scene] = load,
    report: Callable[[Outcome], None] | None = None,
    **options: object,
) -> list[Outcome]:
    """Calls `job(scene, output, **options)` for each model. One that fails does not stop the rest.

    Args:
        job: `wt.still`, `wt.animate`, `wt.sheet`, or a function like them.
        suffix: Of each output, which is named after its model. By default ".png", or ".gif" for
            `wt.animate`, for which "" gives folders of frames.
        skip_existing: Leaves finished outputs alone. An output exists only once it is whole.
            A file that a model or the look names does not count as one.
        scheduler: A Dask scheduler's address. Its workers need wgtoon, and the same paths.
        root: As for `load`. If it is given, it is passed on to `loader`.
        report: Called with each outcome as it happens.
        options: A `palette` that is a count is chosen once, for all the models' sheets.
    """
    if isinstance(models, (str, os.PathLike)):
        raise InvalidArgumentError("models must be a list of paths.")
    paths = list(dict.fromkeys(Path(os.path.abspath(as_path(each))) for each in models))  # noqa: PTH100
    if suffix is None:
        suffix = ".gif" if job is animate else ".png"
    try:
        inspect.signature(job).bind(None, None, **options)
    except TypeError as error:
        raise InvalidArgumentError(f"The job cannot take these options: {error}.") from None
    ending = f".{suffix.lstrip('.')}" if suffix else ""
    outputs = [
        as_path(folder).absolute() / f"{name}{ending}" for name in _names(paths, bool(ending))
    ]
    root = as_root(root)
    tasks = _tasks(paths, outputs, root, _shared_inputs(options))
    outcomes: dict[Path, Outcome] = {}

    def record(outcome: Outcome) -> None:
        outcomes[outcome.model] = outcome
        if report:
            report(outcome)

    pending = []
    for task in tasks:
        if skip_existing and is_finished(task.output, task.at_risk):
            record(Outcome(task.model, task.output, "skipped"))
        else:
            pending.append(task)
    read = partial(loader, root=root) if root else loader
    if isinstance(count := options.get("palette"), Integral) and pending and len(tasks) > 1:
        finished = [each.output for each in outcomes.values()]
        sketch = partial(job, **options)
        options["palette"] = shared_palette(count, sketch, read, paths, finished, scheduler)
    work = partial(_attempt, partial(job, **options), read, notice_filters())
    for outcome in _on_cluster(work, pending, scheduler) if scheduler else map(work, pending):
        record(outcome)
    return [outcomes[path] for path in paths]


def is_finished(output: Path, inputs: Inputs) -> bool:
    files = [output] if output.is_file() else frame_files(output)
    return bool(files) and not roles_of(files, inputs)


def _shared_inputs(options: dict[str, Any]) -> Inputs:
    """A file that cannot be read is reported by each job, as are its notices."""
    inputs = palette_inputs(options.get("palette"))
    with suppress(WgtoonError), collecting_notices():
        inputs |= as_look(options.get("look")).inputs
        inputs |= background_inputs(as_background(options.get("background")))
    return inputs


def _tasks(
    models: Sequence[Path], outputs: Sequence[Path], root: Path | None, shared: Inputs
) -> list[_Task]:
    """One model's output may be another's texture, so all are looked at before any job runs."""
    stems = {output.stem.casefold() for output in outputs}
    entries = (each for folder in {each.parent for each in outputs} for each in folder.glob("*"))
    existing = [each for each in entries if not stems.isdisjoint(_possible_stems(each))]
    frames = {output: frame_files(output) for output in outputs}
    inputs = {**shared, **named_files(models if existing else (), root)}
    roles = roles_of([*existing, *(each for found in frames.values() for each in found)], inputs)

    # Two jobs may also clash, as hero.glb's normals do with the picture of hero.normals.glb.
    planned = {
        out: f"the output for {each.name}" for each, out in zip(models, outputs, strict=True)
    }
    by_stem: dict[str, dict[Path, str]] = defaultdict(dict)
    for path, role in (planned | {each: roles[each] for each in existing if each in roles}).items():
        for stem in _possible_stems(path):
            by_stem[stem][path] = role
    tasks = []
    for model, output in zip(models, outputs, strict=True):
        at_risk = by_stem[output.stem.casefold()].copy()
        at_risk.pop(output, None)
        at_risk |= {each: roles[each] for each in (output, *frames[output]) if each in roles}
        tasks.append(_Task(model, output, at_risk))
    return tasks


def _possible_stems(path: Path) -> Iterator[str]:
    """The stems of the outputs that a file could be, or be a side file of."""
    return accumulate(path.name.casefold().split("."), "{}.{}".format)


def _names(paths: Sequence[Path], may_hold_dots: bool) -> list[str]:
    """Each model's stem. Where two are alike, folder names are added until they differ."""
    names = [path.stem for path in paths]
    depth = 0
    while True:
        names = names if may_hold_dots else [name.replace(".", "_") for name in names]
        uses = Counter(name.casefold() for name in names)
        alike = [at for at, name in enumerate(names) if uses[name.casefold()] > 1]
        if not alike:
            return names
        depth += 1
        if all(depth >= len(paths[at].parts) for at in alike):
            raise InvalidValueError(
                f"Two models would both be written as {names[alike[0]]}. Rename one."
            )
        for at in alike:
            names[at] = "_".join(
                [*paths[at].parts[1:-1][-depth:], paths[at].stem, paths[at].suffix[1:]]
            )


def _attempt(
    job: Callable[[Scene, Path], object],
    loader: Callable[[Path], Scene],
    filters: NoticeFilters,
    task: _Task,
) -> Outcome:
    try:
        with collecting_notices(filters) as notes, protecting(task.at_risk):
            if task.output.is_file():
                check_output_paths([task.output])
            scene = loader(task.model)
            with protecting(inputs_of(scene)):
                job(scene, task.output)
    except (WgtoonError, WgtoonWarning, MemoryError) as error:
        return _failed(task, str(error) or "There is not enough memory.")
    return Outcome(task.model, task.output, "done", notes=tuple(dict.fromkeys(notes)))


def _on_cluster(
    work: Callable[[_Task], Outcome], tasks: list[_Task], address: str
) -> Iterator[Outcome]:
    for task, result in map_on_cluster(work, tasks, address):
        if isinstance(result, Exception):
            result = _failed(task, f"{type(result).__name__}: {result}")
        yield result


def _failed(task: _Task, reason: str) -> Outcome:
    model, reason = printable(task.model), printable(reason, keep="\n\t")
    return Outcome(
        task.model, task.output, "failed", reason if model in reason else f"{model}: {reason}"
    )
