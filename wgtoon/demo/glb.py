"""The demo scene as a GLB file, for engines that can only be given a file."""

import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.files import write_together
from wgtoon.demo import demo_scene

_FLOAT, _UNSIGNED_INT = 5126, 5125


def write_demo(path: Path) -> None:
    """Each part becomes a node with its own name and colour, so that overrides still match."""
    lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
    binary = bytearray()

    def add(collection: str, **entry: Any) -> int:
        lists[collection].append(entry)
        return len(lists[collection]) - 1

    def accessor(rows: NDArray[Any], kind: str, component: int) -> int:
        view = add("bufferViews", buffer=0, byteOffset=len(binary), byteLength=rows.nbytes)
        binary.extend(rows.tobytes())
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        shape = {"componentType": component, "count": len(rows), "type": kind}
        return add("accessors", bufferView=view, **shape, **bounds)

    pose = demo_scene().pose()
    for (node, mesh, *_), matrix in zip(pose.layout.placed, pose.matrices, strict=True):
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals}
        attributes = {key: accessor(each, "VEC3", _FLOAT) for key, each in arrays.items()}
        primitives = []
        for first, count, paint in mesh.parts:
            corners = mesh.faces[first : first + count].astype(np.uint32).reshape(-1, 1)
            color = {"baseColorFactor": paint.color}
            material = add("materials", name=paint.name, pbrMetallicRoughness=color)
            indices = accessor(corners, "SCALAR", _UNSIGNED_INT)
            primitives.append({"attributes": attributes, "indices": indices, "material": material})
        shape = add("meshes", primitives=primitives)
        add("nodes", name=node.name, mesh=shape, matrix=matrix.T.ravel().tolist())
    add("scenes", nodes=list(range(len(lists["nodes"]))))
    add("buffers", byteLength=len(binary))

    text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, **lists}).encode()
    chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(binary)))
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    write_together({path: struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body})
