"""A scene as a plain GLB file, for an engine that cannot read it as it is."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.params.textures import Texture
from wgtoon.core.images import encode_image
from wgtoon.scene.mesh import Part
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose

_FLOAT, _UNSIGNED_INT = 5126, 5125
_WRAPS = {"repeat": 10497, "clamp-to-edge": 33071, "mirror-repeat": 33648}
_FILTERS = {"nearest": (9728, 9984), "linear": (9729, 9987)}
"""Without mipmaps, and with them."""


def glb_of(pose: Pose) -> bytes:
    """Names are kept, so that overrides still match. Skins, morphs and normal maps are not."""
    return _Writer(pose).glb()


class _Writer:
    def __init__(self, pose: Pose) -> None:
        self._lists: dict[str, list[Any]] = defaultdict(list)
        self._data = bytearray()
        self._indices: dict[object, int] = {}
        for row, placed in enumerate(pose.layout.placed):
            node, mesh = placed.node, placed.mesh
            geometry, matrix = mesh.geometry, pose.matrices[row]
            if row in pose.joints:  # The mesh stays as it was bound, and goes with its first joint.
                matrix = pose.joints[row][0]
            arrays = {
                "POSITION": mesh.geometry.positions,
                "NORMAL": mesh.normals,
                "COLOR_0": geometry.colors,
            }
            arrays["TEXCOORD_0"] = None if geometry.uvs is None else geometry.uvs[:, :2]
            primitives = [self._primitive(mesh.faces, part, arrays) for part in mesh.parts]
            index = self._add("meshes", name=mesh.name, primitives=primitives)
            self._add("nodes", name=node.name, mesh=index, matrix=matrix.T.ravel().tolist())

    def glb(self) -> bytes:
        self._add("scenes", nodes=list(range(len(self._lists["nodes"]))))
        self._add("buffers", byteLength=len(self._data))
        text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, **self._lists}).encode()
        chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": bytes(self._data)}
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks.items())
        return struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body

    def _primitive(
        self, faces: NDArray[Any], part: Part, arrays: dict[str, NDArray[Any] | None]
    ) -> dict[str, object]:
        used, corners = np.unique(faces[part.first_face :][: part.face_count], return_inverse=True)
        given = {name: array[used] for name, array in arrays.items() if array is not None}
        return {
            "attributes": {
                name: self._accessor(each.astype("<f4")) for name, each in given.items()
            },
            "indices": self._accessor(corners.reshape(-1, 1).astype("<u4")),
            "material": self._material(part.paint),
        }

    def _material(self, paint: Paint) -> int:
        if paint not in self._indices:
            surface = {
                "baseColorFactor": paint.color,
                **self._map("baseColorTexture", paint.texture),
            }
            self._indices[paint] = self._add(
                "materials",
                name=paint.name,
                pbrMetallicRoughness=surface,
                alphaMode=paint.alpha_mode.upper(),
                alphaCutoff=paint.alpha_cutoff,
                doubleSided=paint.double_sided,
                emissiveFactor=[min(each, 1) for each in paint.emission],
                **self._map("emissiveTexture", paint.emission_map),
            )
        return self._indices[paint]

    def _map(self, name: str, texture: Texture | None) -> dict[str, object]:
        if texture is None:
            return {}
        if texture not in self._indices:
            sampling = texture.sampling
            magnify, mipmapped = _FILTERS[sampling.magnify]
            minify = mipmapped if sampling.mipmaps else magnify
            wraps = {"wrapS": _WRAPS[sampling.wrap_u], "wrapT": _WRAPS[sampling.wrap_v]}
            sampler = self._add("samplers", magFilter=magnify, minFilter=minify, **wraps)
            view = self._view(encode_image(texture.picture.pixels, ".png"))
            image = self._add("images", bufferView=view, mimeType="image/png")
            self._indices[texture] = self._add("textures", source=image, sampler=sampler)
        return {name: {"index": self._indices[texture]}}

    def _accessor(self, rows: NDArray[Any]) -> int:
        return self._add(
            "accessors",
            bufferView=self._view(rows.tobytes()),
            componentType=_FLOAT if rows.dtype.kind == "f" else _UNSIGNED_INT,
            count=len(rows),
            type=f"VEC{rows.shape[1]}" if rows.shape[1] > 1 else "SCALAR",
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def _view(self, data: bytes) -> int:
        view = self._add("bufferViews", buffer=0, byteOffset=len(self._data), byteLength=len(data))
        self._data += data + bytes(-len(data) % 4)
        return view

    def _add(self, kind: str, **entry: object) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1
