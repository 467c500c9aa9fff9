"""Records the passes of several frames, and submits them as seldom as it can."""

from functools import partial
from typing import Self

import wgpu

from wgtoon.core.workers import Job
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments

MOST_PASSES = 500
"""In one submit. A pass opens two command buffers, and Metal loses the device at 4,096."""

_STAGING_BYTES = 2 * 1024**2
_TEXEL_ALIGNMENT = 512
_NOTHING = object()


class Recorded:
    """Remembers what a buffer or texture was last given, so that it is not given it again."""

    def __init__(self) -> None:
        self.key: object = _NOTHING


class Recorder:
    """As a context, it submits what is left at the end."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._queue = gpu, gpu.device.queue
        self.submits: list[Job[None]] = []
        self._staging = gpu.cached(_staging_buffer)
        self._staged = bytearray()
        self._encoder: wgpu.GPUCommandEncoder | None = None
        self._pass_count = 0
        self._updated: set[Recorded] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        submitted = False
        try:
            if not failure:
                self._submit()
                submitted = True
        finally:
            if not submitted:
                _forget(self._updated)

    @property
    def encoder(self) -> wgpu.GPUCommandEncoder:
        self._encoder = self._encoder or self._gpu.device.create_command_encoder()
        return self._encoder

    def render_pass(self, attachments: Attachments) -> wgpu.GPURenderPassEncoder:
        self._count_pass()
        return attachments.begin(self.encoder)

    def compute_pass(self, label: str) -> wgpu.GPUComputePassEncoder:
        self._count_pass()
        return self.encoder.begin_compute_pass(label=label)

    def must_update(self, recorded: Recorded, key: object) -> bool:
        """Whether `key` is new. If it is, the caller must record the update that it stands for.

        The key is forgotten again if these commands never reach the GPU.
        """
        self._updated.add(recorded)
        if recorded.key == key:
            return False
        recorded.key = key
        return True

    def write(self, buffer: wgpu.GPUBuffer, data: bytes) -> None:
        """Writes in order with the passes, which a write to the queue would not."""
        if len(data) > _STAGING_BYTES:
            self._submit()
            write = partial(self._queue.write_buffer, buffer, 0, data)
            self.submits.append(self._gpu.in_order(write))
        else:
            offset = self._stage(data, 4)
            self.encoder.copy_buffer_to_buffer(self._staging, offset, buffer, 0, len(data))

    def write_texture(self, texture: wgpu.GPUTexture, data: bytes) -> None:
        """The same for a small texture, whose rows are a multiple of 256 bytes long."""
        offset, row_bytes = self._stage(data, _TEXEL_ALIGNMENT), len(data) // texture.height
        source = {"buffer": self._staging, "offset": offset, "bytes_per_row": row_bytes}
        self.encoder.copy_buffer_to_texture(source, {"texture": texture}, texture.size)

    def _stage(self, data: bytes, alignment: int) -> int:
        self._staged += bytes(-len(self._staged) % alignment)
        if len(self._staged) + len(data) > _STAGING_BYTES:
            self._submit()
        self._staged += data
        return len(self._staged) - len(data)

    def _count_pass(self) -> None:
        if self._pass_count == MOST_PASSES:
            self._submit()
        self._pass_count += 1

    def _submit(self) -> None:
        """On another thread: wgpu does much of a small frame's work in `finish`, without Python."""
        staged, encoder, updated = self._staged, self._encoder, self._updated
        self._staged, self._encoder, self._pass_count = bytearray(), None, 0

        def submit() -> None:
            try:
                if staged:
                    self._queue.write_buffer(self._staging, 0, staged)
                if encoder:
                    self._queue.submit([encoder.finish()])
            except Exception:
                _forget(updated)
                raise

        self.submits.append(self._gpu.in_order(submit))


def _forget(updated: set[Recorded]) -> None:
    for each in updated.copy():
        each.key = _NOTHING


def _staging_buffer(gpu: Gpu) -> wgpu.GPUBuffer:
    return gpu.buffer(_STAGING_BYTES, "COPY_SRC|COPY_DST")
