"""Times one scene. Each contender keeps a process of its own, and they take turns."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np
from PIL import Image

from benchmarks import worker
from benchmarks.pictures import faults_alone, faults_beside
from benchmarks.results import Result, Settings
from benchmarks.scenes import Mode, NotRunError, SceneName
from benchmarks.stages import build_stage

_CONTENDERS = ("wgtoon", "single", "baseline", "panda3d", "pygfx")
_LEAST_FRAMES = 2
_TRIAL_FRAMES, _TRIAL_MILLISECONDS = (1, 8, 64), 150


def time_scene(scene: SceneName, mode: Mode, settings: Settings) -> list[Result]:
    case, names = f"{scene} {mode}", [name for name in _CONTENDERS if name in settings.contenders]
    try:
        stage = build_stage(
            scene, settings.character, settings.clip, settings.avatar, settings.town
        )
    except NotRunError as reason:
        return [Result(case, name, not_run=str(reason)) for name in names]

    results = {name: Result(case, name) for name in names}
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in results}
        preparing = {
            name: pool.submit(worker.prepare, name, case, stage, mode, settings)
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
                    result.frames = result.frames or _count(pool, settings)
                    result.milliseconds.append(_time(pool, result.frames))

    images = {name: np.asarray(Image.open(settings.picture(case, name))) for name in ready}
    for name, image in images.items():
        # A model's own colours may be as dark as ink. Each default look has its own tones.
        inked = None if stage.content.path else mode == "default"
        results[name].faults += faults_alone(image, inked=inked)
        results[name].faults += faults_beside(image, images[ready[0]], same_tones=mode == "plain")
    return list(results.values())


def _time(pool: ProcessPoolExecutor, frames: int) -> float:
    return pool.submit(worker.milliseconds_per_frame, frames).result()


def _count(pool: ProcessPoolExecutor, settings: Settings) -> int:
    """How many frames fill one repeat. Finding out completes the warm-up."""
    for frames in _TRIAL_FRAMES:
        if (each := _time(pool, frames)) * frames > _TRIAL_MILLISECONDS:
            break
    return settings.frames or max(round(1000 * settings.seconds / each), _LEAST_FRAMES)


@contextmanager
def _recording_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except NotRunError as reason:
        result.not_run = str(reason)
    except Exception as error:  # Whatever one contender does, the others still run.
        result.faults.append(" ".join(f"{type(error).__name__}: {error}".split()))
