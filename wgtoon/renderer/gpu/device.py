"""One device per adapter for the whole process, and small helpers over it."""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
import wgpu
from numpy.typing import NDArray

from wgsl.compose.shader import Shader
from wgsl.support.errors import GpuError
from wgtoon.core.workers import Job, Workers
from wgtoon.renderer.gpu.adapters import Adapter, choose_adapter
from wgtoon.renderer.gpu.native import never_release

COPIERS = min(max((os.cpu_count() or 1) // 2, 1), 4)
"""One core copies a frame out more slowly than a GPU draws it."""
_COMPILERS = min((os.cpu_count() or 1) + 1, 8)

# A pipeline holds about 3 MB on a software driver. The default look takes under ten.
_RECENT_OBJECTS = 128

# OpenGL devices share one context. Freeing one unbinds the vertex array that the others draw with.
_opengl_devices: list[wgpu.GPUDevice] = []

# Elsewhere threads take turns: wgpu aborts if one waits some seconds for another's OpenGL.
_THREADED_BACKENDS = ("vulkan", "metal", "dx12")

_Made = TypeVar("_Made")


class Gpu:
    """Nothing is destroyed by hand: wgpu aborts the process if a command still refers to it."""

    def __init__(self, adapter: Adapter, **requirements: object) -> None:
        self.adapter = adapter
        try:
            self.device = adapter.handle.request_device_sync(label="wgtoon", **requirements)
        except RuntimeError as error:
            raise GpuError(f"{adapter.name} could not be started: {_words(error)}") from None
        if adapter.backend == "gl":
            _opengl_devices.append(self.device)
        with _opening:
            self._submitter, self._copiers, self._compilers = _workers()
        self._latest: Job[Any] | None = None
        self.is_lost = False
        self._lock = threading.RLock()
        self._cached: dict[Hashable, object] = {}
        self._recent: dict[Hashable, object] = {}
        self._in_use: WeakValueDictionary[Hashable, object] = WeakValueDictionary()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Held from a frame's first upload until it is queued, since frames share buffers."""
        refuse_forked()
        with self._lock, self._reporting():
            yield

    def in_order(self, work: Callable[[], _Made]) -> Job[_Made]:
        """Runs it on another thread, after every job given so far."""
        with self.exclusive():
            self._latest = job = self._start(self._submitter, work)
        return job

    def after_submits(self, work: Callable[[], _Made]) -> Job[_Made]:
        """Runs it beside other such jobs, once those given to `in_order` so far are done."""
        latest = self._latest

        def after() -> _Made:
            if latest:
                latest.wait()
            return work()

        with self.exclusive():
            return self._start(self._copiers, after)

    def build(self, work: Callable[[], _Made]) -> Job[_Made]:
        """Builds a shader or a pipeline on another thread. It may wait for earlier ones."""
        return self._start(self._compilers, work)

    def _start(self, workers: Workers, work: Callable[[], _Made]) -> Job[_Made]:
        job = workers.start(self._reporting()(work))
        if self.adapter.backend not in _THREADED_BACKENDS:
            job.wait()
        return job

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except wgpu.GPUError as error:
            reason = _words(error)
            self.is_lost = self.is_lost or "device is lost" in reason
            raise GpuError(f"{self.adapter.name} cannot draw this: {reason}") from error

    def cached(self, make: Callable[..., _Made], *arguments: object) -> _Made:
        """`make(gpu, *arguments)`, remembered for the life of the device."""
        key = (make, arguments)
        if key not in self._cached:
            self._cached[key] = make(self, *arguments)
        return cast(_Made, self._cached[key])

    def recent(self, make: Callable[..., _Made], *arguments: object) -> _Made:
        """The same, for things with endless variants: kept while in use or lately asked for."""
        key = (make, arguments)
        if (made := self._in_use.get(key)) is None:
            made = self._in_use[key] = make(self, *arguments)
        self._recent.pop(id(made), None)
        self._recent[id(made)] = made
        if len(self._recent) > _RECENT_OBJECTS:
            del self._recent[next(iter(self._recent))]
        return cast(_Made, made)

    def compile(self, shader: Shader) -> Job[wgpu.GPUShaderModule]:
        return self.recent(_compile, shader)

    def upload(self, data: NDArray[Any] | bytes, usage: str) -> wgpu.GPUBuffer:
        contiguous = data if isinstance(data, bytes) else np.ascontiguousarray(data)
        return self.device.create_buffer_with_data(data=contiguous, usage=usage)

    def buffer(self, size: int, usage: str) -> wgpu.GPUBuffer:
        return self.device.create_buffer(size=size, usage=usage)

    def texture(
        self,
        size: tuple[int, int],
        texel_format: str,
        usage: str,
        layers: int = 1,
        **options: object,
    ) -> wgpu.GPUTexture:
        return self.device.create_texture(
            size=(*size, layers), format=texel_format, usage=usage, **options
        )


@cache
def _workers() -> tuple[Workers, Workers, Workers]:
    return Workers("submitter", 1), Workers("copier", COPIERS), Workers("compiler", _COMPILERS)


def _words(error: Exception) -> str:
    return " ".join(str(error).split())


def _compile(gpu: Gpu, shader: Shader) -> Job[wgpu.GPUShaderModule]:
    def module() -> wgpu.GPUShaderModule:
        try:
            return gpu.device.create_shader_module(code=shader.text)
        except wgpu.GPUValidationError as error:
            raise shader.error(str(error)) from None

    return gpu.build(module)


_gpus: dict[Adapter, Gpu] = {}
_opening = threading.RLock()
_process: int | None = None


def shared_gpu(backend: str | Gpu | None) -> Gpu:
    """The process's device on a back end. A `Gpu`, as validation passes, is used as it is."""
    global _process
    if isinstance(backend, Gpu):
        return backend
    refuse_forked()
    with _opening:
        _process = os.getpid()
        adapter = choose_adapter(backend)
        if adapter not in _gpus or _gpus[adapter].is_lost:
            _gpus[adapter] = Gpu(adapter)
        return _gpus[adapter]


def is_forked() -> bool:
    return _process not in (None, os.getpid())


def _after_fork() -> None:
    """A child that frees its copy of an object can hang its parent, as on NVIDIA's OpenGL."""
    if is_forked():
        never_release()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


def refuse_forked() -> None:
    if is_forked():
        raise GpuError(
            "This process was forked from one that had used the GPU, and would hang. "
            'Start workers with multiprocessing.get_context("spawn").'
        )
