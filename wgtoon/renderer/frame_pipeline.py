"""A frame, as one ordered list of passes."""

import itertools
from functools import lru_cache
from typing import NamedTuple

import wgpu

from wgsl.params.color import Rgba
from wgsl.params.effects import Effect, EffectInputs, Lines, Target
from wgtoon.core.backdrops import Backdrop
from wgtoon.looks.look import Look, as_look
from wgtoon.renderer.draw import scene_pass as scene_passes
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.ink.passes import CompositePass, InkBuffers, InkMode, TracePass
from wgtoon.renderer.ink.segments import is_traced
from wgtoon.renderer.passes.backdrop import BackdropPass
from wgtoon.renderer.passes.base import Frame, Pass, needed
from wgtoon.renderer.passes.effects import EffectPass
from wgtoon.renderer.passes.finish import FinishPass
from wgtoon.renderer.passes.forward import ForwardPass, FringePass, RenderTarget
from wgtoon.renderer.passes.occlusion import OcclusionPass
from wgtoon.renderer.passes.prepass import Prepass
from wgtoon.renderer.passes.shadows import ShadowPass
from wgtoon.renderer.passes.skinning import SkinningPass
from wgtoon.renderer.passes.through_hair import ThroughHairPass, shows_through_hair
from wgtoon.renderer.passes.transparency import OrderedPass, TranslucentMarksPass, TransparencyPass
from wgtoon.renderer.projection import origin_for
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene, gpu_scene_for
from wgtoon.renderer.resources.materials import textures_of
from wgtoon.renderer.resources.targets import Targets
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.renderer.supersampling import texels_per_pixel
from wgtoon.renderer.tiles import Tile
from wgtoon.scene.scene import Scene

_KEPT_PLANS = 3


class Content(NamedTuple):
    """What a scene holds that needs passes of its own."""

    occlusion: bool
    cut_outs: bool
    edges: bool
    ordered: bool
    unordered: bool
    translucent_edges: bool
    through_hair: bool


def _content_of(scene: GpuScene, antialias: bool) -> Content:
    cut_outs, ordered, unordered = (
        any(rule(item) is not None for item in scene.items)
        for rule in (coverage.fringe, coverage.ordered, coverage.unordered)
    )
    edges, translucent_edges = (
        any(is_traced(item, translucent, antialias) for item in scene.items)
        for translucent in (False, True)
    )
    # Solid ink is drawn again over what is blended behind it, even if that has no line itself.
    translucent_edges |= edges and (ordered or unordered)
    blended = (ordered, unordered, translucent_edges, shows_through_hair(scene))
    return Content(scene.reads_occlusion, cut_outs, edges, *blended)


class Plan(NamedTuple):
    passes: list[Pass]
    image: wgpu.GPUTexture


