"""Model files to scenes."""

import numpy as np

from wgsl.support.errors import InvalidValueError, WgtoonError, printable
from wgsl.support.files import PathLike, as_path, read_file
from wgsl.support.notices import notify
from wgtoon.core import limits
from wgtoon.core.references import as_root
from wgtoon.loaders.gltf import load_gltf
from wgtoon.loaders.obj import load_obj
from wgtoon.loaders.ply import load_ply
from wgtoon.loaders.source import Options, Source
from wgtoon.loaders.stl import load_stl
from wgtoon.scene.mesh import as_crease
from wgtoon.scene.scene import Scene

_LOADERS = {
    **dict.fromkeys((".gltf", ".glb", ".vrm"), load_gltf),
    ".obj": load_obj,
    ".stl": load_stl,
    ".ply": load_ply,
}
_UPRIGHT = {
    "y": np.eye(4),
    "z": np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]]),
}


def load(
    path: PathLike,
    root: PathLike | None = None,
    *,
    up: str = "y",
    scene: int | str | None = None,
    shade_unlit: bool = False,
    crease_angle: float | None = None,
) -> Scene:
    """Reads a glTF, GLB, VRM, OBJ, STL or PLY file. One with no lights gets the default sun.

    Whatever is left out or repaired is reported as a `WgtoonWarning`.

    Args:
        root: Also allows the files that the model names in or below this folder. Without it, they
            must be in or below the model's folder, or in a texture folder one level up.
        up: The axis that points up in the file: "y", or "z" as in most CAD programs.
        scene: The name or number of one of a glTF file's scenes, instead of its default one.
        shade_unlit: Shades the materials that the file marks as unlit.
        crease_angle: Where the file has no normals, edges that bend by more degrees stay sharp.
            By default the angle suits each mesh.
    """
    file = as_path(path)
    if (upright := _UPRIGHT.get(str(up).strip().lower())) is None:
        raise InvalidValueError(f'up must be "y" or "z", not {up!r}.')
    options = Options(upright, scene, bool(shade_unlit), as_crease(crease_angle))
    loader = _LOADERS.get(file.suffix.lower())
    if loader is None and file.is_file():
        raise InvalidValueError(f"{file} is not a model we read. Use {', '.join(_LOADERS)}.")
    source = Source(file, read_file(file, limits.FILE_BYTES), as_root(root))
    assert loader is not None
    try:
        loaded = loader(source, options)
    except WgtoonError as error:
        raise type(error)(printable(f"{file}: {error}")) from None
    except MemoryError:
        raise InvalidValueError(f"{file}: There is not enough memory to load it.") from None
    for notice in source.notices:
        notify(f"{file}: {notice}")
    loaded.sources = source.references.files
    return loaded
