"""Brings frames back from the GPU without waiting on the one just submitted."""

from collections.abc import Sequence

import numpy as np
import wgpu

from wgsl.support.errors import GpuError
from wgtoon.core.arrays import Image
from wgtoon.core.workers import Job
from wgtoon.renderer.gpu.device import Gpu, refuse_forked
from wgtoon.renderer.gpu.native import TextureCopy

_ROW_ALIGNMENT = 256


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
        self._images: Job[list[Image]] | None = None
        self.submits: Sequence[Job[None]] = ()
        """Those that fill it. If one fails, so does `collect`."""

    def add(self, encoder: wgpu.GPUCommandEncoder, texture: wgpu.GPUTexture) -> None:
        if (key := (texture, self._count)) not in self._copies:
            offset = self._count * self._frame_bytes
            self._copies[key] = TextureCopy(texture, self._buffer, offset, self._row_bytes)
        self._copies[key].encode(encoder)
        self._count += 1

    def request(self) -> Job[list[Image]]:
        refuse_forked()
        if self._images is None:
            self._images = self._gpu.after_submits(self._fetch)
        return self._images

    def collect(self) -> list[Image]:
        """Leaves it empty, to be used again."""
        images = self.request().result()
        self._images, self._count = None, 0
        return images

    def _fetch(self) -> list[Image]:
        for each in self.submits:
            each.result()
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
