"""wgtoon, through its public interface alone, so that an older checkout can run this too."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import wgtoon as wt
from benchmarks.contenders import Image, Prepared
from benchmarks.scenes import SHADE, SUN, THRESHOLD, Character, Mode, Rigid, Stage

if TYPE_CHECKING:
    from wgtoon.renderer.gpu.device import Gpu


def prepare(
    stage: Stage, mode: Mode, backend: "str | Gpu | None", pipelined: bool = True
) -> Prepared:
    content, is_default = stage.content, mode == "default"
    tint = wt.Color.linear(SHADE, SHADE, SHADE)
    plain = wt.Look(wt.TwoBand(shadow_tint=tint, threshold=THRESHOLD, softness=0))
    look = wt.Look.load("anime") if is_default else plain
    if isinstance(content, Rigid) and not content.path:
        scene = _scene_of(content, look)
    else:
        scene = wt.load(str(content.path))
    scene.lights = [wt.Sun(SUN, shadows=is_default)]
    nodes = scene.nodes
    renderer = wt.Renderer(stage.size, antialias=is_default, backend=backend)

    def shots(numbers: Iterable[int]) -> Iterator[wt.Shot]:
        for number in numbers:
            camera = wt.Camera.perspective(stage.eye(number), stage.target, stage.fov)
            if isinstance(content, Character):
                yield wt.Shot(camera, content.clip, content.time(number))
                continue
            if content.moving:
                scene.move(nodes, content.pose(number))
            yield wt.Shot(camera)

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        if pipelined:
            return renderer.frames(scene, look, shots(numbers))
        return (
            renderer.render(scene, look, shot.camera, shot.clip, shot.time)
            for shot in shots(numbers)
        )

    return Prepared(f"{renderer.adapter.name}, {renderer.adapter.backend}", frames)


def _scene_of(content: Rigid, look: wt.Look) -> wt.Scene:
    positions, normals, faces = content.parts[0].shape
    scene, mesh = wt.Scene(), wt.Mesh(positions, faces, normals)
    for color, matrix in zip(content.colors, content.pose(0), strict=True):
        material = look.material.replace(base_color=wt.Color.linear(*color))
        scene.add(mesh, matrix, look.replace(material=material))
    return scene
