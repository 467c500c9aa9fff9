"""Threads that submit frames and copy them out, while the caller's records the next ones."""

import atexit
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Queue
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class Workers:
    """A ThreadPoolExecutor would refuse work from a thread that outlives the main one."""

    def __init__(self, name: str, count: int) -> None:
        self._jobs: Queue[tuple[Callable[[], Any], Future[Any]]] = Queue()
        self._process = os.getpid()
        for _ in range(count):
            threading.Thread(target=self._serve, name=f"wgtoon {name}", daemon=True).start()
        atexit.register(self._finish)

    def start(self, job: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._jobs.put((job, future))
        return future

    def _serve(self) -> None:
        while True:
            job, future = self._jobs.get()
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
            del job, future
            self._jobs.task_done()

    def _finish(self) -> None:
        """Once Python starts to shut down, wgpu's own thread can no longer answer."""
        if self._process == os.getpid():
            self._jobs.join()
