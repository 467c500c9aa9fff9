"""Stand-ins for wgpu's objects that make their calls on the browser's WebGPU.

The renderer runs unchanged on them, so the browser executes whatever shaders and passes it uses.
"""

import base64
import inspect
import itertools
import re
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import wgpu

from wgsl.support.errors import GpuError
from wgtoon.renderer.gpu.native import Attachments, TextureCopy, TextureToTexture
from wgtoon.validation.browser.chromium import Page
from wgtoon.validation.drawing import BASELINE_LIMITS

# JavaScript takes these methods' arguments as one object, and all others' in order.
_TAKES_A_DESCRIPTOR = re.compile("create_|begin_|finish")
_FLAGS = {"visibility": wgpu.ShaderStage, "write_mask": wgpu.ColorWrite}


class RemoteAdapter:
    """What `Adapter.handle` must do. A browser grants the baseline limits unless asked for more."""

    limits = BASELINE_LIMITS

    def __init__(self, page: Page) -> None:
        self.page = page
        self.ids = itertools.count()
        self.calls: deque[tuple[object, ...]] = deque()
        """Each is an object, a method, its arguments and its result. With no method, a release."""
        self._lock = threading.Lock()

    def request_device_sync(self, **_: object) -> "Remote":
        self.page.call("openDevice", number := next(self.ids))
        queue = Remote(self, f"{number}.queue", wgpu.GPUQueue, {})
        return Remote(self, number, wgpu.GPUDevice, {"queue": queue, "limits": self.limits})

    def flush(self) -> None:
        with self._lock:
            self.page.call("replay", [self.calls.popleft() for _ in range(len(self.calls))])


class Remote:
    """Calls are sent together when a result is needed. Attributes are those it was made with."""

    def __init__(
        self, adapter: RemoteAdapter, id: object, kind: type, attributes: Mapping[str, object]
    ) -> None:
        self._adapter, self._id, self._kind = adapter, id, kind
        vars(self).update(attributes)
        if kind is wgpu.GPUTexture:
            self.width, self.height, self.depth_or_array_layers = vars(self)["size"]
        weakref.finalize(self, adapter.calls.append, (id, None))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance` takes it for the real thing."""
        return self._kind

    def __getattr__(self, name: str) -> Callable[..., "Remote | None"]:
        if name.startswith("_") or not callable(getattr(self._kind, name)):
            raise AttributeError(f"A {self._kind.__name__} in the browser has no {name}.")
        return partial(self._call, name)

    def map_sync(self, _: str, offset: int = 0, size: int | None = None) -> None:
        self._adapter.flush()
        self._mapped: bytes = self._adapter.page.call("read", self._id, offset, size)

    def read_mapped(self, *, copy: bool = True) -> bytes:
        return self._mapped

    def unmap(self) -> None:
        self._mapped = b""

    def create_shader_module(self, **descriptor: object) -> "Remote | None":
        module = self._call("create_shader_module", **descriptor)
        assert module
        try:
            self._adapter.flush()
        except GpuError:
            # In naga's form, in which `Shader.error` finds the lines.
            errors = self._adapter.page.call("shaderErrors", module._id)
            if report := "\n".join("{}\n┌─ wgsl:{}:{}".format(*each) for each in errors):
                raise wgpu.GPUValidationError(report) from None
            raise
        return module

    def _call(self, name: str, *positional: object, **named: object) -> "Remote | None":
        signature = inspect.signature(getattr(self._kind, name))
        bound = signature.bind(self, *positional, **named)
        given = dict(list(bound.arguments.items())[1:])
        if _TAKES_A_DESCRIPTOR.match(name):
            arguments = [_plain(given, wgpu.BufferUsage if "buffer" in name else wgpu.TextureUsage)]
        else:
            arguments = [_plain(given.get(each)) for each in list(signature.parameters)[1:]]
            while arguments and arguments[-1] is None:
                arguments.pop()
        if name == "create_view":
            given |= {"size": self.size, "texture": self}
        elif name == "create_buffer_with_data":
            given["size"] = (memoryview(given.pop("data")).nbytes + 3) // 4 * 4
        kind = getattr(wgpu, str(signature.return_annotation), None)
        result = kind and Remote(self._adapter, next(self._adapter.ids), kind, given)
        self._adapter.calls.append((self._id, _camel_case(name), arguments, result and result._id))
        return result


def _plain(value: object, usages: Any = None) -> Any:
    """As JSON data, in the spelling of JavaScript's WebGPU."""
    if type(value) is Remote:
        return {"$object": value._id}
    if isinstance(value, (bytes, bytearray, memoryview, np.ndarray)):
        data = value.tobytes() if isinstance(value, np.ndarray) else bytes(value)
        return {"$bytes": base64.b64encode(data).decode()}
    if isinstance(value, Mapping):
        flags = _FLAGS | {"usage": usages}
        return {
            _camel_case(key): _bits(each, flags[key]) if key in flags else _plain(each)
            for key, each in value.items()
            if each is not None
        }
    if isinstance(value, (list, tuple)):
        return [_plain(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def _bits(value: str | int, flags: Any) -> int:
    if isinstance(value, int):
        return value
    return sum({int(getattr(flags, name.strip())) for name in value.split("|")})


def _camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda letter: letter[1].upper(), name)


@contextmanager
def public_calls_only() -> Iterator[None]:
    """The renderer makes some commands through wgpu's C interface, which a stand-in lacks."""
    begin = Attachments.begin

    def begin_pass(self: Attachments, encoder: Any) -> Any:
        if type(encoder) is not Remote:
            return begin(self, encoder)
        return encoder.begin_render_pass(
            label=self.label, color_attachments=self.colors, depth_stencil_attachment=self.depth
        )

    with (
        patch.object(Attachments, "begin", begin_pass),
        _copying(TextureCopy, _copy_to_buffer),
        _copying(TextureToTexture, _copy_to_texture),
    ):
        yield


def _copying(command: Any, copy: Callable[..., None]) -> AbstractContextManager[object]:
    """For stand-ins, `copy` takes the encoder and what the command was made from."""
    prepare, encode = command.__init__, command.encode

    def remember(self: Any, *arguments: object) -> None:
        self.arguments = arguments
        if type(arguments[0]) is not Remote:
            prepare(self, *arguments)

    def replay(self: Any, encoder: object) -> None:
        if type(encoder) is Remote:
            copy(encoder, *self.arguments)
        else:
            encode(self, encoder)

    return patch.multiple(command, __init__=remember, encode=replay)


def _copy_to_buffer(encoder: Any, texture: Any, buffer: Any, offset: int, row_bytes: int) -> None:
    destination = {"buffer": buffer, "offset": offset, "bytes_per_row": row_bytes}
    encoder.copy_texture_to_buffer({"texture": texture}, destination, (*texture.size[:2], 1))


def _copy_to_texture(encoder: Any, source: Any, destination: Any) -> None:
    size = (*source.size[:2], 1)
    encoder.copy_texture_to_texture({"texture": source}, {"texture": destination}, size)
