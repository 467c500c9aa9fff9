"""Times each model and effect, Python's share, the viewer and the film formats.

python -m benchmarks.features [SECTION ...] [--character MODEL --clip NAME]
"""

import itertools
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

import cyclopts
import numpy as np
from rendercanvas.offscreen import RenderCanvas

import wgsl.models
import wgtoon as wt
from benchmarks.report import figure
from benchmarks.stages import CHARACTER, CLIP
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.viewer.state import ViewerState, load_model
from wgtoon.viewer.viewer import Viewer

Job = Callable[[], object]
Section = Literal["looks", "python", "viewer", "films"]
_SIZE = (1024, 1024)


def table(
    title: str,
    jobs: dict[str, Job],
    per: int = 1,
    clock: Callable[[], float] = time.perf_counter,
    repeats: int = 3,
) -> None:
    """Medians of interleaved repeats, after one untimed run."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats + 1):
        for name, job in jobs.items():
            start = clock()
            job()
            times[name].append(1000 * (clock() - start) / per)
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    print(f"| {title} | ms | Against the first |\n|---|--:|--:|")
    for name, median in medians.items():
        print(f"| {name} | {figure(median)} | {median / next(iter(medians.values())):.2f}x |")
    print(flush=True)


def film(
    scene: wt.Scene, look: wt.Look | str, count: int, size: tuple[int, int], clip: str | None = None
) -> Job:
    renderer = wt.Renderer(size)
    shots = [
        wt.Shot(wt.Camera.fit(scene, at - 30, clip=clip), clip, at / 30) for at in range(count)
    ]
    return lambda: deque(renderer.frames(scene, look, shots), maxlen=0)


def looks(character: Path, clip: str) -> None:
    anime, scene, shadowless = wt.Look.load("anime"), wt.load(character), wt.load(character)
    shadowless.lights = [wt.Sun(shadows=False)]
    count = 4 if shared_gpu(None).adapter.kind == "software" else 96
    frames = partial(film, count=count, size=_SIZE, clip=clip)
    effects = {
        "The default look": frames(scene, anime),
        "No outline": frames(scene, anime.replace(outline=None)),
        "No shadows": frames(shadowless, anime),
        "A ground": frames(scene, anime.replace(ground=wt.Ground())),
        "`lines`": frames(scene, anime.replace(lines=wt.Lines())),
        "Bloom": frames(scene, anime.replace(bloom=wt.Bloom())),
    }
    table("Effect, per frame", effects, per=count, repeats=5)
    names = sorted(wgsl.models.__all__, reverse=True)
    models = {name: frames(shadowless, wt.Look(getattr(wt, name)())) for name in names}
    table("Model alone, per frame", models, per=count, repeats=5)

    renderer, camera, steps = wt.Renderer(_SIZE), wt.Camera.fit(scene), itertools.count()

    def changed() -> wt.Look:
        return anime.replace(material=anime.material.replace(threshold=0.1 + next(steps) / 1000))

    renders: dict[str, Job] = {
        "An unchanged look": lambda: renderer.render(scene, anime, camera),
        "A changed value": lambda: renderer.render(scene, changed(), camera),
    }
    table("One `render`", renders, repeats=15)


def crowd(count: int) -> wt.Scene:
    scene, mesh = wt.Scene([wt.Sun(shadows=False)]), wt.Mesh(np.eye(3), [(0, 1, 2)])
    for index in range(count):
        place = np.eye(4)
        place[:2, 3] = divmod(index, 100)
        scene.add(mesh, place)
    return scene


def pythons_share() -> None:
    def run(scene: wt.Scene, moving: str = "") -> Job:
        renderer, nodes = wt.Renderer((256, 256), antialias=False), scene.nodes
        places, camera = np.array([node.transform for node in nodes]), wt.Camera.fit(scene)

        def shots() -> Iterator[wt.Camera]:
            for _ in range(96):
                if moving == "together":
                    scene.move(nodes, places)
                elif moving:
                    for node, place in zip(nodes, places, strict=True):
                        node.transform = place
                yield camera

        return lambda: deque(renderer.frames(scene, wt.TwoBand(), shots()), maxlen=0)

    jobs = {
        "1 node": run(crowd(1)),
        "1,000 nodes, still": run(crowd(1000)),
        "1,000 nodes, moved by `scene.move`": run(crowd(1000), "together"),
        "1,000 nodes, moved one by one": run(crowd(1000), "singly"),
    }
    table("The calling thread's time per 256x256 frame", jobs, per=96, clock=time.thread_time)


def viewer(character: Path, clip: str) -> None:
    state = ViewerState(load_model(character))
    canvas = RenderCanvas(size=(1280, 800))
    shown = Viewer(state, canvas)

    def frames(change: Callable[[int], None]) -> Job:
        def job() -> None:
            state.clip = None
            for step in range(10):
                change(step)
                shown.wake()
                canvas.draw()

        return job

    def orbit(_: int) -> None:
        state.orbit = state.orbit.turned(5, 0)

    def slide(_: int) -> None:
        material = state.look.material.replace(threshold=next(slides) / 100)
        state.look = state.look.replace(material=material)

    def play(step: int) -> None:
        state.clip, state.time = clip, step / 30

    slides = itertools.count()
    changes = {
        "the panel alone": lambda _: None,
        "orbiting": orbit,
        "a slider": slide,
        "playing": play,
    }
    jobs = {name: frames(change) for name, change in changes.items()}
    table("The viewer at 1280x800, read back in place of a window", jobs, per=10)


def films(character: Path, clip: str, folder: Path) -> None:
    scene, size, count = wt.load(character), (512, 512), 90
    paths = {name: folder / f"film.{name.lower()}" for name in ("MP4", "WebM", "GIF", "WebP")}
    paths["PNG frames"] = folder / "frames"
    camera = wt.Camera.fit(scene, clip=clip)
    shots = [wt.Shot(camera, clip, at / 30) for at in range(count)]
    frames = partial(wt.Renderer(size).frames, scene, "anime", shots)
    ready = list(frames())
    writers: dict[str, Job] = {
        name: partial(wt.save_film, ready, path) for name, path in paths.items()
    }
    table("Processor time per ready 512x512 frame", writers, count, time.process_time)
    jobs: dict[str, Job] = {"Drawing alone": lambda: deque(frames(), maxlen=0)}
    animate = partial(wt.animate, scene, clip=clip, seconds=count / 30, size=size)
    jobs |= {name: partial(animate, path) for name, path in paths.items()}
    table("Per frame of a three-second film", jobs, count, repeats=1)


def main(*sections: Section, character: Path = CHARACTER, clip: str = CLIP) -> None:
    print(f"On {shared_gpu(None).adapter.name}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        jobs: dict[Section, Job] = {
            "looks": partial(looks, character, clip),
            "python": pythons_share,
            "viewer": partial(viewer, character, clip),
            "films": partial(films, character, clip, Path(scratch)),
        }
        for section in sections or jobs:
            jobs[section]()


if __name__ == "__main__":
    cyclopts.run(main)
