"""Shadow maps, redrawn only when a light or a caster has moved."""

from collections.abc import Callable

import numpy as np
import wgpu

from wgtoon.renderer.canvas import depth_attachment
from wgtoon.renderer.drawing import Drawing
from wgtoon.renderer.focus import focus_of
from wgtoon.renderer.frame import Moment
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.shadow_views import side_for, texel_wanted, views_of
from wgtoon.renderer.target import DEPTH_FORMAT
from wgtoon.scene.lights import Sun


class Shadows:
    def __init__(self, gpu: Gpu, image_size: tuple[int, int]) -> None:
        self._gpu, self._image_size = gpu, image_size
        self.texture: wgpu.GPUTexture | None = None
        self.view_counts: tuple[int, ...] = ()
        self.views = b""
        self._planned: object = None
        self._drawn: object = None

    def update(self, recorder: Recorder, moment: Moment, casters: Callable[[], Drawing]) -> None:
        self._plan(moment)
        if not self.views:
            return
        drawing = casters()
        key = (moment.pose.serial, drawing.serial, self.views)
        if key == self._drawn:
            return
        drawing.take(recorder, moment.pose)
        for index, attachments in enumerate(self._attachments[: sum(self.view_counts)]):
            recorder.set_frame(self.views[64 * index : 64 * (index + 1)])
            drawing.draw(recorder.encoder, attachments, moment)
        recorder.unless_submitted(self._forget)
        self._drawn = key

    def _forget(self) -> None:
        self._drawn = None

    def _plan(self, moment: Moment) -> None:
        pose, camera, lights = moment[:3]
        casting = [light for light in lights if light.shadows]
        if not casting:
            self.view_counts, self.views, self._planned = (0,) * len(lights), b"", None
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
        self.view_counts = tuple(map(len, views))
        self.views = b"".join(
            matrix.T.astype(np.float32).tobytes() for each in views for matrix in each
        )
        self._make_room(side, sum(self.view_counts))
        self._planned = key

    def _make_room(self, side: int, count: int) -> None:
        # OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
        layers = count + (count == 1 or count % 6 == 0)
        if count and not (
            self.texture and self.texture.width == side and self.texture.size[2] >= layers
        ):
            usage = "RENDER_ATTACHMENT|TEXTURE_BINDING"
            self.texture = texture = self._gpu.texture(
                (side, side), DEPTH_FORMAT, usage, layers=layers
            )
            views = (
                texture.create_view(dimension="2d", base_array_layer=at, array_layer_count=1)
                for at in range(layers)
            )
            self._attachments = [Attachments([], depth_attachment(view, "store")) for view in views]
            self._drawn = None
