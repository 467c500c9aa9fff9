"""Model files to scenes."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from wgsl.support.errors import InvalidValueError, WgtoonError, printable
from wgsl.support.files import PathLike, as_path
from wgsl.support.notices import notify
from wgtoon.core.references import as_root
from wgtoon.loaders.bvh import load_bvh
from wgtoon.loaders.converted import KINDS, load_converted
from wgtoon.loaders.gltf import load_gltf
from wgtoon.loaders.obj import load_obj
from wgtoon.loaders.ply import load_ply
from wgtoon.loaders.source import Options, Source
from wgtoon.loaders.stl import load_stl
from wgtoon.scene.mesh import as_crease
from wgtoon.scene.scene import Scene

_Loaders = Mapping[str, Callable[[Source, Options], Scene]]
_LOADERS: _Loaders = {
    **dict.fromkeys((".gltf", ".glb", ".vrm"), load_gltf),
    ".obj": load_obj,
    ".stl": load_stl,
    ".ply": load_ply,
    **dict.fromkeys(KINDS, load_converted),
}
MOTION_LOADERS: _Loaders = {
    **dict.fromkeys((".vrma", ".glb", ".gltf"), load_gltf),
    ".bvh": load_bvh,
    **dict.fromkeys((".fbx", ".dae"), load_converted),
}
ONLY_MOTION = MOTION_LOADERS.keys() - _LOADERS.keys()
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
    """Reads a glTF, GLB, VRM, FBX, OBJ, STL, PLY, Collada, PMX or STEP file.

    One with no lights gets the default sun. Whatever is left out or repaired is reported as a
    `WgtoonWarning`.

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
    if file.suffix.lower() in ONLY_MOTION:
        raise InvalidValueError(f"{file} holds only motion. Give it to a model with --clip.")
    return _read(file, root, options, _LOADERS, "a model")


def load_for_motion(file: Path, root: PathLike | None) -> Scene:
    options = Options(_UPRIGHT["y"], None, False, None, only_motion=True)
    return _read(file, root, options, MOTION_LOADERS, "a file of clips that")


def _read(
    file: Path, root: PathLike | None, options: Options, loaders: _Loaders, kind: str
) -> Scene:
    loader = loaders.get(file.suffix.lower())
    if loader is None and file.is_file():
        raise InvalidValueError(f"{file} is not {kind} we read. Use {', '.join(loaders)}.")
    source = Source(file, as_root(root))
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
