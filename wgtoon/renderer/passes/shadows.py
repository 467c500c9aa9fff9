"""Shadow maps, drawn again only when a light or a caster has moved."""

import numpy as np

from wgtoon.core.arrays import Integers
from wgtoon.renderer.draw.scene_pass import FADED_SHADOW, SHADOW
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.gpu.recorder import Recorded
from wgtoon.renderer.layouts import VIEW
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.focus import focus_of
from wgtoon.renderer.passes.hair_shadows import draw_hair_map
from wgtoon.renderer.passes.shadow_views import Casters, largest_side, shadow_views, texel_wanted
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.lights import Lights, ShadowPlan
from wgtoon.renderer.resources.targets import color_attachment, depth_attachment
from wgtoon.renderer.resources.views import view_group
from wgtoon.scene.pose import Pose

LIGHTS = "lights"

# A moving character needs maps of two sizes in turn.
_KEPT_MAPS = 2


class _Maps:
    """A layer of depth for each view. Fading casters get as many again, with their opacity."""

    def __init__(self, gpu: Gpu, side: int, count: int, has_faded: bool) -> None:
        def layers(texel_format: str, wanted: int) -> tuple[object, list[object]]:
            # OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
            padded = wanted + (wanted == 1 or wanted % 6 == 0)
            usage = "RENDER_ATTACHMENT|TEXTURE_BINDING"
            texture = gpu.texture((side, side), texel_format, usage, padded, label="shadow maps")
            return texture.create_view(dimension="2d-array", array_layer_count=wanted), [
                texture.create_view(dimension="2d", base_array_layer=at, array_layer_count=1)
                for at in range(wanted)
            ]

        shadow_map, depths = layers(formats.DEPTH, count * (1 + has_faded))
        self.resources = {"shadow_map": shadow_map}
        self.solid = [Attachments("shadows", [], depth_attachment(each)) for each in depths[:count]]
        self.faded = []
        if has_faded:
            self.resources["caster_opacity"], opacities = layers(formats.OPACITY, count)
            self.faded = [
                Attachments("faded shadows", [color_attachment(opacity)], depth_attachment(depth))
                for opacity, depth in zip(opacities, depths[count:], strict=True)
            ]


class ShadowPass(Pass):
    """Fills `lights`: the lamps, their shadow maps, and the matrices that lead into those."""

    label = "shadows"
    reads = (POSE,)
    writes = (LIGHTS,)

    def __init__(self, gpu: Gpu, image_size: tuple[float, float]) -> None:
        self._gpu, self._image_size = gpu, image_size
        self.lights = Lights(gpu)
        self._view = gpu.buffer(VIEW.size, "UNIFORM|COPY_DST")
        self._view_group = view_group(gpu, view=self._view)
        self._maps: dict[tuple[int, int, bool], _Maps] = {}
        self._planned: tuple[object, ShadowPlan] = (None, ShadowPlan())
        self._drawn = Recorded()

    def prepare(self, frame: Frame) -> None:
        """Later passes' pipelines depend on the lights."""
        if self._light(frame).side:
            frame.scene.draw_list(SHADOW, Lighting())

    def record(self, frame: Frame) -> None:
        recorder, scene, pose = frame.recorder, frame.scene, frame.snapshot.pose
        plan = self._light(frame)
        self.lights.hair_map = draw_hair_map(frame)
        if not plan.side:
            return
        key = (pose.serial, scene.serial, plan, plan.has_faded and scene.opacities)
        if not recorder.must_update(self._drawn, key):
            return
        maps, uniform = self._maps_for(plan), VIEW.zeros(1)
        self.lights.shadow_maps = maps.resources
        uniform["model_size"] = _size_for_cards(scene, pose)
        for at, view in enumerate(each for views in plan.views for each in views):
            uniform["clip_from_world"], uniform["eye"] = np.reshape(view.columns, (4, 4)), view.eye
            recorder.write(self._view, uniform.tobytes())
            for scene_pass, layers in ((SHADOW, maps.solid), (FADED_SHADOW, maps.faded)):
                if layers:
                    casters = scene.draw_list(scene_pass, Lighting())
                    render_pass = recorder.render_pass(layers[at])
                    casters.replay(render_pass, self._view_group)
                    render_pass.end()

    def _light(self, frame: Frame) -> ShadowPlan:
        plan = self._plan(frame)
        self.lights.update(frame.recorder, frame.snapshot.lights, plan, frame.origin, frame.live)
        return plan

    def _plan(self, frame: Frame) -> ShadowPlan:
        pose, camera, lights = frame.snapshot[:3]
        if not any(light.shadows for light in lights):
            return ShadowPlan()
        subject = focus_of(camera, pose, self._image_size[0] / self._image_size[1])
        texel = texel_wanted(camera, subject, self._image_size)
        side = largest_side(self._image_size, lights)
        # Rounded, so that the sharp view stays put while the subject drifts.
        stride = texel * side / 16
        x, y, z = (round(each / stride) * stride for each in subject)
        key = (pose.serial, frame.scene.serial, lights, texel, (x, y, z), frame.origin)
        if self._planned[0] != key:
            has_faded = frame.scene.derived(_has_faded_casters)
            casters = Casters(pose.centers[pose.casters], pose.radii[pose.casters])
            side, views = shadow_views(lights, casters, texel, side, (x, y, z))
            self._planned = key, ShadowPlan.of(side, views, has_faded, frame.origin)
        return self._planned[1]

    def _maps_for(self, plan: ShadowPlan) -> _Maps:
        key = (plan.side, sum(map(len, plan.views)), plan.has_faded)
        maps = self._maps.pop(key) if key in self._maps else _Maps(self._gpu, *key)
        self._maps[key] = maps
        if len(self._maps) > _KEPT_MAPS:
            del self._maps[next(iter(self._maps))]
        return maps


def _has_faded_casters(scene: GpuScene) -> bool:
    return any(coverage.casting_faded(item) is not None for item in scene.items)


def _size_for_cards(scene: GpuScene, pose: Pose) -> float:
    """What a card is small beside: the model, unless that is nothing but cards on a wall."""
    if not scene.derived(_has_cards):
        return 1
    solids = pose.radii[scene.derived(_rows_with_solids)]
    return max(pose.model_size, 2 * (solids.min() if len(solids) else pose.subject_sphere.radius))


def _rows_with_solids(scene: GpuScene) -> Integers:
    rows = [item.row for item in scene.items if not item.slot.upload.edges.shells.cards.all()]
    return np.array(rows, np.intp)


def _has_cards(scene: GpuScene) -> bool:
    return any(item.slot.upload.has_cards for item in scene.items)
