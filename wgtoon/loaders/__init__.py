"""Model files to scenes."""

from wgsl.errors import InvalidValueError, WgtoonError
from wgsl.files import PathLike, as_path, read_file
from wgtoon import limits
from wgtoon.loaders.gltf import load_gltf
from wgtoon.loaders.simple import load_simple
from wgtoon.scene.mesh import as_crease
from wgtoon.scene.scene import Scene

_LOADERS = {
    **dict.fromkeys((".gltf", ".glb", ".vrm"), load_gltf),
    **dict.fromkeys((".obj", ".stl", ".ply"), load_simple),
}


def load(path: PathLike, *, crease_angle: float | None = None) -> Scene:
    """Reads a glTF, GLB, VRM, OBJ, STL or PLY file into a scene lit by the default sun.

    Where the file has no normals, edges that bend by more than `crease_angle` degrees stay sharp.
    By default the angle suits each mesh.
    """
    file = as_path(path)
    loader = _LOADERS.get(file.suffix.lower())
    if loader is None and file.is_file():
        raise InvalidValueError(f"{file} is not a model we read. Use {', '.join(_LOADERS)}.")
    data = read_file(file, limits.FILE_BYTES)
    assert loader is not None
    try:
        if not data:
            raise InvalidValueError("The file is empty.")
        return loader(data, file, as_crease(crease_angle))
    except WgtoonError as error:
        raise type(error)(f"{file}: {error}") from None
