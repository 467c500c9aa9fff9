"""Brings frames back from the GPU without waiting on the one just submitted."""

import atexit
from contextlib import suppress

import numpy as np
import wgpu

from wgsl.errors import GpuError
from wgtoon.arrays import Image
from wgtoon.renderer.gpu import Gpu, is_forked, refuse_forked

_ROW_ALIGNMENT = 256
# Between the request and its answer wgpu calls back into these, so they must outlive their owners.
_awaited: dict["Readback", wgpu.GPUPromise] = {}


class Readback:
    """Room for a few frames. `copy` each, submit, `request`, and later `collect`."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], capacity: int, texel_bytes: int) -> None:
        self._gpu = gpu
        self._width, self._height = size
        self._row_bytes = -(-texel_bytes * self._width // _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        self._frame_bytes = self._row_bytes * self._height
        self._buffer = gpu.device.create_buffer(
            size=capacity * self._frame_bytes, usage="COPY_DST|MAP_READ"
        )
        self._texel_bytes, self._count = texel_bytes, 0

    def copy(self, encoder: wgpu.GPUCommandEncoder, texture: wgpu.GPUTexture, index: int) -> None:
        place = {"offset": index * self._frame_bytes, "bytes_per_row": self._row_bytes}
        encoder.copy_texture_to_buffer(
            {"texture": texture}, {"buffer": self._buffer, **place}, texture.size
        )

    def request(self, count: int) -> None:
        self._count = count
        # Plain "READ" would first submit an empty command buffer; ours has just been submitted.
        self._mapping = self._buffer.map_async("READ_NOSYNC", 0, count * self._frame_bytes)
        _awaited[self] = self._mapping

    def collect(self) -> list[Image]:
        refuse_forked()
        try:
            self._mapping.sync_wait()
        except RuntimeError as error:
            raise GpuError(f"{self._gpu.adapter.name} was lost while drawing: {error}") from None
        del _awaited[self]
        mapped = np.frombuffer(self._buffer.read_mapped(copy=False), np.uint8)
        frames = mapped.reshape(self._count, self._height, -1, self._texel_bytes)[
            :, :, : self._width
        ]
        try:
            return [frame.copy() for frame in frames]
        finally:
            del mapped, frames
            self._buffer.unmap()


@atexit.register
def _wait_for_all() -> None:
    """Once Python starts to shut down, wgpu's thread can no longer answer."""
    for mapping in [] if is_forked() else list(_awaited.values()):
        with suppress(RuntimeError):
            mapping.sync_wait()