class FramePipeline:
    """Draws one size of image. Its passes are listed again only when a look's structure changes."""

    def __init__(
        self,
        gpu: Gpu,
        tile: Tile,
        layer: str,
        antialias: bool,
        background: Rgba,
        ink: InkMode = "drawn",
        backdrop: Backdrop | None = None,
    ) -> None:
        self._backdrop = backdrop
        self._gpu, self._layer, self._ink = gpu, layer, ink
        self.stroke_lists: list[tuple[wgpu.GPUBuffer, float]] = []
        """Those of the latest frame."""
        self._background = background if background[3] else (0, 0, 0, 0)
        self._targets = Targets(gpu, tile)
        self._is_image = scene_passes.LAYERS[layer].formats == (formats.COLOR,)
        self._scene_pass = scene_passes.LAYERS[layer]._replace(
            antialias=antialias and self._is_image,
            encodes_srgb=self._targets.encodes_srgb and self._is_image,
        )
        self.texel_bytes = 4 if self._is_image else 16
        self._shadows = ShadowPass(gpu, tile.image_size)
        self._recolored = lru_cache(maxsize=1)(Look.recolored)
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
        if look and look.recolor:
            look = self._recolored(look)
        gpu_scene = gpu_scene_for(self._gpu, scene, snapshot.pose, look, live)
        gpu_scene.update(recorder, look, snapshot.pose)
        frame = Frame(
            next(self._serials),
            recorder,
            gpu_scene,
            as_look(look),
            snapshot,
            tile,
            origin_for(snapshot.camera),
            live,
        )
        gpu_scene.characters.update(recorder, snapshot.pose, snapshot.lights[0], frame.origin)
        scale = texels_per_pixel(gpu_scene, snapshot, tile) if self._scene_pass.antialias else 1
        latest = self._latest
        passes, image = self._plan(gpu_scene, frame.look, scale)
        if self._latest is not latest:
            for each in passes:
                each.prepare(frame)
        for each in passes:
            each.record(frame)
        self.stroke_lists = frame.stroke_lists
        return image

    def _plan(self, scene: GpuScene, look: Look, scale: float) -> Plan:
        if self._latest and self._latest[0] == (scene.serial, look, scale):
            return self._latest[1]
        effects = [each for each in look.screen_effects if self._layer in each.drawn_on]
        content = scene.derived(_content_of, self._scene_pass.antialias)
        if self._layer == "ground":
            content = Content(*[False] * len(content))
        passes, image = self._listed(content, bool(look.ground), effects, scale)
        structure = (
            tuple((type(each), each.reads, each.writes) for each in passes),
            tuple(each.steps for each in passes if isinstance(each, EffectPass)),
            tuple((type(each), textures_of(each)) for each in effects),
            (scale, bool(look.ground)),
        )
        plan = self._plans.pop(structure, None) or Plan(passes, self._targets[image])
        self._plans[structure], self._latest = plan, ((scene.serial, look, scale), plan)
        if len(self._plans) > _KEPT_PLANS:
            del self._plans[next(iter(self._plans))]
        return plan

    def _listed(
        self, content: Content, has_ground: bool, effects: list[Effect], scale: float
    ) -> tuple[list[Pass], Target]:
        """Every pass in order, less those whose results nothing reads; and the finished image."""
        targets, scene_pass, background = self._targets, self._scene_pass, self._background
        # Lines are found at twice the image's size, and other effects share that prepass.
        fine = scene_pass.antialias and any(isinstance(each, Lines) for each in effects)
        coarse, sharp = targets.coarse_overview(), targets.magnified(2 if fine else 1)
        geometry = fronts = Prepass(targets, "geometry", sharp, scene_passes.FRONT_FACES)
        if sharp is not coarse:
            fronts = Prepass(targets, "front faces", coarse, scene_passes.FRONT_FACES)
        backs = Prepass(targets, "back faces", coarse, scene_passes.BACK_FACES)
        occlusion = OcclusionPass(targets, fronts, backs)
        glowing = scene_passes.EMISSION, scene_passes.BLENDED_EMISSION
        emission = Prepass(targets, "emission", targets.overview(), *glowing)
        passes: list[Pass] = [SkinningPass(), self._shadows, *dict.fromkeys((geometry, fronts))]
        passes += [backs, occlusion, emission]

        occluded = occlusion.target if content.occlusion and scene_pass.lit else None
        view = targets.magnified(scale)
        target = RenderTarget(targets, view, scene_pass, self._shadows.lights, occluded)
        inks = self._is_image and (content.edges or content.translucent_edges)
        passes.append(ForwardPass(target, background, leaves_marks=inks))
        color = target.color
        if not self._is_image:
            return needed(passes), color

        # Whether some texel that no edge crosses may be partly clear.
        blends = 0 < background[3] < 1
        if (has_ground and scene_pass.lit) or (content.cut_outs and scene_pass.antialias):
            passes.append(FringePass(target))
            blends = True
        sees_through = self._layer != "lines" and (content.ordered or content.unordered)
        has_more = bool(effects or self._backdrop)
        is_last = not (blends or sees_through or content.translucent_edges or has_more or scale > 1)
        buffers = InkBuffers(target, self._ink)
        if content.edges:
            trace = TracePass(target, buffers, translucent=False, is_first=True)
            passes += [trace, last := CompositePass(target, buffers, trace, color, is_last)]
            color = last.target
        if sees_through:
            passes += [OrderedPass(target, color)] * content.ordered
            passes += [TransparencyPass(target, color)] * content.unordered
        if content.translucent_edges:
            trace = TracePass(target, buffers, translucent=True, is_first=not content.edges)
            last = CompositePass(target, buffers, trace, color, False)
            passes += [TranslucentMarksPass(target), trace, last]
            color = last.target
        if content.through_hair and scene_pass.shades:
            passes.append(ThroughHairPass(target, color))

        # The background need not be drawn, unless that would round it differently.
        reaches = [each.effect_reach for each in effects]
        spreads = has_ground or self._backdrop or None in reaches
        plain = None if spreads or 0 < background[3] < 1 else background
        if scale > 1:
            passes.append(finish := FinishPass(targets, color, scale, not has_more, plain))
            color = finish.target
        if self._backdrop:
            passes.append(backdrop := BackdropPass(targets, color, self._backdrop))
            color = backdrop.target
        for effect in effects:
            if steps := effect.effect_steps(EffectInputs(color, geometry.target, emission.target)):
                antialias = scene_pass.antialias
                passes.append(EffectPass(targets, effect, steps, geometry.target, antialias))
                color = steps[-1].target
        is_straight = is_last or (scale > 1 and not has_more)
        alpha = self._backdrop.picture.alpha_range[0] if self._backdrop else background[3]
        if not is_straight and alpha < 1:
            reach = sum(filter(None, reaches))
            passes.append(finish := FinishPass(targets, color, 1, True, plain, reach))
            color = finish.target
        return needed(passes), color
