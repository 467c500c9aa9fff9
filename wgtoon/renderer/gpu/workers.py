"""Threads that build pipelines, submit frames and copy them out, while the caller's records.

The standard executor refuses work from a thread that outlives the main one, and Ctrl-C can leave
its futures locked for good. A bare lock and a SimpleQueue do neither.
"""

import atexit
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")


class Job(Generic[_Result]):
    def __init__(self, work: Callable[[], _Result]) -> None:
        self._work = work
        self._error: Exception | None = None
        self._unfinished = threading.Lock()
        self._unfinished.acquire()

    def run(self) -> None:
        try:
            self._result = self._work()
        except Exception as error:
            self._error = error
        del self._work
        self._unfinished.release()

    def wait(self) -> None:
        with self._unfinished:
            pass

    def result(self) -> _Result:
        self.wait()
        if self._error:
            raise self._error
        return self._result


class Workers:
    def __init__(self, name: str, count: int) -> None:
        self._jobs: SimpleQueue[Job[Any]] = SimpleQueue()
        self._count, self._process = count, os.getpid()
        for _ in range(count):
            threading.Thread(target=self._serve, name=f"wgtoon {name}", daemon=True).start()
        atexit.register(self._finish)

    def start(self, work: Callable[[], _Result]) -> Job[_Result]:
        self._jobs.put(job := Job(work))
        return job

    def _serve(self) -> None:
        while True:
            self._jobs.get().run()

    def _finish(self) -> None:
        """Once Python starts to shut down, wgpu's own thread can no longer answer."""
        if self._process == os.getpid():
            all_idle = threading.Barrier(self._count)
            for job in [self.start(all_idle.wait) for _ in range(self._count)]:
                job.wait()
