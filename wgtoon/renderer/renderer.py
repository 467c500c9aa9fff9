"""The public renderer."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import wgpu

from wgsl.color import Color, ColorLike, as_color
from wgsl.errors import InvalidArgumentError, InvalidValueError, list_choices
from wgtoon.arrays import Image
from wgtoon.camera import Camera
from wgtoon.images import DEFAULT_SIZE, as_size
from wgtoon.looks.look import Look, LookLike, as_look
from wgtoon.renderer.adapters import Adapter
from wgtoon.renderer.canvas import Canvas
from wgtoon.renderer.drawing import drawing_for
from wgtoon.renderer.gpu import Gpu, shared_gpu
from wgtoon.renderer.lens import FRAME_BYTES, frame_uniform, pack_frame
from wgtoon.renderer.readback import Readback
from wgtoon.renderer.target import LAYERS, Target
from wgtoon.scene.lights import key_light_first
from wgtoon.scene.pose import Pose
from wgtoon.scene.scene import Scene, as_scene

# Submitting and mapping cost the same for one small frame as for many.
_BATCH_PIXELS = 1024**2
_MOST_FRAMES_PER_BATCH = 16
_BATCHES_IN_FLIGHT = 3


@dataclass(frozen=True)
class Shot:
    """One frame's camera and moment. With no camera, the scene is framed by `Camera.fit`."""

    camera: Camera | None = None
    clip: str | None = None
    time: float = 0.0


class _Snapshot(NamedTuple):
    """A frame as the scene stood when its shot was given."""

    pose: Pose
    camera: Camera
    light_count: int
    uniform: bytes


