"""The same job over many models, here or on a Dask cluster."""

import inspect
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from wgsl.support.errors import (
    ClusterError,
    InvalidArgumentError,
    InvalidValueError,
    MissingToolError,
    WgtoonError,
    WgtoonWarning,
)
from wgsl.support.files import PathLike, as_path
from wgtoon.loaders import load
from wgtoon.output.films.film import animate
from wgtoon.scene.scene import Scene

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    model: Path
    output: Path
    status: Literal["done", "skipped", "failed"]
    error: str = ""
    notes: tuple[str, ...] = ()


def batch(
    job: Callable[..., object],
    models: Iterable[PathLike],
    folder: PathLike,
    *,
    suffix: str | None = None,
    skip_existing: bool = False,
    scheduler: str | None = None,
    loader: Callable[[Path], Scene] = load,
    report: Callable[[Outcome], None] | None = None,
    **options: object,
) -> list[Outcome]:
    """Calls `job(scene, output, **options)` for each model. One that fails does not stop the rest.

    Args:
        job: `wt.still`, `wt.animate`, `wt.sheet`, or a function like them.
        suffix: Of each output, which is named after its model. By default ".png", or ".gif" for
            `wt.animate`, for which "" gives folders of frames.
        skip_existing: Leaves finished outputs alone. An output exists only once it is whole.
        scheduler: A Dask scheduler's address. Its workers need wgtoon, and the same paths.
        report: Called with each outcome as it happens.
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
    outcomes: dict[Path, Outcome] = {}

    def record(outcome: Outcome) -> None:
        outcomes[outcome.model] = outcome
        if report:
            report(outcome)

    pending = []
    for path, output in zip(paths, outputs, strict=True):
        if skip_existing and is_finished(output):
            record(Outcome(path, output, "skipped"))
        else:
            pending.append((path, output))
    work = partial(_attempt, partial(job, **options), loader)
    for outcome in _on_cluster(work, pending, scheduler) if scheduler else map(work, pending):
        record(outcome)
    return [outcomes[path] for path in paths]


def is_finished(output: Path) -> bool:
    return output.is_file() or any(output.glob("frame_*.png"))


def _names(paths: Sequence[Path], may_hold_dots: bool) -> list[str]:
    """Stems; where two are alike, as `a/scene.gltf` and `b/scene.gltf` are, enough to tell them."""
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
    job: Callable[[Scene, Path], object], loader: Callable[[Path], Scene], task: tuple[Path, Path]
) -> Outcome:
    model, output = task
    try:
        with warnings.catch_warnings(record=True, action="always", category=WgtoonWarning) as notes:
            scene = loader(model)
        job(scene, output)
    except (WgtoonError, MemoryError) as error:
        message = str(error) or "There is not enough memory."
        return Outcome(
            model, output, "failed", message if str(model) in message else f"{model}: {message}"
        )
    return Outcome(model, output, "done", notes=tuple(str(each.message) for each in notes))


def _on_cluster(
    work: Callable[[tuple[Path, Path]], Outcome], tasks: list[tuple[Path, Path]], address: str
) -> Iterator[Outcome]:
    """Dask gives a lost worker's tasks to another; each worker keeps its device between tasks."""
    try:
        import distributed
    except ImportError:
        raise MissingToolError("A scheduler needs Dask: pip install distributed.") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        futures = dict(zip(client.map(work, tasks, key="wgtoon", pure=False), tasks, strict=True))
        for future in dask.as_completed(futures, loop=client.loop):
            model, output = futures[future]
            try:
                yield future.result()
            except Exception as error:  # Whatever went wrong on a worker is this model's failure.
                yield Outcome(model, output, "failed", f"{model}: {type(error).__name__}: {error}")
