"""Effects that draw the scene again into textures of their own, and work on those."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import wgpu

from wgsl.compose.uniforms import pack
from wgsl.params.effects import Bloom, Lines
from wgsl.params.parameters import Parameters
from wgtoon.renderer.canvas import IMAGE_USAGE, Canvas
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.lens import Window
from wgtoon.renderer.screen import ScreenPass, bilinear
from wgtoon.renderer.target import LIGHT_FORMAT, Target

DrawScene: TypeAlias = Callable[[Canvas, Window], None]
"""Records the scene into a canvas, and leaves the frame uniform at that window."""

# Occlusion and glow reach across tiles, so they are worked out for the whole image at this size.
_LONGEST_OVERVIEW = 2048


class Enclosure:
    """Occlusion and thickness, for materials to read."""

    def __init__(self, gpu: Gpu, window: Window) -> None:
        self._window = window.overview(_LONGEST_OVERVIEW)
        size = self._window.size
        self._canvases = [Canvas(gpu, size, Target(layer)) for layer in ("fronts", "backs")]
        speckled, self.texture = (gpu.texture(size, LIGHT_FORMAT, IMAGE_USAGE) for _ in range(2))
        geometry = [("integers", canvas.image) for canvas in self._canvases]
        self._passes = [
            ScreenPass(gpu, "geometry enclosure", "measure", speckled, geometry),
            ScreenPass(
                gpu, "geometry enclosure", "blend", self.texture, [*geometry, ("texture", speckled)]
            ),
        ]

    def measure(self, recorder: Recorder, draw_scene: DrawScene) -> None:
        for canvas in self._canvases:
            draw_scene(canvas, self._window)
        for each in self._passes:
            each.encode(recorder.encoder)


class InteriorLines:
    def __init__(self, gpu: Gpu, window: Window, canvas: Canvas) -> None:
        self._factor = 2 if canvas.target.antialias else 1
        fine = window.magnified(self._factor).size
        self._canvas, self._uniform = (
            Canvas(gpu, fine, Target("borders")),
            _uniform_for(gpu, Lines()),
        )
        marks, rows = (
            gpu.texture(size, "rg8unorm", IMAGE_USAGE) for size in (fine, (window.size[0], fine[1]))
        )
        shared = [("uniform", self._uniform), ("integers", self._canvas.image)]
        switches = (("TEXELS_PER_PIXEL", self._factor), ("ANTIALIAS", canvas.target.antialias))
        self._passes = [
            ScreenPass(
                gpu,
                "geometry lines",
                entry_point,
                target,
                shared + inputs,
                parameters=Lines,
                switches=switches,
                blend=blend,
            )
            for entry_point, target, inputs, blend in (
                ("mark", marks, [], None),
                ("search_rows", rows, [("texture", marks)], None),
                ("ink", canvas.image, [("texture", rows)], "over"),
            )
        ]

    def draw(self, recorder: Recorder, draw_scene: DrawScene, window: Window, lines: Lines) -> None:
        draw_scene(self._canvas, window.magnified(self._factor))
        recorder.write(self._uniform, pack(lines))
        for each in self._passes:
            each.encode(recorder.encoder)


class Glow:
    def __init__(self, gpu: Gpu, window: Window, canvas: Canvas) -> None:
        self._window = window.overview(_LONGEST_OVERVIEW)
        width, height = self._window.size
        self._canvas, self._uniform = (
            Canvas(gpu, (width, height), Target("glow")),
            _uniform_for(gpu, Bloom()),
        )
        sizes = [
            (max(width >> at, 1), max(height >> at, 1))
            for at in range(1, max(height.bit_length(), 2))
        ]
        self._levels = levels = [gpu.texture(size, LIGHT_FORMAT, IMAGE_USAGE) for size in sizes]

        def step(
            entry_point: str,
            source: wgpu.GPUTexture,
            target: wgpu.GPUTexture,
            blend: str | None = None,
        ) -> ScreenPass:
            inputs = [
                ("uniform", self._uniform),
                ("texture", source),
                ("sampler", gpu.once(bilinear)),
            ]
            return ScreenPass(
                gpu, "bloom", entry_point, target, inputs, parameters=Bloom, blend=blend
            )

        self._down = [step("keep_bright", self._canvas.image, levels[0])]
        self._down += [step("shrink", fine, coarse) for fine, coarse in pairwise(levels)]
        self._up = [step("grow", coarse, fine, "over") for fine, coarse in pairwise(levels)]
        self._adding = step("add_glow", levels[0], canvas.image, "screen")

    def blur(self, recorder: Recorder, draw_scene: DrawScene, bloom: Bloom) -> None:
        draw_scene(self._canvas, self._window)
        recorder.write(self._uniform, pack(bloom))
        count = max(sum(bloom.radius * level.height > 1 for level in self._levels), 1)
        for each in self._down[:count] + self._up[: count - 1][::-1]:
            each.encode(recorder.encoder)

    def add(self, recorder: Recorder) -> None:
        self._adding.encode(recorder.encoder)


def _uniform_for(gpu: Gpu, values: Parameters) -> wgpu.GPUBuffer:
    return gpu.upload(pack(values), "UNIFORM|COPY_DST")
