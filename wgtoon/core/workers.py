"""Threads that decode pictures, build pipelines, submit frames and copy them out.

The standard executor refuses work from a thread that outlives the main one, and Ctrl-C can leave
its futures locked for good. A bare lock and a SimpleQueue do neither.
"""

import atexit
import copy
import os
import threading
from collections.abc import Callable, Iterable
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
            # A job may be cached. Its own error must not gather the frames of all who ask.
            error = copy.copy(self._error).with_traceback(self._error.__traceback__)
            raise error from self._error.__cause__
        return self._result


def run_together(works: Iterable[Callable[[], _Result]], thread_count: int) -> list[Job[_Result]]:
    """All are done when it returns, and no thread is left for a fork to lose."""
    jobs = [Job(each) for each in works]
    waiting = iter(jobs)

    def serve() -> None:
        for job in waiting:
            job.run()

    helpers = [threading.Thread(target=serve) for _ in jobs[1:thread_count]]
    for each in helpers:
        each.start()
    serve()
    for each in helpers:
        each.join()
    return jobs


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
