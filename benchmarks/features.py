"""Times each model and effect, Python's share, the file formats, and growth with size.

python -m benchmarks.features [CHARACTER.glb [CLIP]]
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from rendercanvas.offscreen import RenderCanvas

import wgsl.models
import wgtoon as wt
from benchmarks.report import figure
from benchmarks.shapes import bumpy_icosphere
from benchmarks.stages import CHARACTER, CLIP
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.viewer.state import ViewerState, load_model
from wgtoon.viewer.viewer import Viewer

Job = Callable[[], object]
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
    anime, shadowless, shadowed = wt.Look.load("anime"), wt.load(character), wt.load(character)
    shadowless.lights = [wt.Sun(shadows=False)]
    count = 6 if shared_gpu(None).adapter.kind == "software" else 96
    frames = partial(film, count=count, size=_SIZE, clip=clip)
    table(
        "Effect, per frame",
        {
            "`anime` without shadows": frames(shadowless, anime),
            "without its outline": frames(shadowless, anime.replace(outline=None)),
            "with shadows, redrawn each frame": frames(shadowed, anime),
            "with shadows and a ground": frames(shadowed, anime.replace(ground=wt.Ground())),
            "with lines": frames(shadowless, anime.replace(lines=wt.Lines())),
            "with bloom": frames(shadowless, anime.replace(bloom=wt.Bloom())),
        },
        per=count,
        repeats=9,
    )
    names = sorted(wgsl.models.__all__, reverse=True)
    table(
        "Model, per frame",
        {name: frames(shadowless, wt.Look(getattr(wt, name)())) for name in names},
        per=count,
    )


def crowd(count: int, own_materials: bool = False) -> wt.Scene:
    scene, mesh = wt.Scene([wt.Sun(shadows=False)]), wt.Mesh(np.eye(3), [(0, 1, 2)])
    for index in range(count):
        place = np.eye(4)
        place[:2, 3] = divmod(index, 100)
        scene.add(mesh, place, wt.TwoBand(threshold=index / count) if own_materials else None)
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
        state.look = state.look.replace(material=wt.TwoBand(threshold=next(slides) / 100))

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


def outputs(character: Path, clip: str, folder: Path) -> None:
    scene = wt.load(character)
    animate = partial(wt.animate, scene, clip=clip, seconds=1, size=(512, 512))
    jobs = {"drawing alone": film(scene, "anime", 30, (512, 512), clip)}
    jobs |= {
        name: partial(animate, folder / f"film{name}")
        for name in (".mp4", ".webm", ".gif", ".webp")
    }
    table("30 frames of 512x512", jobs | {"PNG frames": partial(animate, folder / "frames")})
    image = wt.render(scene)
    table(
        "One call",
        {
            "`load` the character": partial(wt.load, character),
            "`render` again, 64x64": partial(wt.render, scene, size=(64, 64)),
            "`save` a 1024x1024 PNG": partial(wt.save, image, folder / "still.png"),
            "`sheet` of 64 cells": partial(wt.sheet, scene, clip=clip),
            "`export_bevy`": partial(wt.export_bevy, "anime", folder / "crate"),
        },
    )


def growth(folder: Path) -> None:
    def first_picture(make: Callable[[], wt.Scene], size: tuple[int, int] = (256, 256)) -> Job:
        return lambda: wt.render(make(), size=size)

    shapes = {f"{20 * 4**level:,}": bumpy_icosphere(level) for level in (6, 8)}
    for kind in ("glb", "stl", "ply", "obj"):
        jobs = {}
        for count, (positions, _, faces) in shapes.items():
            trimesh.Trimesh(positions, faces, process=False).export(
                path := folder / f"{count}.{kind}"
            )
            jobs[f"{count} triangles"] = first_picture(partial(wt.load, path))
        table(f"Load {kind.upper()} without normals, and draw it", jobs)
    table(
        "Build and draw",
        {f"{count:,} nodes": first_picture(partial(crowd, count)) for count in (1000, 10_000)},
    )
    table(
        "Build and draw",
        {
            f"{count:,} materials": first_picture(partial(crowd, count, True))
            for count in (300, 3000)
        },
    )
    table(
        "Draw the demo",
        {f"{side}x{side}": first_picture(wt.demo_scene, (side, side)) for side in (1024, 3238)},
    )


if __name__ == "__main__":
    model = Path(sys.argv[1]) if sys.argv[1:] else CHARACTER
    animation = sys.argv[2] if sys.argv[2:] else CLIP
    print(f"On {shared_gpu(None).adapter.name}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        looks(model, animation)
        pythons_share()
        viewer(model, animation)
        outputs(model, animation, Path(scratch))
        growth(Path(scratch))
