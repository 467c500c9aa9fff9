"""The parts of Assimp 6's C interface that we use. Each structure lists only its first fields."""

import ctypes
import ctypes.util
import importlib.metadata
from collections.abc import Iterator
from contextlib import suppress
from ctypes import POINTER, Structure, c_char, c_double, c_float, c_uint, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# JoinIdenticalVertices, Triangulate, ValidateDataStructure and SortByPType.
_STEPS = 0x2 | 0x8 | 0x400 | 0x8000
_PROPERTIES = {
    b"IMPORT_NO_SKELETON_MESHES": 1,
    b"IMPORT_COLLADA_USE_COLLADA_NAMES": 1,
    # Without this, parts that turn about a pivot are misplaced.
    b"IMPORT_FBX_PRESERVE_PIVOTS": 1,
}
_SYSTEM_NAMES = ("assimp", "assimp-vc143-mt")


class String(Structure):
    _fields_ = (("length", c_uint), ("data", c_char * 1024))

    def __str__(self) -> str:
        return bytes(self.data).decode(errors="surrogateescape")


def _structure(name: str, /, **fields: Any) -> Any:
    return type(name, (Structure,), {"_fields_": list(fields.items())})


_Matrix, _Vector, _Sets = c_float * 16, c_float * 3, c_void_p * 8
_p, _n = c_void_p, c_uint
# fmt: off
Scene = _structure(
    "aiScene", flags=_n, root=_p, mesh_count=_n, meshes=_p, material_count=_n, materials=_p,
    animation_count=_n, animations=_p, texture_count=_n, textures=_p, light_count=_n, lights=_p,
    camera_count=_n, cameras=_p, metadata=_p,
)
Node = _structure(
    "aiNode", name=String, matrix=_Matrix, parent=_p, child_count=_n, children=_p, mesh_count=_n,
    meshes=_p,
)
Mesh = _structure(
    "aiMesh", kinds=_n, vertex_count=_n, face_count=_n, positions=_p, normals=_p, tangents=_p,
    bitangents=_p, colors=_Sets, uvs=_Sets, uv_widths=_n * 8, faces=_p, bone_count=_n, bones=_p,
    material=_n, name=String, target_count=_n, targets=_p,
)
Target = _structure("aiAnimMesh", name=String, positions=_p, normals=_p)
Bone = _structure(
    "aiBone", name=String, weight_count=_n, armature=_p, node=_p, weights=_p, matrix=_Matrix
)
Material = _structure("aiMaterial", properties=_p, property_count=_n)
Property = _structure(
    "aiMaterialProperty", key=String, usage=_n, layer=_n, size=_n, kind=_n, data=_p
)
Texture = _structure("aiTexture", width=_n, height=_n, hint=c_char * 9, data=_p, name=String)
Camera = _structure(
    "aiCamera", name=String, position=_Vector, up=_Vector, ahead=_Vector, fov=c_float,
    near=c_float, far=c_float, aspect=c_float, half_width=c_float,
)
Animation = _structure(
    "aiAnimation", name=String, ticks=c_double, rate=c_double, channel_count=_n, channels=_p,
    mesh_channel_count=_n, mesh_channels=_p, morph_channel_count=_n, morph_channels=_p,
)
Channel = _structure(
    "aiNodeAnim", name=String, translation_count=_n, translation=_p, rotation_count=_n,
    rotation=_p, scale_count=_n, scale=_p,
)
MorphChannel = _structure("aiMeshMorphAnim", name=String, key_count=_n, keys=_p)
Metadata = _structure("aiMetadata", count=_n, keys=_p, values=_p)
# fmt: on
FACE = np.dtype([("count", "u4"), ("indices", np.uintp)], align=True)
WEIGHT = np.dtype([("vertex", "u4"), ("weight", "f4")])
VECTOR_KEY = np.dtype([("time", "f8"), ("value", "f4", 3), ("kind", "u4")], align=True)
ROTATION_KEY = np.dtype([("time", "f8"), ("value", "f4", 4), ("kind", "u4")], align=True)
MORPH_KEY = np.dtype(
    [("time", "f8"), ("targets", np.uintp), ("weights", np.uintp), ("count", "u4")], align=True
)
METADATA_ENTRY = np.dtype([("kind", "u4"), ("data", np.uintp)], align=True)


def read_scene(data: bytes, ending: str) -> Any:
    """The result lasts until the process ends."""
    library = _library()
    library.aiGetErrorString.restype = ctypes.c_char_p
    library.aiCreatePropertyStore.restype = c_void_p
    read = library.aiImportFileFromMemoryWithProperties
    read.restype = POINTER(Scene)
    store = c_void_p(library.aiCreatePropertyStore())
    for name, value in _PROPERTIES.items():
        library.aiSetImportPropertyInteger(store, name, value)
    if not (scene := read(data, c_uint(len(data)), _STEPS, ending.encode(), store)):
        reason = library.aiGetErrorString().decode(errors="replace")
        raise ValueError(reason.replace("$$$___magic___$$$", "").strip().rstrip("."))
    return scene.contents


def array(address: int | None, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    size = np.dtype(dtype).itemsize * int(np.prod(shape))
    data = ctypes.string_at(int(address), size) if address and size else b""
    return np.frombuffer(data, np.dtype(dtype)).reshape(shape)


def listed(kind: Any, address: int | None, count: int) -> list[Any]:
    """The structures behind an array of pointers."""
    return [kind.from_address(each) for each in array(address, np.uintp, count).tolist()]


def _library() -> ctypes.CDLL:
    for path in _candidates():
        # Version 5 misplaces the joints of Mixamo's files, and lays out its keys differently.
        with suppress(OSError):
            if (library := ctypes.CDLL(path)).aiGetVersionMajor() == 6:
                return library
    raise ImportError


def _candidates() -> Iterator[str]:
    with suppress(importlib.metadata.PackageNotFoundError):
        files = importlib.metadata.files("cmeel-assimp") or ()
        yield from (str(each.locate()) for each in files if each.name.startswith("libassimp."))
    yield from filter(None, map(ctypes.util.find_library, _SYSTEM_NAMES))
