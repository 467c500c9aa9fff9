"""What a fitted view is to hold: which moments, and for a frame such as "face", which vertices."""

import math
from typing import NamedTuple

import numpy as np

from wgsl.params.values import as_number
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgtoon.core.arrays import Flags, Integers
from wgtoon.looks.look import matches
from wgtoon.scene.camera import MARGIN
from wgtoon.scene.humanoid.bones import FACE, PARENTS, TORSO, sided
from wgtoon.scene.humanoid.recognition import not_humanoid, recognise
from wgtoon.scene.layout import Layout
from wgtoon.scene.node import check_clip
from wgtoon.scene.points import Selection, vertices_of
from wgtoon.scene.pose import Pose
from wgtoon.scene.rigs.expressions import ExpressionLike, Weights, weights_in
from wgtoon.scene.rigs.model import Model, strongest_joints
from wgtoon.scene.scene import Scene, as_scene
from wgtoon.scene.tree import inherited

FULL = "full"
PORTRAITS = ("bust", "face")
FRAMES = (FULL, *PORTRAITS)
_BUST = (*TORSO, "neck", *sided("Shoulder"))


class Subject(NamedTuple):
    """What a view has to hold."""

    clip: str | None = None
    frame: str = FULL
    time: float | None = None
    expression: Weights = ()

    @classmethod
    def of(
        cls,
        scene: Scene,
        clip: str | None,
        frame: str | None,
        time: float | None,
        expression: ExpressionLike,
    ) -> "Subject":
        as_scene(scene)
        if clip is not None:
            check_clip(clip, scene.clips)
        moment = None if time is None else as_number(time, "time")
        return cls(clip, as_frame(frame), moment, _if_it_grows(scene, expression))


def _if_it_grows(scene: Scene, expression: ExpressionLike) -> Weights:
    """A face's expressions fit in the margin, and ignoring them keeps the camera still."""
    if not weights_in(expression):
        return ()
    pose, rest = scene.pose(expression=expression), scene.rest_pose()
    grows = (pose.radii - rest.radii).max(initial=0) > (MARGIN - 1) * rest.subject_sphere.radius
    return tuple(weights_in(expression).items()) if grows else ()


def as_frame(frame: object) -> str:
    if not isinstance(frame := FULL if frame is None else frame, str):
        raise InvalidArgumentError(f'A frame is "face", "bust", "full" or a glob, not {frame!r}.')
    return frame


def select(rest: Pose, frame: str) -> Selection | None:
    """None stands for the whole model."""
    if frame == FULL:
        return None
    if frame in PORTRAITS:
        with_heads = [model for model in rest.layout.models if "head" in recognise(model).rows]
        if not with_heads:
            raise not_humanoid(rest.layout.models)
        return _portrait(rest, with_heads, frame == "bust")
    return _matching(rest.layout, frame)


def heading_of(rest: Pose, frame: str) -> float:
    """The yaw from which a portrait is seen from the front. Other frames take the front to be 0."""
    frames = rest.bone_frames("hips") if frame in PORTRAITS else {}
    x, _, z = next(iter(frames.values()), np.eye(4))[:3, 2].tolist()
    return 90.0 * round(math.degrees(math.atan2(x, z)) / 90)


def _portrait(rest: Pose, models: list[Model], with_chest: bool) -> Selection:
    """Long hair and the arms are left to run out of the picture."""
    layout = rest.layout
    chosen: dict[int, Flags] = {}
    bones = [(model, bone, row) for model in models for bone, row in recognise(model).rows.items()]
    nodes = {(m.root.index, bone): node.index for m, bone, row in bones if (node := m.node(row))}
    labels = np.full(len(layout.nodes), -1)
    labels[list(nodes.values())] = list(nodes.values())
    owners = _labels_by_vertex(layout, inherited(labels, layout.climbs))
    heights = {row: vertices_of(rest, row)[:, 1] for row, each in owners.items() if each.max() >= 0}

    for model in models:
        own = {bone: nodes[key] for bone in PARENTS if (key := (model.root.index, bone)) in nodes}
        head = [own[bone] for bone in ("head", *FACE) if bone in own]
        on_head = {row: np.isin(owners[row], head) for row in heights}
        tops = [heights[row][each].max() for row, each in on_head.items() if each.any()]
        if not tops:
            continue
        levels = dict(zip(own, rest.world[list(own.values()), 1, 3].tolist(), strict=True))
        lowest = _lowest_level(levels, float(max(tops)), with_chest)
        if not recognise(model).humanoid:  # An animal's head hangs below its joint.
            lowest = -np.inf
        parts = head + [own[bone] for bone in (_BUST if with_chest else ["neck"]) if bone in own]
        for row, each in heights.items():
            if (inside := np.isin(owners[row], parts) & (each >= lowest)).any():
                chosen[row] = chosen.get(row, inside) | inside
    if not chosen:
        raise InvalidValueError("The model's head is hidden, so there is no face to frame.")
    return chosen


def _lowest_level(levels: dict[str, float], top: float, with_chest: bool) -> float:
    """A face runs to just below the chin, and a bust to between the shoulders and the waist."""
    head = levels.get("head", top)
    if not with_chest:
        return head - 0.3 * (top - head)
    shoulders, hips = levels.get("leftUpperArm", head), levels.get("leftUpperLeg", 2 * head - top)
    return min(shoulders - 0.33 * (shoulders - hips), head - 0.3 * (top - head))


def _matching(layout: Layout, glob: str) -> Selection:
    """Nodes with all below them, joints with the skin that they move, meshes and materials."""
    labels = np.array([0 if matches(glob, filter(None, [n.name])) else -1 for n in layout.nodes])
    for model in layout.models if glob in PARENTS else ():
        if (row := recognise(model).rows.get(glob)) and (node := model.node(row)):
            labels[node.index] = 0
    labels = inherited(labels, layout.climbs)
    chosen: dict[int, Flags] = {}
    names = [node.name for node in layout.nodes]
    for row, owners in _labels_by_vertex(layout, labels).items():
        node, mesh = layout.placed[row][:2]
        is_whole = labels[node.index] == 0 or matches(glob, filter(None, [mesh.name]))
        inside = (owners == 0) | is_whole
        for first, count, paint in mesh.parts:
            if matches(glob, filter(None, [paint.name])):
                inside[mesh.faces[first : first + count]] = True
        names += [mesh.name, *(part.paint.name for part in mesh.parts)]
        if inside.any():
            chosen[row] = inside
    if not chosen:
        known = [*FRAMES, *filter(None, names)]
        raise InvalidValueError(
            f'Nothing visible matches the frame "{glob}". {suggest(glob, known)}'
        )
    return chosen


def _labels_by_vertex(layout: Layout, labels: Integers) -> dict[int, Integers]:
    """The label of the node that carries each vertex."""
    found = {}
    for row, (node, mesh, *_) in enumerate(layout.placed):
        if node.skin:
            found[row] = labels[node.skin.joints + node.index][strongest_joints(node)]
        else:
            found[row] = np.broadcast_to(labels[node.index], len(mesh.geometry.positions))
    return found
