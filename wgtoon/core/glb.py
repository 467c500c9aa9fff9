"""Builds a GLB file."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_COMPONENTS = {"u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}}
        self._binary = bytearray()

    def add(self, collection: str, entry: dict[str, Any]) -> int:
        self.json.setdefault(collection, []).append(entry)
        return len(self.json[collection]) - 1

    def view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, values: ArrayLike, dtype: str = "f4") -> int:
        rows = np.asarray(values, "<" + dtype)
        rows = rows.reshape(len(rows), -1)
        shape: dict[str, Any] = {"count": len(rows), "type": _TYPES[rows.shape[1]]}
        shape |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        view = self.view(rows.tobytes())
        return self.add(
            "accessors", {"bufferView": view, "componentType": _COMPONENTS[dtype], **shape}
        )

    def to_bytes(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self._binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        if (size := 28 + len(text) + len(self._binary)) >= 2**32:
            raise ValueError("it unpacks to more than 4 GiB")
        header = struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON")
        return b"".join(
            [header, text, struct.pack("<I4s", len(self._binary), b"BIN\0"), self._binary]
        )
