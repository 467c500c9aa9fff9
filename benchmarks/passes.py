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
from benchmarks.scenes import Mode, SceneName
from benchmarks.stages import build_stage
from wgtoon.renderer.gpu.adapters import choose_adapter
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorder

_FRAMES, _MOST_PASSES = 24, 1024


class TimedGpu(Gpu):
    """Stamps the start and end of every pass, and adds up the times by label."""

    def __init__(self) -> None:
        super().__init__(choose_adapter(None), required_features=["timestamp-query"])
        self._stamps = self.device.create_query_set(type="timestamp", count=2 * _MOST_PASSES)
        self._labels: list[str] = []

    def milliseconds_by_pass(self, job: Callable[[], object]) -> dict[str, float]:
        def render_pass(recorder: Recorder, attachments: Attachments) -> Any:
            return recorder.encoder.begin_render_pass(
                color_attachments=attachments.colors,
                depth_stencil_attachment=attachments.depth,
                timestamp_writes=self._next_stamps(attachments.label),
            )

        def compute_pass(recorder: Recorder, label: str) -> Any:
            return recorder.encoder.begin_compute_pass(timestamp_writes=self._next_stamps(label))

        self._labels.clear()
        with patch.multiple(Recorder, render_pass=render_pass, compute_pass=compute_pass):
            job()

        count, encoder = 2 * len(self._labels), self.device.create_command_encoder()
        buffer = self.buffer(8 * count, "QUERY_RESOLVE|COPY_SRC")
        encoder.resolve_query_set(self._stamps, 0, count, buffer, 0)
        self.device.queue.submit([encoder.finish()])
        stamps = np.frombuffer(self.device.queue.read_buffer(buffer), np.int64).reshape(-1, 2)
        totals: dict[str, float] = defaultdict(float)
        for label, (start, end) in zip(self._labels, stamps.tolist(), strict=True):
            totals[label] += (end - start) / 1e6
        return totals

    def _next_stamps(self, label: str) -> dict[str, object]:
        first = 2 * len(self._labels)
        self._labels.append(label)
        indices = {"beginning_of_pass_write_index": first, "end_of_pass_write_index": first + 1}
        return {"query_set": self._stamps, **indices}


def split(gpu: TimedGpu, scene: SceneName, mode: Mode) -> dict[str, float]:
    """Milliseconds per frame."""
    frames = with_wgtoon.prepare(build_stage(scene), mode, gpu).frames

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
