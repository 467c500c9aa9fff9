"""A glTF file's JSON and buffers."""

import base64
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

import numpy as np

from wgsl.errors import InvalidValueError, WgtoonError
from wgtoon.loaders.references import read_reference

Json: TypeAlias = dict[str, Any]

# A file that requires one of these is drawn with the right shapes and base colours.
_READABLE_EXTENSIONS = (
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "VRM",
)


@contextmanager
def reporting_damage() -> Iterator[None]:
    """JSON of the wrong shape fails in ordinary ways wherever it is used; name them all once."""
    try:
        with np.errstate(all="ignore"):
            yield
    except WgtoonError:
        raise
    except KeyError as error:
        raise InvalidValueError(f"It is not valid glTF: {error} is missing or unknown.") from None
    except (
        ArithmeticError, AttributeError, IndexError, RecursionError, TypeError, ValueError,
        struct.error,
    ) as error:  # fmt: skip
        raise InvalidValueError(f"It is not valid glTF ({error}).") from None


class Document:
    def __init__(self, data: bytes, folder: Path) -> None:
        text, self._embedded = _split_glb(data) if data[:4] == b"glTF" else (data, None)
        try:
            self.json: Json = json.loads(text)
        except ValueError as error:
            raise InvalidValueError(f"It is neither GLB nor glTF JSON ({error}).") from None
        self.folder = folder
        self.notices: dict[str, None] = {}
        self._buffers: dict[int, bytes] = {}

        version = str(self.json["asset"]["version"])
        if not version.startswith("2"):
            raise InvalidValueError(f"It is glTF {version}. Export it again as glTF 2.0.")
        for name in self.json.get("extensionsRequired", ()):
            if not name.startswith(_READABLE_EXTENSIONS):
                raise InvalidValueError(
                    f"It requires the extension {name}, which wgtoon does not read. "
                    "Export it again without."
                )

    def entry(self, collection: str, index: object) -> Json:
        entries = self.json.get(collection, ())
        if type(index) is not int or not 0 <= index < len(entries):
            raise InvalidValueError(
                f"It refers to {collection}[{index}], but there are {len(entries)} {collection}."
            )
        entry: Json = entries[index]
        return entry

    def view(self, index: int) -> memoryview:
        view = self.entry("bufferViews", index)
        buffer = self.buffer(view["buffer"])
        start, length = view.get("byteOffset", 0), view["byteLength"]
        if not 0 <= start <= start + length <= len(buffer):
            raise InvalidValueError(
                f"bufferViews[{index}] reaches past the end of its buffer. Is the file cut short?"
            )
        return memoryview(buffer)[start : start + length]

    def buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.entry("buffers", index).get("uri")
            data = self._embedded if uri is None else self.read_uri(uri)
            if data is None:
                raise InvalidValueError(f"buffers[{index}] has no data.")
            self._buffers[index] = data
        return self._buffers[index]

    def read_uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return read_reference(self.folder, unquote(uri))


def _split_glb(data: bytes) -> tuple[bytes, bytes | None]:
    version, length = struct.unpack_from("<II", data.ljust(12, b"\xff"), 4)
    if length > len(data):
        raise InvalidValueError(f"It is cut short: it ends after {len(data):,} bytes.")
    if version != 2:
        raise InvalidValueError(f"It is GLB version {version}. Export it again as glTF 2.0.")
    chunks: dict[bytes, bytes] = {}
    start = 12
    while start + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, start)
        chunks.setdefault(kind, data[start + 8 : start + 8 + size])
        start += 8 + size
    return chunks[b"JSON"], chunks.get(b"BIN\0")