class Renderer:
    """Draws images of one size. All renderers share a device, its uploads and its pipelines."""

    def __init__(
        self,
        size: tuple[int, int] = DEFAULT_SIZE,
        *,
        antialias: bool = True,
        background: ColorLike | None = None,
        backend: str | Gpu | None = None,
        layer: str = "color",
    ) -> None:
        """`layer` may also be "lines", for the ink alone, or "normals", for a normal map."""
        if layer not in LAYERS:
            raise InvalidValueError(
                f"There is no layer called {layer!r}. {list_choices(LAYERS[:3])}"
            )
        self._size, self._target = as_size(size), Target(layer, bool(antialias))
        color = _as_background(background)
        self._gpu = shared_gpu(backend)
        pixels = self._size[0] * self._size[1]
        self._batch_size = min(max(_BATCH_PIXELS // pixels, 1), _MOST_FRAMES_PER_BATCH)
        self._idle: list[Readback] = []
        with self._gpu.exclusive():
            self._canvas: Canvas | None = Canvas(self._gpu, self._size, self._target, color)
            self._uniforms = self._gpu.device.create_buffer(
                size=self._batch_size * FRAME_BYTES, usage="COPY_SRC|COPY_DST"
            )

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    @property
    def adapter(self) -> Adapter:
        return self._gpu.adapter

    def render(
        self,
        scene: Scene,
        look: LookLike = None,
        camera: Camera | None = None,
        clip: str | None = None,
        time: float = 0.0,
    ) -> Image:
        """One image: `(height, width, 4)` bytes, sRGB with straight alpha."""
        snapshot = self._snapshot(as_scene(scene), Shot(camera, clip, time))
        return self._collect(self._submit(scene, as_look(look), [snapshot]))[0]

    def frames(
        self, scene: Scene, look: LookLike, shots: Iterable[Shot | Camera]
    ) -> Iterator[Image]:
        """One image per shot, in order. Shots are read ahead, so that the GPU never waits.

        Each frame shows the scene as it was when its shot was yielded.
        """
        if not isinstance(shots, Iterable):
            raise InvalidArgumentError("shots must be an iterable of wt.Shot or wt.Camera.")
        self._open_canvas()
        return self._frames(as_scene(scene), as_look(look), iter(shots))

    def draw(self, scene: Scene, look: LookLike, shot: Shot) -> wgpu.GPUTexture:
        """A frame left on the GPU, for showing in a window. It holds until the next frame."""
        snapshot = self._snapshot(as_scene(scene), shot)
        with self._gpu.exclusive():
            return self._draw(scene, as_look(look), [snapshot], None)

    def close(self) -> None:
        """Lets go of its textures. Images that it returned stay valid."""
        self._canvas = None
        self._idle.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _frames(self, scene: Scene, look: Look, shots: Iterator[Shot | Camera]) -> Iterator[Image]:
        in_flight: deque[Readback] = deque()
        snapshots = (self._snapshot(scene, shot) for shot in shots)
        try:
            while batch := list(itertools.islice(snapshots, self._batch_size)):
                in_flight.append(self._submit(scene, look, batch))
                if len(in_flight) == _BATCHES_IN_FLIGHT:
                    yield from self._collect(in_flight.popleft())
            while in_flight:
                yield from self._collect(in_flight.popleft())
        finally:
            for abandoned in in_flight:
                self._collect(abandoned)

    def _snapshot(self, scene: Scene, shot: Shot | Camera) -> _Snapshot:
        if not isinstance(shot, Shot):
            shot = Shot(shot)
        camera = Camera.fit(scene, clip=shot.clip) if shot.camera is None else shot.camera
        if not isinstance(camera, Camera):
            raise InvalidArgumentError(f"Expected a wt.Camera, not {type(camera).__name__}.")
        pose, suns = scene.pose(shot.clip, shot.time), key_light_first(scene.lights)
        return _Snapshot(pose, camera, len(suns), pack_frame(camera, self._size, pose, suns))

    def _submit(self, scene: Scene, look: Look, batch: Sequence[_Snapshot]) -> Readback:
        with self._gpu.exclusive():
            texel_bytes = 16 if self._target.is_raw else 4
            readback = (
                self._idle.pop()
                if self._idle
                else Readback(self._gpu, self._size, self._batch_size, texel_bytes)
            )
            self._draw(scene, look, batch, readback)
            readback.request(len(batch))
        return readback

    def _draw(
        self, scene: Scene, look: Look, batch: Sequence[_Snapshot], readback: Readback | None
    ) -> wgpu.GPUTexture:
        gpu, device = self._gpu, self._gpu.device
        canvas, frame_buffer = self._open_canvas(), gpu.once(frame_uniform)[0]
        device.queue.write_buffer(self._uniforms, 0, b"".join(each.uniform for each in batch))
        encoder = device.create_command_encoder()
        for index, (pose, camera, light_count, _) in enumerate(batch):
            drawing = drawing_for(gpu, scene, pose, look, light_count, self._target)
            if not drawing.holds(pose):
                if index:  # The frames so far must be drawn before their pose is overwritten.
                    device.queue.submit([encoder.finish()])
                    encoder = device.create_command_encoder()
                drawing.take(pose)
            encoder.copy_buffer_to_buffer(
                self._uniforms, index * FRAME_BYTES, frame_buffer, 0, FRAME_BYTES
            )
            drawing.find_strokes(encoder)
            render_pass = canvas.begin(encoder)
            drawing.draw(render_pass, pose, camera)
            render_pass.end()
            texture = canvas.finish(encoder, drawing.has_blending)
            if readback:
                readback.copy(encoder, texture, index)
        device.queue.submit([encoder.finish()])
        return texture

    def _collect(self, readback: Readback) -> list[Image]:
        images = readback.collect()
        if self._canvas:
            self._idle.append(readback)
        return images

    def _open_canvas(self) -> Canvas:
        if self._canvas is None:
            raise InvalidValueError("This renderer is closed. Make a new one.")
        return self._canvas


def render(
    scene: Scene,
    look: LookLike = None,
    camera: Camera | None = None,
    *,
    size: tuple[int, int] = DEFAULT_SIZE,
    clip: str | None = None,
    time: float = 0.0,
    antialias: bool = True,
    background: ColorLike | None = None,
    backend: str | None = None,
) -> Image:
    """One image: `(height, width, 4)` bytes, sRGB with straight alpha. `size` is (width, height).

    Repeated calls reuse the device, the scene's uploads and the pipelines.
    """
    settings = (
        as_size(size),
        bool(antialias),
        _as_background(background),
        backend and str(backend),
    )
    return _recent_renderer(*settings).render(scene, look, camera, clip, time)


@lru_cache(maxsize=2)
def _recent_renderer(
    size: tuple[int, int], antialias: bool, background: Color, backend: str | None
) -> Renderer:
    return Renderer(size, antialias=antialias, background=background, backend=backend)


def _as_background(background: object) -> Color:
    return Color.linear(0, 0, 0, 0) if background is None else as_color(background, "background")
