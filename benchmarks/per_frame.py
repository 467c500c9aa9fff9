"""Times one scene. Each contender keeps a process of its own, and they take turns."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np
from PIL import Image

from benchmarks import worker
from benchmarks.pictures import faults_together
from benchmarks.results import Result, Settings
from benchmarks.scenes import Mode, NotRunError, SceneName, build_stage

# A pipeline needs a few frames to overlap; the others finish each before starting the next.
_LEAST_FRAMES = {"wgtoon": 4, "limit": 4}
_TRIAL_FRAMES, _TRIAL_MILLISECONDS = (1, 8, 64), 150


def time_scene(scene: SceneName, mode: Mode, settings: Settings) -> list[Result]:
    case, full = f"{scene} {mode}", mode == "full"
    try:
        stage = build_stage(scene, settings.character, settings.clip)
    except NotRunError as reason:
        return [Result(case, name, not_run=str(reason)) for name in settings.contenders]

    results = {name: Result(case, name) for name in settings.contenders}
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in results}
        preparing = {
            name: pool.submit(
                worker.prepare, name, stage, full, settings.backend, settings.picture(case, name)
            )
            for name, pool in pools.items()
        }
        for name, future in preparing.items():
            with _recording_failure(results[name]):
                results[name].adapter = future.result()

        ready = [name for name, result in results.items() if result.adapter]
        for name in settings.turns(ready):
            result, pool = results[name], pools[name]
            if not result.faults:
                with _recording_failure(result):
                    result.frames = result.frames or _count(name, pool, settings)
                    result.milliseconds.append(_time(pool, result.frames))

    drawn: list[str] = [name for name in ready if name != "limit"]
    images = {name: np.asarray(Image.open(settings.picture(case, name))) for name in drawn}
    faults = faults_together(images, inked=full)
    for result in results.values():
        result.faults += faults.get(result.contender, [])
    return list(results.values())


def _time(pool: ProcessPoolExecutor, frames: int) -> float:
    return pool.submit(worker.milliseconds_per_frame, frames).result()


def _count(name: str, pool: ProcessPoolExecutor, settings: Settings) -> int:
    """How many frames fill one repeat. Finding out completes the warm-up."""
    for frames in _TRIAL_FRAMES:
        if (each := _time(pool, frames)) * frames > _TRIAL_MILLISECONDS:
            break
    enough = max(round(1000 * settings.seconds / each), _LEAST_FRAMES.get(name, 1))
    return settings.frames or enough


@contextmanager
def _recording_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except NotRunError as reason:
        result.not_run = str(reason)
    except Exception as error:  # Whatever one contender does, the others still run.
        result.faults.append(" ".join(f"{type(error).__name__}: {error}".split()))
