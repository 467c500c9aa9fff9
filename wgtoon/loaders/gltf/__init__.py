"""glTF 2.0, GLB and VRM."""

import warnings
from pathlib import Path

from wgsl.errors import WgtoonWarning
from wgtoon.loaders.gltf.document import Document, reporting_damage
from wgtoon.loaders.gltf.nodes import build_scene
from wgtoon.scene.scene import Scene


def load_gltf(data: bytes, path: Path, crease_angle: float | None) -> Scene:
    with reporting_damage():
        document = Document(data, path.parent)
        scene = build_scene(document, crease_angle)
    for notice in document.notices:
        warnings.warn(f"{path}: {notice}", WgtoonWarning, stacklevel=3)
    return scene
