"""The cameras that came with a model, where its clips have moved them."""

from dataclasses import replace

import numpy as np

from wgsl.params.values import as_vector
from wgsl.support.errors import InvalidValueError, suggest
from wgtoon.core.arrays import transformed
from wgtoon.scene.camera import Camera
from wgtoon.scene.humanoid.recognition import weighted_rows
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import with_ancestors


def camera_at(scene: Scene, name: str, clip: str | None, time: float) -> Camera:
    """A camera with a clip of its own plays that one, unless `clip` moves it."""
    camera, model = _find(scene, name)
    if model is None:
        return camera
    row, loaded = model.rig.cameras[name]
    if (node := model.node(row)) is None:
        return camera
    if clip not in model.rig.clips or not _moves(model, str(clip), model.rig.skeleton.path_to(row)):
        clip = own_clip_of(scene, name) or clip
    matrix = scene.pose(clip, time).world[node.index] @ np.linalg.pinv(loaded)
    position, target = transformed(matrix, np.array([camera.position, camera.target])).tolist()
    up = as_vector(matrix[:3, :3] @ camera.up, "up")
    return replace(camera, position=tuple(position), target=tuple(target), up=up)


def own_clip_of(scene: Scene, name: str) -> str | None:
    """The first clip that moves the camera by a node that carries nothing visible."""
    if (model := _find(scene, name)[1]) is None:
        return None
    skeleton, carries = model.rig.skeleton, weighted_rows(model)
    carries[[row for row, _ in model.with_meshes()]] = True
    carries = with_ancestors(carries, skeleton.climbs)
    rows = [row for row in skeleton.path_to(model.rig.cameras[name][0]) if not carries[row]]
    return next((clip for clip in model.rig.clips if _moves(model, clip, rows)), None)


def _moves(model: Model, clip: str, rows: list[int]) -> bool:
    return bool(np.isin(rows, model.rig.clips[clip].moved_rows).any())


def _find(scene: Scene, name: str) -> tuple[Camera, Model | None]:
    if name not in scene.cameras:
        raise InvalidValueError(
            f"There is no camera called {name!r}. {suggest(name, scene.cameras)}"
        )
    models = (model for model in scene.layout().models if name in model.rig.cameras)
    return scene.cameras[name], next(models, None)
