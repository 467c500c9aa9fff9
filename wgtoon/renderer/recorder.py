"""Records the passes of several frames, and submits them as seldom as it can."""

import wgpu

from wgtoon.renderer.drawing import Drawing
from wgtoon.renderer.frame import FRAME_BYTES, frame_buffer
from wgtoon.renderer.gpu import Gpu
from wgtoon.scene.pose import Pose

_STAGING_BYTES = 32 * FRAME_BYTES


class Recorder:
    def __init__(self, gpu: Gpu) -> None:
        self._device = gpu.device
        self._frame, self._staging = gpu.once(frame_buffer), gpu.once(_staging_buffer)
        self._staged = bytearray()
        self._encoder: wgpu.GPUCommandEncoder | None = None

    @property
    def encoder(self) -> wgpu.GPUCommandEncoder:
        self._encoder = self._encoder or self._device.create_command_encoder()
        return self._encoder

    def set_frame(self, data: bytes) -> None:
        """For the passes that follow."""
        self.write(self._frame, data)

    def write(self, buffer: wgpu.GPUBuffer, data: bytes) -> None:
        """In order with the passes, which a write to the queue would not be."""
        if len(self._staged) + len(data) > _STAGING_BYTES:
            self.submit()
        self.encoder.copy_buffer_to_buffer(self._staging, len(self._staged), buffer, 0, len(data))
        self._staged += data

    def pose(self, pose: Pose, *drawings: Drawing) -> None:
        for drawing in drawings:
            if not drawing.holds(pose):
                self.submit()  # The frames so far must be drawn before their pose is overwritten.
                drawing.take(pose)

    def submit(self) -> None:
        if self._staged:
            self._device.queue.write_buffer(self._staging, 0, self._staged)
        if self._encoder:
            self._device.queue.submit([self._encoder.finish()])
        self._staged, self._encoder = bytearray(), None


def _staging_buffer(gpu: Gpu) -> wgpu.GPUBuffer:
    return gpu.device.create_buffer(size=_STAGING_BYTES, usage="COPY_SRC|COPY_DST")
