"""glTF cameras."""

import math
from collections.abc import Mapping

from wgsl.params.values import as_number
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats, normalized
from wgtoon.loaders.gltf.document import Document, Json, unused_name
from wgtoon.scene.camera import Camera
from wgtoon.scene.pose import Sphere


def read_cameras(
    document: Document, placed: Mapping[int, tuple[Json, Floats]], model: Sphere
) -> dict[str, tuple[int, Camera]]:
    """Each with its node's row, under that node's name, or else its own name or number."""
    cameras: dict[str, tuple[int, Camera]] = {}
    for row, (node, matrix) in placed.items():
        if "camera" in node:
            entry = document.entry("cameras", node["camera"])
            name = str(node.get("name") or entry.get("name") or node["camera"])
            try:
                cameras[unused_name(name, len(cameras), cameras)] = (
                    row,
                    _camera(entry, matrix, model),
                )
            except InvalidValueError as error:
                document.source.notice(f'The camera "{name}" was left out. {error}')
    return cameras


def _camera(entry: Json, matrix: Floats, model: Sphere) -> Camera:
    position, up, back = matrix[:3, 3], normalized(matrix[:3, 1]), normalized(matrix[:3, 2])
    # Aimed at the depth of the model, so that a viewer orbits round the right place.
    depth = max(float((position - model.center) @ back), 0.1 * model.radius) or 1
    target = position - depth * back
    if entry["type"] == "orthographic":
        half_height = as_number(entry["orthographic"]["ymag"], "ymag")
        return Camera.orthographic(position, target, 2 * abs(half_height), up)
    fov = math.degrees(as_number(entry["perspective"]["yfov"], "yfov"))
    return Camera.perspective(position, target, fov, up)
