"""Moves the GPU's copy of the scene to the frame's pose, for all the passes that follow."""

from collections import defaultdict
from collections.abc import Mapping
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgsl.compose.shader import Shader, constants, library
from wgsl.params.values import Vector
from wgtoon.core.arrays import Floats
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import compute_pipeline
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.layouts import SKINNING_RUN
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.meshes import Page
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.layout import Layout, Placed
from wgtoon.scene.pose import Pose

POSE = "pose"
RUN_LENGTH = 256


class SkinningPass(Pass):
    """Writes the instances' matrices, and skins and morphs vertices in place."""

    label = "skinning"
    writes = (POSE,)

    def prepare(self, frame: Frame) -> None:
        frame.scene.derived(_skinned_pages)

    def record(self, frame: Frame) -> None:
        pose = frame.snapshot.pose
        casts = any(light.shadows for light in frame.snapshot.lights)
        frame.scene.instances.update(frame.recorder, pose, frame.origin, casts)
        if pose.layout.deforming:
            for page in frame.scene.derived(_skinned_pages):
                page.update(frame.recorder, pose, frame.origin, self.label)


class _SkinnedPage:
    def __init__(self, gpu: Gpu, page: Page, layout: Layout, members: Mapping[int, int]) -> None:
        """`members` gives the first vertex of each deforming row of the layout in this page."""
        self._rows, self._page = list(members), page
        uploads = gpu.cached(_rest_uploads)
        if page not in uploads:
            uploads[page] = _upload_rest(gpu, page)
        rest, first_floats = uploads[page]

        runs, first_weight = [], 0
        for row, first_vertex in members.items():
            placed = layout.placed[row]
            geometry = placed.mesh.geometry
            influences, targets = _counts(geometry)
            stride, count = 10 + 2 * influences + 6 * targets, len(geometry.positions)
            runs += [
                SKINNING_RUN.pack(
                    first_vertex=first_vertex + at,
                    vertex_count=min(RUN_LENGTH, count - at),
                    first_row=first_floats[geometry.digest] + at * stride,
                    influence_count=influences,
                    target_count=targets,
                    first_weight=first_weight,
                    skinned=placed.node.skin is not None,
                )
                for at in range(0, count, RUN_LENGTH)
            ]
            first_weight += _palette_length(placed)

        self._run_count = len(runs)
        self._palette = gpu.buffer(4 * first_weight, "STORAGE|COPY_DST")
        tangents = page.buffer("tangent") if "tangent" in page.attributes else None
        switches = constants(RUN_LENGTH=RUN_LENGTH, HAS_TANGENTS=tangents is not None)
        sources = (*shaders.files("passes", "skinning"), SKINNING_RUN.source, switches)
        self._pipeline = gpu.recent(compute_pipeline, Shader((*sources, *library())), "pose")
        resources = {
            "runs": gpu.upload(b"".join(runs), "STORAGE"),
            "rest": rest,
            "palette": self._palette,
            "positions": page.buffer("position"),
            "normals": page.buffer("normal"),
            "tangents": tangents or gpu.buffer(16, "STORAGE"),
        }
        self._bind_group = self._pipeline.bind(gpu, 0, resources)

    def update(self, recorder: Recorder, pose: Pose, origin: Vector, label: str) -> None:
        if not recorder.must_update(self._page.posed, (pose.serial, origin)):
            return
        values = [each.ravel() for row in self._rows for each in _palette(pose, row, origin)]
        recorder.write(self._palette, np.concatenate(values, dtype=np.float32).tobytes())
        compute_pass = recorder.compute_pass(label)
        compute_pass.set_pipeline(self._pipeline.handle)
        compute_pass.set_bind_group(0, self._bind_group)
        compute_pass.dispatch_workgroups(self._run_count)
        compute_pass.end()


def _skinned_pages(scene: GpuScene) -> list[_SkinnedPage]:
    members: dict[Page, dict[int, int]] = defaultdict(dict)
    for item in scene.items:
        if scene.layout.placed[item.row].node.deforms:
            members[item.slot.page][item.row] = item.slot.first_vertex
    return [_SkinnedPage(scene.gpu, page, scene.layout, each) for page, each in members.items()]


def _palette(pose: Pose, row: int, origin: Vector) -> list[Floats]:
    weights = [pose.morph_weights[row]] if row in pose.morph_weights else []
    if row not in pose.joints:
        return weights
    joints = pose.joints[row][:, :3]
    return [*weights, joints - np.outer(origin, (0, 0, 0, 1)) if any(origin) else joints]


def _palette_length(placed: Placed) -> int:
    weights, skin = placed.node.morph_weights, placed.node.skin
    return (0 if weights is None else len(weights)) + (12 * len(skin.joints) if skin else 0)


def _counts(geometry: Geometry) -> tuple[int, int]:
    """Joints per vertex, and morph targets."""
    joints, morphs = geometry.joints, geometry.morphs
    return 0 if joints is None else joints.shape[1], 0 if morphs is None else morphs.shape[1]


def _rest_uploads(_: Gpu) -> WeakKeyDictionary[Page, tuple[wgpu.GPUBuffer, dict[bytes, int]]]:
    return WeakKeyDictionary()


def _upload_rest(gpu: Gpu, page: Page) -> tuple[wgpu.GPUBuffer, dict[bytes, int]]:
    """The rows that passes/skinning.wgsl reads, and where each distinct geometry's begin."""
    tables, first_floats, size = [], {}, 0
    for digest, geometry in {each.digest: each for each in page.geometries}.items():
        count = len(geometry.positions)
        tangents = np.zeros((count, 4)) if geometry.tangents is None else geometry.tangents
        columns = (geometry.positions, geometry.normals, tangents)
        optional = (geometry.joints, geometry.weights, geometry.morphs)
        present = [each.reshape(count, -1) for each in (*columns, *optional) if each is not None]
        tables.append(np.hstack(present, dtype=np.float32).ravel())
        first_floats[digest], size = size, size + len(tables[-1])
    return gpu.upload(np.concatenate(tables), "STORAGE"), first_floats
