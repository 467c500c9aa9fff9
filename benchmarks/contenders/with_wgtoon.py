"""wgtoon, through its public interface alone."""

from collections.abc import Iterable, Iterator

import wgtoon as wt
from benchmarks.contenders import Prepared
from benchmarks.scenes import OUTLINE_PIXELS, SHADOW, SUN, THRESHOLD, Character, Spheres, Stage
from wgtoon.renderer.gpu.device import Gpu


def prepare(stage: Stage, full: bool, backend: str | Gpu | None) -> Prepared:
    content = stage.content
    bands = wt.TwoBand(
        shadow_tint=wt.Color.linear(SHADOW, SHADOW, SHADOW), threshold=THRESHOLD, softness=0
    )
    look = wt.Look(bands, outline=wt.Outline(width=OUTLINE_PIXELS) if full else None)
    scene = wt.load(content.path) if isinstance(content, Character) else _scene_of(content, look)
    scene.lights = [wt.Sun(SUN, shadows=False)]
    nodes = scene.nodes
    renderer = wt.Renderer(stage.size, antialias=full, backend=backend)

    def shots(numbers: Iterable[int]) -> Iterator[wt.Shot]:
        for number in numbers:
            camera = wt.Camera.perspective(stage.eye(number), stage.target, stage.fov)
            if isinstance(content, Character):
                yield wt.Shot(camera, content.clip, content.time(number))
                continue
            if content.moving:
                pose = content.transforms[number % len(content.transforms)]
                for node, matrix in zip(nodes, pose, strict=True):
                    node.transform = matrix
            yield wt.Shot(camera)

    adapter = f"{renderer.adapter.name}, {renderer.adapter.backend}"
    return Prepared(adapter, lambda numbers: renderer.frames(scene, look, shots(numbers)))


def _scene_of(spheres: Spheres, look: wt.Look) -> wt.Scene:
    positions, normals, faces = spheres.shape
    scene, mesh = wt.Scene(), wt.Mesh(positions, faces, normals)
    for color, matrix in zip(spheres.colors, spheres.transforms[0], strict=True):
        material = look.material.replace(base_color=wt.Color.linear(*color))
        scene.add(mesh, matrix, look.replace(material=material))
    return scene
