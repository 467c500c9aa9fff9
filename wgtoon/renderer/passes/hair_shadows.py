"""The shadow that hair or a hat casts on a face.

A shadow map would streak the face whenever the sun is low or to one side. Here the hair's outline
is drawn on a map of the face, and grown a little way downwards, as an animator would draw it.
"""

import math
from itertools import accumulate

import numpy as np
import wgpu

from wgsl.compose.shader import Shader, constants, packaged
from wgtoon.core.arrays import lengths
from wgtoon.renderer.draw.pipelines import Pipeline, render_pipeline
from wgtoon.renderer.draw.screen import ScreenDraw, bilinear, screen_shader
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.passes.base import Frame
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.hair_meshes import INSTANCE_FORMATS, VERTEX_FORMATS, HairMeshes
from wgtoon.renderer.resources.materials import alpha_use
from wgtoon.renderer.resources.targets import color_attachment, depth_attachment
from wgtoon.renderer.resources.textures import sampled
from wgtoon.renderer.resources.views import blank_view

_LABEL = "hair shadows"
_LEAST_CELL, _LARGEST_MAP = 64, 1024
_TEXELS_PER_RADIUS = 1.2
# A cell spans this many face heights: twice the HAIR_MAP_REACH of lib/hair_map.wgsl.
_CELL_HEIGHTS = 2.5
_CARRIER_BYTES = 48


def draw_hair_map(frame: Frame) -> wgpu.GPUTexture | None:
    """None if no face has such a shadow."""
    characters = frame.scene.characters
    if not (any(characters.has_hair_shadow) and frame.snapshot.lights[0].shadows):
        return None
    cell = _cell_side(frame)
    # A step reaches three texels, and each further one four times as far.
    texels = cell * float(characters.hair_shadows.max()) / _CELL_HEIGHTS
    hair_map = frame.scene.derived(_HairMap, cell, math.ceil(math.log(1 + max(texels, 1) / 1.2, 4)))
    hair_map.record(frame)
    return hair_map.texture


class _HairMap:
    """It is drawn at twice its size, and then smoothed and grown."""

    def __init__(self, scene: GpuScene, cell: int, step_count: int) -> None:
        gpu, columns = scene.gpu, scene.characters.columns
        self._meshes = scene.derived(HairMeshes)
        self._carriers = gpu.buffer(
            _CARRIER_BYTES * (self._meshes.carrier_count + 1), "STORAGE|COPY_DST"
        )
        self._lengths = gpu.buffer(4 * columns**2, "STORAGE|COPY_DST")
        self._bundle = _bundle(gpu, self._meshes, self._carriers)

        side, usage = cell * columns, "RENDER_ATTACHMENT|TEXTURE_BINDING"
        source = gpu.texture((2 * side, 2 * side), formats.OPACITY, usage, label=_LABEL)
        depth = gpu.texture((2 * side, 2 * side), formats.DEPTH, usage).create_view()
        colors = [color_attachment(source.create_view())]
        self._attachments = Attachments(_LABEL, colors, depth_attachment(depth, "discard"))
        halves = [gpu.texture((side, side), formats.OPACITY, usage) for _ in range(2)]
        strides, self._steps = [4**at for at in range(step_count)], []
        for at, stride in enumerate((0, *strides)):
            switches = constants(COLUMNS=columns, STRIDE=stride, STRIDES=sum(strides))
            inputs = {"source": source, "bilinear": gpu.cached(bilinear), "lengths": self._lengths}
            shader, source = screen_shader("hair_sweep", switches), halves[at % 2]
            entry_point = "sweep" if stride else "smooth_map"
            self._steps.append(ScreenDraw(gpu, _LABEL, shader, entry_point, source, inputs))
        self.texture = source
        self._view, self._posed, self._drawn = gpu.cached(blank_view), Recorded(), Recorded()

    def record(self, frame: Frame) -> None:
        recorder, characters, pose = frame.recorder, frame.scene.characters, frame.snapshot.pose
        shares = (characters.hair_shadows / _CELL_HEIGHTS).astype(np.float32).tobytes()
        if not recorder.must_update(self._posed, (pose.serial, shares)):
            return
        carriers = self._meshes.carriers(pose, characters.inverse_frames)
        if recorder.must_update(self._drawn, (carriers, shares)):
            recorder.write(self._carriers, carriers + bytes(_CARRIER_BYTES))
            recorder.write(self._lengths, shares)
            render_pass = recorder.render_pass(self._attachments)
            render_pass.execute_bundles([self._bundle])
            render_pass.end()
            for step in self._steps:
                step.record(recorder, self._view)


