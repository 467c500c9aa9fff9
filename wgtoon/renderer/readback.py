"""Brings frames back from the GPU on other threads, while the caller's records the next ones."""

import atexit
import os
import threading
from concurrent.futures import Future, wait
from functools import cache
from queue import Queue
from typing import TypeAlias

import numpy as np
import wgpu

from wgsl.errors import GpuError
from wgtoon.arrays import Image
from wgtoon.renderer.commands import TextureCopy
from wgtoon.renderer.gpu import Gpu, is_forked, refuse_forked

COPIERS = min(max((os.cpu_count() or 1) // 2, 1), 4)
"""One core copies a frame more slowly than a GPU draws it."""

_ROW_ALIGNMENT = 256
_Requests: TypeAlias = Queue[tuple["Readback", Future[list[Image]]]]


class Readback:
    """Room for a few frames. `add` each, submit, and `collect`. `request` gives a head start."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], capacity: int, texel_bytes: int) -> None:
        self._gpu = gpu
        self._width, self._height = size
        self._row_bytes = -(-texel_bytes * self._width // _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        self._frame_bytes = self._row_bytes * self._height
        self._buffer = gpu.device.create_buffer(
            size=capacity * self._frame_bytes, usage="COPY_DST|MAP_READ"
        )
        self._texel_bytes, self._count = texel_bytes, 0
        self._copies: dict[tuple[wgpu.GPUTexture, int], TextureCopy] = {}
        self._images: Future[list[Image]] | None = None

    def add(self, encoder: wgpu.GPUCommandEncoder, texture: wgpu.GPUTexture) -> None:
        if (key := (texture, self._count)) not in self._copies:
            offset = self._count * self._frame_bytes
            self._copies[key] = TextureCopy(texture, self._buffer, offset, self._row_bytes)
        self._copies[key].encode(encoder)
        self._count += 1

    def request(self) -> Future[list[Image]]:
        refuse_forked()
        if self._images is None:
            self._images = Future()
            with self._gpu.exclusive():
                _copiers().put((self, self._images))
                # wgpu aborts if one thread waits some seconds for another to let go of OpenGL.
                if self._gpu.adapter.backend == "gl":
                    wait([self._images])
        return self._images

    def collect(self) -> list[Image]:
        """Leaves it empty, to be used again."""
        images = self.request().result()
        self._images, self._count = None, 0
        return images

    def fetch(self) -> list[Image]:
        try:
            # Plain "READ" would first submit an empty command buffer.
            self._buffer.map_sync("READ_NOSYNC", 0, self._count * self._frame_bytes)
        except (RuntimeError, wgpu.GPUError) as error:
            raise GpuError(f"{self._gpu.adapter.name} was lost while drawing: {error}") from None
        mapped = np.frombuffer(self._buffer.read_mapped(copy=False), np.uint8)
        frames = mapped.reshape(self._count, self._height, -1, self._texel_bytes)
        try:
            return [frame[:, : self._width].copy() for frame in frames]
        finally:
            del mapped, frames
            self._buffer.unmap()


@cache
def _copiers() -> _Requests:
    """A ThreadPoolExecutor would refuse work from a thread that outlives the main one."""
    requests: _Requests = Queue()
    for _ in range(COPIERS):
        threading.Thread(target=_serve, args=[requests], name="wgtoon copier", daemon=True).start()
    atexit.register(_finish, requests)
    return requests


def _finish(requests: _Requests) -> None:
    """Once Python starts to shut down, wgpu's own thread can no longer answer."""
    if not is_forked():
        requests.join()


def _serve(requests: _Requests) -> None:
    while True:
        readback, images = requests.get()
        try:
            images.set_result(readback.fetch())
        except Exception as error:
            images.set_exception(error)
        del readback, images
        requests.task_done()
