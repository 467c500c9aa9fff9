"""Skins and morphs a page's vertices on the GPU."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from wgtoon.core.arrays import Floats
from wgtoon.renderer import layouts, pipelines
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.pages import Page, Slot
from wgtoon.scene.geometry import Geometry
from wgtoon.scene.pose import Pose

_RUN_LENGTH = 256


class Poser:
    """For the visible deforming nodes of one page, given as rows of the layout with their slots."""

    def __init__(self, gpu: Gpu, pose: Pose, members: Sequence[tuple[int, Slot]]) -> None:
        self._rows = [row for row, _ in members]
        self._page = page = members[0][1].page
        uploads = gpu.once(_rest_uploads)
        if page not in uploads:
            uploads[page] = _upload_rest(gpu, page)
        rest, first_floats = uploads[page]

        runs, first_weight = [], 0
        for row, slot in members:
            geometry = pose.layout.placed[row].mesh.geometry
            influences, targets = _counts(geometry)
            stride, count = 10 + 2 * influences + 6 * targets, len(geometry.positions)
            shared = (influences, targets, first_weight, row in pose.joints)
            for at in range(0, count, _RUN_LENGTH):
                first_row = first_floats[geometry.digest] + at * stride
                runs.append(
                    (slot.first_vertex + at, min(_RUN_LENGTH, count - at), first_row, *shared)
                )
            first_weight += sum(each.size for each in _palette(pose, row))

        self._run_count = len(runs)
        self._palette = gpu.device.create_buffer(size=4 * first_weight, usage="STORAGE|COPY_DST")
        self._pipeline = gpu.once(pipelines.pose, page.mapped)
        self._bind_group = layouts.bind(
            gpu,
            layouts.POSE,
            gpu.upload(np.array(runs, np.uint32), "STORAGE"),
            rest,
            self._palette,
            *page.streams[:2],
            page.streams[4] if page.mapped else gpu.upload(bytes(16), "STORAGE"),
        )

    def take(self, recorder: Recorder, pose: Pose) -> None:
        if self._page.pose == pose.serial:
            return
        values = [each.ravel() for row in self._rows for each in _palette(pose, row)]
        recorder.write(self._palette, np.concatenate(values, dtype=np.float32).tobytes())
        compute_pass = recorder.encoder.begin_compute_pass()
        compute_pass.set_pipeline(self._pipeline)
        compute_pass.set_bind_group(0, self._bind_group)
        compute_pass.dispatch_workgroups(self._run_count)
        compute_pass.end()
        recorder.unless_submitted(self._forget)
        self._page.pose = pose.serial

    def _forget(self) -> None:
        self._page.pose = None


def _palette(pose: Pose, row: int) -> list[Floats]:
    weights = [pose.morph_weights[row]] if row in pose.morph_weights else []
    return weights + ([pose.joints[row][:, :3]] if row in pose.joints else [])


def _counts(geometry: Geometry) -> tuple[int, int]:
    """Joints per vertex, and morph targets."""
    joints, morphs = geometry.joints, geometry.morphs
    return 0 if joints is None else joints.shape[1], 0 if morphs is None else morphs.shape[1]


def _rest_uploads(_: Gpu) -> WeakKeyDictionary[Page, tuple[wgpu.GPUBuffer, dict[bytes, int]]]:
    return WeakKeyDictionary()


def _upload_rest(gpu: Gpu, page: Page) -> tuple[wgpu.GPUBuffer, dict[bytes, int]]:
    """The rows that passes/pose.wgsl reads, and where each distinct geometry's begin."""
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
