"""Shadow maps, drawn again only when a light or a caster has moved."""

import numpy as np
import wgpu

from wgtoon.renderer.draw.scene_pass import SHADOW
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.layouts import VIEW
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.focus import focus_of
from wgtoon.renderer.passes.shadow_views import side_for, texel_wanted, views_of
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.resources.lights import Lights
from wgtoon.renderer.resources.targets import depth_attachment
from wgtoon.renderer.resources.views import view_group
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.scene.lights import Sun

LIGHTS = "lights"


class ShadowPass(Pass):
    """Fills `lights`: the lamps, their shadow maps, and the matrices that lead into those."""

    label = "shadows"
    reads = (POSE,)
    writes = (LIGHTS,)

    def __init__(self, gpu: Gpu, image_size: tuple[int, int]) -> None:
        self._gpu, self._image_size = gpu, image_size
        self.lights = Lights(gpu)
        self._view = gpu.buffer(VIEW.size, "UNIFORM|COPY_DST")
        self._view_group = view_group(gpu, view=self._view)
        self._texture: wgpu.GPUTexture | None = None
        self._attachments: list[Attachments] = []
        self._view_counts: tuple[int, ...] = ()
        self._matrices = b""
        self._planned: object = None
        self._drawn = Recorded()

    def record(self, frame: Frame) -> None:
        recorder, snapshot = frame.recorder, frame.snapshot
        self._plan(snapshot)
        self.lights.update(recorder, snapshot.lights, self._view_counts, self._matrices, frame.live)
        key = (snapshot.pose.serial, frame.scene.serial, self._matrices, self._texture)
        if not (self._matrices and recorder.must_update(self._drawn, key)):
            return
        casters, view = frame.scene.draw_list(SHADOW, Lighting()), VIEW.zeros(1)
        matrices = np.frombuffer(self._matrices, np.float32).reshape(-1, 4, 4)
        for matrix, attachments in zip(matrices, self._attachments, strict=False):
            view["clip_from_world"] = matrix
            recorder.write(self._view, view.tobytes())
            render_pass = recorder.render_pass(attachments)
            casters.draw_solid(render_pass, self._view_group)
            render_pass.end()

    def _plan(self, snapshot: FrameSnapshot) -> None:
        pose, camera, lights = snapshot[:3]
        casting = [light for light in lights if light.shadows]
        if not casting:
            self._view_counts, self._matrices, self._planned = (0,) * len(lights), b"", None
            return
        subject = focus_of(camera, pose, self._image_size[0] / self._image_size[1])
        texel = texel_wanted(camera, subject, self._image_size)
        side = side_for(
            self._image_size, sum(2 if isinstance(each, Sun) else 6 for each in casting)
        )
        # Rounded, so that the sharp view stays put while the subject drifts.
        stride = texel * side / 16
        focus = tuple(round(each / stride) * stride for each in subject)
        if self._planned == (key := (pose.serial, lights, texel, focus)):
            return
        views = [views_of(light, pose, texel, side, np.array(focus)) for light in lights]
        self._view_counts = tuple(map(len, views))
        self._matrices = b"".join(
            matrix.T.astype(np.float32).tobytes() for each in views for matrix in each
        )
        self._make_room(side, sum(self._view_counts))
        self._planned = key

    def _make_room(self, side: int, count: int) -> None:
        # OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
        layers = count + (count == 1 or count % 6 == 0)
        old = self._texture
        if not count or (old and old.width == side and old.size[2] >= layers):
            return
        usage = "RENDER_ATTACHMENT|TEXTURE_BINDING"
        texture = self._gpu.texture((side, side), formats.DEPTH, usage, layers, label="shadow maps")
        views = (
            texture.create_view(dimension="2d", base_array_layer=at, array_layer_count=1)
            for at in range(layers)
        )
        self._attachments = [
            Attachments(self.label, [], depth_attachment(view, "store")) for view in views
        ]
        self.lights.shadow_map = texture.create_view(dimension="2d-array")
        self._texture = texture
