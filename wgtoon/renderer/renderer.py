"""The public renderer."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Self

import wgpu

from wgsl.params.color import Color
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, list_choices
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import Backdrop, BackgroundLike, as_background
from wgtoon.core.images import DEFAULT_SIZE, as_size
from wgtoon.looks.look import Look, LookLike, as_optional_look
from wgtoon.renderer.draw.scene_pass import LAYERS
from wgtoon.renderer.frame_pipeline import FramePipeline
from wgtoon.renderer.gpu.adapters import Adapter
from wgtoon.renderer.gpu.device import COPIERS, Gpu, shared_gpu
from wgtoon.renderer.gpu.readback import Readback
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.snapshot import FrameSnapshot, snapshot_of
from wgtoon.renderer.snapshot import Shot as Shot
from wgtoon.renderer.tiles import Tile, joined, tiles_of
from wgtoon.scene.camera import Camera
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene

# Submitting and mapping cost the same for one small frame as for many.
_BATCH_PIXELS = 4 * 1024**2
_MOST_FRAMES_PER_BATCH = 64
# A software driver would gain nothing, and keep the caller waiting for its first frame.
_SOFTWARE_SHARE = 1 / 4
_MOST_PIXELS_COPYING = 16 * 1024**2


class Renderer:
    """Draws images of one size. All renderers share a device, its uploads and its pipelines."""

    def __init__(
        self,
        size: tuple[int, int] = DEFAULT_SIZE,
        *,
        antialias: bool = True,
        background: BackgroundLike = None,
        backend: str | Gpu | None = None,
        layer: str = "color",
    ) -> None:
        """`layer` may also be "lines", for the ink alone, or "normals", for a normal map."""
        if not isinstance(layer, str) or layer not in LAYERS:
            raise InvalidValueError(
                f"There is no layer called {layer!r}. {list_choices(list(LAYERS)[:3])}"
            )
        self._size = as_size(size)
        behind = as_background(background)
        color = behind.rgba if isinstance(behind, Color) else (0, 0, 0, 0)
        backdrop = behind if isinstance(behind, Backdrop) else None
        self._gpu = gpu = shared_gpu(backend)
        self._tiles = tiles_of(self._size, gpu.device.limits["max-texture-dimension-2d"])
        pixels = self._size[0] * self._size[1]
        share = _SOFTWARE_SHARE if gpu.adapter.kind == "software" else 1
        self._batch_size = max(int(share * min(_BATCH_PIXELS / pixels, _MOST_FRAMES_PER_BATCH)), 1)
        self._most_in_flight = 2 + min(max(_MOST_PIXELS_COPYING // pixels, 1), COPIERS)
        self._idle: list[Readback] = []
        with gpu.exclusive():
            self._pipeline: FramePipeline | None = FramePipeline(
                gpu, self._tiles[0], layer, bool(antialias), color, backdrop=backdrop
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
        camera: Camera | str | None = None,
        clip: str | None = None,
        time: float = 0.0,
        *,
        expression: ExpressionLike = None,
        gaze: GazeLike = None,
    ) -> Image:
        """One image: `(height, width, 4)` bytes, sRGB with straight alpha."""
        [image] = self.frames(scene, look, [Shot(camera, clip, time, expression, gaze)])
        return image

    def frames(
        self, scene: Scene, look: LookLike, shots: Iterable[Shot | Camera]
    ) -> Iterator[Image]:
        """One image per shot, in order. Shots are read ahead, so that the GPU never waits.

        Each frame shows the scene as it was when its shot was yielded.
        """
        if not isinstance(shots, Iterable):
            raise InvalidArgumentError("shots must be an iterable of wt.Shot or wt.Camera.")
        self._open_pipeline()
        chosen = fitted_to(as_scene(scene), as_optional_look(look))
        snapshots = (snapshot_of(scene, chosen, shot, self._size) for shot in shots)
        return self.frames_of(scene, chosen, snapshots)

    def draw(self, scene: Scene, look: LookLike, shot: Shot) -> wgpu.GPUTexture:
        """A frame left on the GPU, for showing on screen. It holds until the next frame."""
        chosen = fitted_to(as_scene(scene), as_optional_look(look))
        snapshot = snapshot_of(as_scene(scene), chosen, shot, self._size)
        if len(self._tiles) > 1:
            raise InvalidValueError(f"{self._size} is too large to draw in one texture.")
        with self._gpu.exclusive(), Recorder(self._gpu) as recorder:
            pipeline = self._open_pipeline()
            texture = pipeline.draw(recorder, scene, chosen, snapshot, self._tiles[0], live=True)
        for each in recorder.submits:
            each.result()
        return texture

    def close(self) -> None:
        """Lets go of its textures. Images that it returned stay valid."""
        self._pipeline = None
        self._idle.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def frames_of(
        self, scene: Scene, look: Look | None, snapshots: Iterator[FrameSnapshot]
    ) -> Iterator[Image]:
        """For wgtoon's own jobs, which share a snapshot between layers or adjust its pose."""
        if len(self._tiles) > 1:
            for snapshot in snapshots:
                yield joined(self._pieces(scene, look, snapshot), self._tiles)
            return
        in_flight: deque[Readback] = deque()
        while batch := list(itertools.islice(snapshots, self._batch_size)):
            in_flight.append(self._submit(scene, look, batch, self._tiles[0]))
            # A request holds up every submit until the GPU is idle, so it follows one batch behind.
            if len(in_flight) > 1:
                in_flight[-2].request()
            if len(in_flight) == self._most_in_flight:
                yield from self._collect(in_flight.popleft())
        for readback in in_flight:
            readback.request()
        while in_flight:
            yield from self._collect(in_flight.popleft())

    def _pieces(self, scene: Scene, look: Look | None, snapshot: FrameSnapshot) -> Iterator[Image]:
        for tile in self._tiles:
            yield from self._collect(self._submit(scene, look, [snapshot], tile))

    def _submit(
        self, scene: Scene, look: Look | None, batch: Sequence[FrameSnapshot], tile: Tile
    ) -> Readback:
        with self._gpu.exclusive(), Recorder(self._gpu) as recorder:
            pipeline = self._open_pipeline()
            room = (self._batch_size, pipeline.texel_bytes)
            readback = self._idle.pop() if self._idle else Readback(self._gpu, tile.size, *room)
            for snapshot in batch:
                texture = pipeline.draw(recorder, scene, look, snapshot, tile, live=False)
                readback.add(recorder.encoder, texture)
        readback.submits = recorder.submits
        return readback

    def _collect(self, readback: Readback) -> list[Image]:
        images = readback.collect()
        if self._pipeline:
            self._idle.append(readback)
        return images

    def _open_pipeline(self) -> FramePipeline:
        if self._pipeline is None:
            raise InvalidValueError("This renderer is closed. Make a new one.")
        return self._pipeline


def render(
    scene: Scene,
    look: LookLike = None,
    camera: Camera | str | None = None,
    *,
    size: tuple[int, int] = DEFAULT_SIZE,
    clip: str | None = None,
    time: float = 0.0,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
) -> Image:
    """One image: `(height, width, 4)` bytes, sRGB with straight alpha. `size` is (width, height).

    Repeated calls reuse the device, the scene's uploads and the pipelines.
    """
    renderer = recent_renderer(size, antialias, background, backend)
    return renderer.render(scene, look, camera, clip, time, expression=expression, gaze=gaze)


def recent_renderer(
    size: tuple[int, int],
    antialias: bool,
    background: BackgroundLike,
    backend: str | None,
    layer: str = "color",
) -> Renderer:
    """The one that the last call with these settings was given, if it is still kept."""
    behind = as_background(background)
    return _kept_renderer(as_size(size), bool(antialias), behind, shared_gpu(backend), layer)


@lru_cache(maxsize=2)
def _kept_renderer(
    size: tuple[int, int],
    antialias: bool,
    background: Color | Backdrop | None,
    gpu: Gpu,
    layer: str,
) -> Renderer:
    return Renderer(size, antialias=antialias, background=background, backend=gpu, layer=layer)
