"""Records the passes of several frames, and submits them as seldom as it can."""

from collections.abc import Callable
from functools import partial
from typing import Self

import wgpu

from wgtoon.renderer.frame import frame_buffer
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.workers import Job

_STAGING_BYTES = 2 * 1024**2


class Recorder:
    """As a context, it submits what is left at the end."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._queue = gpu, gpu.device.queue
        self.submits: list[Job[None]] = []
        self._frame, self._staging = gpu.once(frame_buffer), gpu.once(_staging_buffer)
        self._staged = bytearray()
        self._encoder: wgpu.GPUCommandEncoder | None = None
        self._forgetters: list[Callable[[], None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self._submit()
        finally:
            _call_all(self._forgetters)

    @property
    def encoder(self) -> wgpu.GPUCommandEncoder:
        self._encoder = self._encoder or self._gpu.device.create_command_encoder()
        return self._encoder

    def set_frame(self, data: bytes) -> None:
        """For the passes that follow."""
        self.write(self._frame, data)

    def write(self, buffer: wgpu.GPUBuffer, data: bytes) -> None:
        """In order with the passes, which a write to the queue would not be."""
        if len(self._staged) + len(data) > _STAGING_BYTES:
            self._submit()
        if len(data) > _STAGING_BYTES:
            write = partial(self._queue.write_buffer, buffer, 0, data)
            self.submits.append(self._gpu.in_order(write))
            return
        self.encoder.copy_buffer_to_buffer(self._staging, len(self._staged), buffer, 0, len(data))
        self._staged += data

    def unless_submitted(self, forget: Callable[[], None]) -> None:
        """For whoever remembers what it has recorded, so as not to record it again."""
        self._forgetters.append(forget)

    def _submit(self) -> None:
        """wgpu does much of a small frame's work in `finish`, which needs no Python."""
        staged, encoder, forgetters = self._staged, self._encoder, self._forgetters
        self._staged, self._encoder = bytearray(), None

        def submit() -> None:
            try:
                if staged:
                    self._queue.write_buffer(self._staging, 0, staged)
                if encoder:
                    self._queue.submit([encoder.finish()])
            except Exception:
                _call_all(forgetters)
                raise

        self.submits.append(self._gpu.in_order(submit))
        self._forgetters = []


def _call_all(functions: list[Callable[[], None]]) -> None:
    for each in functions:
        each()


def _staging_buffer(gpu: Gpu) -> wgpu.GPUBuffer:
    return gpu.device.create_buffer(size=_STAGING_BYTES, usage="COPY_SRC|COPY_DST")
