"""A glTF file's JSON and buffers."""

import base64
import json
import struct
from typing import Any, TypeAlias
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError, MissingFileError
from wgtoon.core.references import References
from wgtoon.loaders.source import Source

Json: TypeAlias = dict[str, Any]
Bytes: TypeAlias = NDArray[np.uint8]
"""An array is used because it slices without a copy and, unlike a memoryview, can be pickled."""

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
# A file that requires one of these is drawn with the right shapes and base colours.
_READABLE_EXTENSIONS = (
    *MESHOPT,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "VRM",
)


def extension(entry: Json, *names: str) -> Json:
    """The first of these extensions that the entry has, or an empty dictionary."""
    extensions = entry.get("extensions") or {}
    return next((extensions[name] for name in names if name in extensions), {})


def unused_name(name: str, index: int, taken: dict[str, Any]) -> str:
    while name in taken:
        name = f"{name}.{index}"
    return name


def note_uris(document: Json, references: References) -> None:
    """Notes every file that the document names, including those that nothing uses."""
    pending = [document.get(key) for key in ("buffers", "images", "extensions")]
    while pending:
        if isinstance(value := pending.pop(), list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if isinstance(uri := value.get("uri"), str) and uri[:5].lower() != "data:":
                for spelling in {uri, _unquoted(uri)}:
                    references.note(spelling)


def _unquoted(uri: str) -> str:
    return unquote(uri, errors="surrogateescape")


class Document:
    def __init__(self, source: Source, data: bytes) -> None:
        text, self._embedded = _split_glb(data) if data[:4] == b"glTF" else (data, None)
        try:
            self.json: Json = json.loads(text)
        except ValueError as error:
            raise InvalidValueError(f"It is neither GLB nor glTF JSON ({error}).") from None
        self._source: Source | None = source
        self.budget = source.geometry
        self._buffers: dict[int, Bytes] = {}
        self._unpacked: dict[int, Bytes] = {}

        asset = self.json["asset"]
        note_uris(self.json, source.references)
        version = str(asset.get("minVersion", asset["version"]))
        if version.partition(".")[0] != "2" or ("minVersion" in asset and version != "2.0"):
            raise InvalidValueError(f"It is glTF {version}. Export it again as glTF 2.0.")
        for name in self.json.get("extensionsRequired", ()):
            if not name.startswith(_READABLE_EXTENSIONS):
                raise InvalidValueError(
                    f"It requires the extension {name}, which wgtoon does not read. "
                    "Export it again without."
                )

    @property
    def source(self) -> Source:
        assert self._source is not None
        return self._source

    def __getstate__(self) -> dict[str, object]:
        """Clips and morph targets keep the document, and need only the buffers that it has read."""
        return vars(self) | {"_source": None}

    def entry(self, collection: str, index: object, owner: Json | None = None) -> Json:
        entries = (self.json if owner is None else owner).get(collection, ())
        if type(index) is not int or not 0 <= index < len(entries):
            raise InvalidValueError(
                f"It refers to {collection}[{index}], but there are {len(entries)} {collection}."
            )
        entry: Json = entries[index]
        return entry

    def view(self, index: int) -> Bytes:
        view = self.entry("bufferViews", index)
        if not (packed := extension(view, *MESHOPT)):
            return self._slice(view, index)
        if index not in self._unpacked:
            self._unpacked[index] = self._unpack(packed, index)
        return self._unpacked[index]

    def keep(self, accessor: int) -> None:
        """Reads an accessor's buffers now, since the files may be gone by the time it is used."""
        entry = self.entry("accessors", accessor)
        sparse = entry.get("sparse", {})
        for stored in (entry, sparse.get("indices", {}), sparse.get("values", {})):
            if "bufferView" in stored:
                self.view(stored["bufferView"])

    def read_uri(self, uri: str) -> bytes:
        if uri[:5].lower() == "data:":
            kind, _, text = uri.partition(",")
            data = unquote_to_bytes(text) if "%" in text else text.encode()
            return base64.b64decode(data + b"==") if kind.endswith(";base64") else data
        try:
            return self.source.read(_unquoted(uri))
        except MissingFileError:
            return self.source.read(uri)  # Some exporters leave a name's own % signs as they are.

    def _slice(self, view: Json, index: int) -> Bytes:
        buffer = self._buffer(view["buffer"])
        start, length = view.get("byteOffset", 0), view["byteLength"]
        if not 0 <= start <= start + length <= len(buffer):
            raise InvalidValueError(
                f"bufferViews[{index}] reaches past the end of its buffer. Is the file cut short?"
            )
        return buffer[start : start + length]

    def _buffer(self, index: int) -> Bytes:
        uri = self.entry("buffers", index).get("uri")
        if index not in self._buffers:
            data = self._embedded if uri is None else np.frombuffer(self.read_uri(uri), np.uint8)
            if data is None:
                raise InvalidValueError(f"buffers[{index}] has no data.")
            self._buffers[index] = data
        return self._buffers[index]

    def _unpack(self, packed: Json, index: int) -> Bytes:
        import meshopt

        data, count, stride = self._slice(packed, index), packed["count"], packed["byteStride"]
        self.budget.spend(int(count) * int(stride))
        try:
            rows = meshopt.decode_gltf_buffer(
                data, count, stride, packed["mode"], packed.get("filter")
            )
        except (RuntimeError, ValueError) as error:
            raise InvalidValueError(
                f"The meshopt data of bufferViews[{index}] is damaged ({error})."
            ) from None
        return np.frombuffer(rows, np.uint8)


def _split_glb(data: bytes) -> tuple[bytes, Bytes | None]:
    version, length = struct.unpack("<II", data[4:12].ljust(8, b"\xff"))
    if length > len(data):
        raise InvalidValueError(f"It is cut short: it ends after {len(data):,} bytes.")
    if version != 2:
        raise InvalidValueError(f"It is GLB version {version}. Export it again as glTF 2.0.")
    whole = np.frombuffer(data, np.uint8)
    chunks: dict[bytes, Bytes] = {}
    start = 12
    for _ in range(2):  # Any later chunk belongs to an extension.
        if start + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, start)
            chunks.setdefault(kind, whole[start + 8 : start + 8 + size])
            start += 8 + size
    return chunks[b"JSON"].tobytes().rstrip(b"\0"), chunks.get(b"BIN\0")
