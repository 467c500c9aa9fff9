"""Runs tasks on a Dask cluster."""

import queue
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from wgsl.support.errors import ClusterError, MissingToolError, WgtoonWarning

_CONNECT_SECONDS = 10
_QUIET_SECONDS = 2

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def map_on_cluster(
    work: Callable[[_Task], _Result], tasks: Sequence[_Task], address: str
) -> Iterator[tuple[_Task, _Result | Exception]]:
    """Each task with its result or its error, as they finish. A lost worker's tasks are retried."""
    try:
        import distributed
    except ImportError:
        raise MissingToolError("A scheduler needs Dask: pip install distributed.") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        futures = dict(zip(client.map(work, tasks, key="wgtoon", pure=False), tasks, strict=True))
        finished: queue.Queue[Any] = queue.Queue()
        for future in futures:
            future.add_done_callback(finished.put)
        for _ in futures:
            future = _next_finished(finished, client, address)
            try:
                result = future.result()
            except Exception as error:
                result = error
            yield futures[future], result


def _next_finished(finished: "queue.Queue[Any]", client: Any, address: str) -> Any:
    had_workers = True
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=_QUIET_SECONDS)
        try:
            has_workers = bool(client.nthreads())
        except (OSError, RuntimeError) as error:
            raise ClusterError(f"The Dask scheduler at {address} has stopped: {error}") from None
        if had_workers and not has_workers:
            # This is shown whatever the filters say: waiting is no reason to refuse a model.
            notice = WgtoonWarning(f"The scheduler at {address} has no workers. Waiting for one.")
            warnings.showwarning(notice, WgtoonWarning, __file__, 0)
        had_workers = has_workers