def _cell_side(frame: Frame) -> int:
    """Enough for the largest face in the picture."""
    characters, camera = frame.scene.characters, frame.snapshot.camera
    sizes = lengths(characters.frames[:, :3, 0])
    if camera.fov is not None:
        sizes = sizes / np.maximum(lengths(characters.frames[:, :3, 3] - camera.position), 1e-30)
    pixels = sizes.max() * frame.tile.image_size[1] / 2 / camera.half_height(frame.tile.aspect)
    wanted = min(max(_TEXELS_PER_RADIUS * pixels, _LEAST_CELL), _LARGEST_MAP)
    return int(max(min(2 ** math.ceil(math.log2(wanted)), _LARGEST_MAP // characters.columns), 1))


def _bundle(gpu: Gpu, meshes: HairMeshes, carriers: wgpu.GPUBuffer) -> wgpu.GPURenderBundle:
    encoder = gpu.device.create_render_bundle_encoder(
        color_formats=[formats.OPACITY], depth_stencil_format=formats.DEPTH
    )
    groups: dict[object, list[wgpu.GPUBindGroup]] = {}
    for number, (item, mesh) in enumerate(meshes.draws):
        texture = item.paint.texture if (alpha := alpha_use(item.paint)) else None
        pipeline = gpu.recent(_pipeline, texture is not None)
        if (key := (texture, alpha)) not in groups:
            resources = {"carriers": carriers, **sampled(gpu, "base", texture, True, alpha)}
            groups[key] = [pipeline.bind(gpu, index, resources) for index in (0, 1)]
        encoder.set_pipeline(pipeline.handle)
        for index, group in enumerate(groups[key]):
            encoder.set_bind_group(index, group)
        encoder.set_vertex_buffer(0, mesh.vertices)
        encoder.set_vertex_buffer(1, meshes.instances)
        encoder.set_index_buffer(mesh.indices, "uint32")
        encoder.draw_indexed(mesh.index_count, 1, 0, 0, number)
    return encoder.finish()


def _pipeline(gpu: Gpu, textured: bool) -> Pipeline:
    files = (packaged(f"{folder}/hair_map.wgsl") for folder in ("passes", "lib"))
    buffers = [
        _buffer_layout(VERTEX_FORMATS, "vertex", 0),
        _buffer_layout(INSTANCE_FORMATS, "instance", len(VERTEX_FORMATS)),
    ]
    depth = {"format": formats.DEPTH, "depth_write_enabled": True, "depth_compare": "greater"}
    shader = Shader((*files, constants(TEXTURED=textured)))
    targets: list[dict[str, object]] = [{"format": formats.OPACITY}]
    return render_pipeline(gpu, shader, "covers_face", targets, buffers, depth_stencil=depth)


def _buffer_layout(kinds: tuple[str, ...], step_mode: str, first: int) -> dict[str, object]:
    offsets = list(accumulate((4 * int(each.partition("x")[2] or 1) for each in kinds), initial=0))
    attributes = [
        {"format": each, "offset": offsets[at], "shader_location": first + at}
        for at, each in enumerate(kinds)
    ]
    return {"array_stride": offsets[-1], "step_mode": step_mode, "attributes": attributes}
