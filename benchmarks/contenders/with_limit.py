"""The copy-out limit: bare wgpu draws nothing, and reads a texture back through a ring."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import wgpu

from benchmarks.contenders import Image, Prepared, wgpu_adapter_name
from benchmarks.scenes import Stage

_RING = 3


def prepare(stage: Stage, full: bool, backend: str | None) -> Prepared:
    adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    device, (width, height) = adapter.request_device_sync(), stage.size
    texture = device.create_texture(
        size=(width, height, 1), format="rgba8unorm-srgb", usage="RENDER_ATTACHMENT|COPY_SRC"
    )
    ring = [
        device.create_buffer(size=4 * width * height, usage="COPY_DST|MAP_READ")
        for _ in range(_RING)
    ]

    def collect(buffer: Any, mapping: Any) -> Image:
        mapping.sync_wait()
        image = np.frombuffer(buffer.read_mapped(copy=False), np.uint8).copy()
        buffer.unmap()
        return image.reshape(height, width, 4)

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        in_flight: deque[tuple[Any, Any]] = deque()
        for turn, _ in enumerate(numbers):
            buffer, encoder = ring[turn % _RING], device.create_command_encoder()
            encoder.copy_texture_to_buffer(
                {"texture": texture}, {"buffer": buffer, "bytes_per_row": 4 * width}, texture.size
            )
            device.queue.submit([encoder.finish()])
            in_flight.append((buffer, buffer.map_async("READ_NOSYNC")))
            if len(in_flight) == _RING:
                yield collect(*in_flight.popleft())
        while in_flight:
            yield collect(*in_flight.popleft())

    return Prepared(wgpu_adapter_name(adapter), frames)
