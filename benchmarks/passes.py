"""Splits each scene's frame into the calling thread's time and the GPU's passes.

python -m benchmarks.passes [SCENE ...]
"""

import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, cast, get_args
from unittest.mock import patch

import numpy as np

from benchmarks.contenders import with_wgtoon
from benchmarks.report import figure
from benchmarks.scenes import Mode, SceneName, build_stage
from benchmarks.whole_process import CHARACTER, CLIP
from wgtoon.renderer.gpu.adapters import choose_adapter
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments

_FRAMES, _MOST_PASSES = 24, 1024


class TimedGpu(Gpu):
    """Stamps the start and end of every pass, which it names after the function that began it."""

    def __init__(self) -> None:
        super().__init__(choose_adapter(None), required_features=["timestamp-query"])
        self._stamps = self.device.create_query_set(type="timestamp", count=2 * _MOST_PASSES)
        self._names: list[str] = []
        self._create_encoder = self.device.create_command_encoder

    def milliseconds_by_pass(self, job: Callable[[], object]) -> dict[str, float]:
        def begin(attachments: Attachments, encoder: Any) -> Any:
            return encoder.begin_render_pass(
                color_attachments=attachments.colors,
                depth_stencil_attachment=attachments.depth,
                timestamp_writes=self._next_stamps(),
            )

        self._names.clear()
        with (
            patch.object(self.device, "create_command_encoder", self._create_timed_encoder),
            patch.object(Attachments, "begin", begin),
        ):
            job()

        count, encoder = 2 * len(self._names), self._create_encoder()
        buffer = self.device.create_buffer(size=8 * count, usage="QUERY_RESOLVE|COPY_SRC")
        encoder.resolve_query_set(self._stamps, 0, count, buffer, 0)
        self.device.queue.submit([encoder.finish()])
        stamps = np.frombuffer(self.device.queue.read_buffer(buffer), np.int64).reshape(-1, 2)
        totals: dict[str, float] = defaultdict(float)
        for name, (start, end) in zip(self._names, stamps.tolist(), strict=True):
            totals[name] += (end - start) / 1e6
        return totals

    def _create_timed_encoder(self) -> Any:
        encoder = self._create_encoder()
        begin = encoder.begin_compute_pass
        encoder.begin_compute_pass = lambda: begin(timestamp_writes=self._next_stamps())
        return encoder

    def _next_stamps(self) -> dict[str, object]:
        first = 2 * len(self._names)
        self._names.append(sys._getframe(2).f_code.co_qualname)
        indices = {"beginning_of_pass_write_index": first, "end_of_pass_write_index": first + 1}
        return {"query_set": self._stamps, **indices}


def split(gpu: TimedGpu, scene: SceneName, mode: Mode) -> dict[str, float]:
    """Milliseconds per frame."""
    frames = with_wgtoon.prepare(build_stage(scene, CHARACTER, CLIP), mode == "full", gpu).frames

    def job() -> None:
        deque(frames(range(_FRAMES)), maxlen=1)

    job()
    start, thread_start = time.perf_counter(), time.thread_time()
    job()
    totals = {
        "whole": 1000 * (time.perf_counter() - start),
        "calling thread": 1000 * (time.thread_time() - thread_start),
        **gpu.milliseconds_by_pass(job),
    }
    return {name: total / _FRAMES for name, total in totals.items()}


if __name__ == "__main__":
    timed = TimedGpu()
    print(f"Milliseconds per frame on {timed.adapter.name}.")
    for name in sys.argv[1:] or get_args(SceneName):
        for each in get_args(Mode):
            parts = split(timed, cast(SceneName, name), each).items()
            print(f"{name} {each}:", ", ".join(f"{part} {figure(ms)}" for part, ms in parts))
