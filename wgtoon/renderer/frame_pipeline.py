"""A frame, as one ordered list of passes."""

import itertools
from typing import NamedTuple

import wgpu

from wgsl.params.color import Rgba
from wgsl.params.effects import Effect, EffectInputs, Lines, Target
from wgtoon.looks.look import Look, as_look
from wgtoon.renderer.draw.scene_pass import BACK_FACES, EMISSION, FRONT_FACES, LAYERS
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.passes.base import Frame, Pass, needed, screen_effects
from wgtoon.renderer.passes.effects import EffectPass
from wgtoon.renderer.passes.forward import ForwardPass
from wgtoon.renderer.passes.occlusion import OcclusionPass
from wgtoon.renderer.passes.outline import ContourPass
from wgtoon.renderer.passes.prepass import Prepass
from wgtoon.renderer.passes.resolve import ResolvePass, StraightAlphaPass
from wgtoon.renderer.passes.shadows import ShadowPass
from wgtoon.renderer.passes.skinning import SkinningPass
from wgtoon.renderer.resources.gpu_scene import GpuScene, gpu_scene_for
from wgtoon.renderer.resources.materials import textures_of
from wgtoon.renderer.resources.targets import Targets, encodes_srgb
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.renderer.tiles import Tile
from wgtoon.scene.scene import Scene

_KEPT_PLANS = 4


class Plan(NamedTuple):
    passes: list[Pass]
    image: wgpu.GPUTexture


class FramePipeline:
    """Draws one size of image. Its passes are listed again only when a look's structure changes."""

    def __init__(self, gpu: Gpu, tile: Tile, layer: str, antialias: bool, background: Rgba) -> None:
        self._gpu, self._layer, self._background = gpu, layer, background
        is_color = LAYERS[layer].format == formats.COLOR
        self._scene_pass = LAYERS[layer]._replace(
            antialias=antialias and is_color, encodes_srgb=is_color and encodes_srgb(gpu)
        )
        self.texel_bytes = 4 if is_color else 16
        self._targets = Targets(gpu, tile)
        self._shadows = ShadowPass(gpu, tile.image_size)
        self._serials = itertools.count()
        self._plans: dict[object, Plan] = {}
        self._latest: tuple[object, Plan] | None = None

    def draw(
        self,
        recorder: Recorder,
        scene: Scene,
        look: Look | None,
        snapshot: FrameSnapshot,
        tile: Tile,
        live: bool,
    ) -> wgpu.GPUTexture:
        """Records one tile of a frame, and gives the texture that will hold it."""
        gpu_scene = gpu_scene_for(self._gpu, scene, snapshot.pose, look, live)
        gpu_scene.update(recorder, look)
        frame = Frame(next(self._serials), recorder, gpu_scene, as_look(look), snapshot, tile, live)
        passes, image = self.plan(gpu_scene, frame.look)
        for each in passes:
            each.record(frame)
        return image

    def plan(self, scene: GpuScene, look: Look) -> Plan:
        if self._latest and self._latest[0] == (scene.serial, look):
            return self._latest[1]
        effects = [each for each in screen_effects(look) if self._layer in each.drawn_on]
        occluded = scene.reads_occlusion and self._scene_pass.lit
        blends = bool(look.ground) or scene.has_see_through
        passes, image = self._listed(effects, occluded, blends)
        structure = (
            tuple((type(each), each.reads, each.writes) for each in passes),
            tuple(each.steps for each in passes if isinstance(each, EffectPass)),
            tuple((type(each), textures_of(each)) for each in effects),
        )
        plan = self._plans.pop(structure, None) or Plan(passes, self._targets[image])
        self._plans[structure], self._latest = plan, ((scene.serial, look), plan)
        if len(self._plans) > _KEPT_PLANS:
            del self._plans[next(iter(self._plans))]
        return plan

    def _listed(
        self, effects: list[Effect], occluded: bool, blends: bool
    ) -> tuple[list[Pass], Target]:
        """Every pass in order, less those whose results nothing reads; and the finished image."""
        targets, scene_pass, background = self._targets, self._scene_pass, self._background
        # Lines are found at twice the image's size, and other effects share that prepass.
        fine = scene_pass.antialias and any(isinstance(each, Lines) for each in effects)
        overview = targets.overview()
        geometry = Prepass(targets, "geometry", FRONT_FACES, targets.magnified(2 if fine else 1))
        fronts = geometry
        if geometry.view is not overview:
            fronts = Prepass(targets, "front faces", FRONT_FACES, overview)
        backs = Prepass(targets, "back faces", BACK_FACES, overview)
        emission = Prepass(targets, "emission", EMISSION, overview)
        occlusion = OcclusionPass(targets, fronts, backs)
        forward = ForwardPass(
            targets,
            scene_pass,
            background,
            self._shadows.lights,
            occlusion.target if occluded else None,
        )
        passes: list[Pass] = [
            SkinningPass(),
            self._shadows,
            *dict.fromkeys((geometry, fronts)),
            backs,
            occlusion,
            emission,
            ContourPass(targets.camera, scene_pass),
            forward,
        ]

        color = forward.target
        if effects and color != forward.image:
            passes.append(ResolvePass(targets, color, forward.image))
            color = forward.image
        for effect in effects:
            if steps := effect.effect_steps(EffectInputs(color, geometry.target, emission.target)):
                antialias = scene_pass.antialias
                passes.append(EffectPass(targets, effect, steps, geometry.target, antialias))
                color = steps[-1].target

        is_straight = background[3] == 1 or not (
            background[3] or scene_pass.antialias or blends or effects
        )
        if scene_pass.format == formats.COLOR and (color.samples > 1 or not is_straight):
            passes.append(last := StraightAlphaPass(targets, color, background, bool(effects)))
            color = last.target
        return needed(passes), color
