"""The passes that draw solid surfaces, the rims of cut-outs, and the ground's shadow."""

from functools import cached_property

import wgpu

from wgsl.compose.shader import Source, constants
from wgsl.params.color import Color, Rgba
from wgsl.params.effects import Ground, Target
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.draw.surfaces import scene_pipeline
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.prepass import SolidDraw
from wgtoon.renderer.passes.shadows import LIGHTS
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.resources import coverage
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.lights import Lights
from wgtoon.renderer.resources.materials import Values
from wgtoon.renderer.resources.targets import Targets, color_attachment, depth_attachment
from wgtoon.renderer.resources.views import View, view_group


class RenderTarget:
    """The textures that the picture is drawn in, and the lit view that it is drawn from."""

    def __init__(
        self,
        targets: Targets,
        view: View,
        scene_pass: ScenePass,
        lights: Lights,
        occlusion: Target | None,
    ) -> None:
        self.targets, self.view, self.scene_pass = targets, view, scene_pass
        self.lights, self._occlusion = lights, occlusion
        self.color = Target("color", view.size, scene_pass.formats[0])
        self.depth = Target("depth", view.size, formats.DEPTH)
        self.marks = Target("marks", view.size, formats.MARKS)
        self.needs = (POSE, *[LIGHTS] * scene_pass.lit, *([occlusion.name] if occlusion else []))
        """What a pass that shades must read."""
        self._bound: dict[object, tuple[object, wgpu.GPUBindGroup]] = {}

    def lit_view(self, frame: Frame) -> wgpu.GPUBindGroup:
        frame.through(self.view)
        maps, hair_map = self.lights.shadow_maps, self.lights.hair_map
        if (key := (id(maps), hair_map)) not in self._bound:
            group = view_group(
                self.targets.gpu,
                view=self.view.buffer,
                lights=self.lights.buffer,
                occlusion_map=self._occlusion and self.targets[self._occlusion],
                hair_map=hair_map,
                **maps,
            )
            # A moving character uses two sets of maps in turn, so the last one is kept too.
            self._bound = dict([*list(self._bound.items())[-1:], (key, (maps, group))])
        return self._bound[key][1]

    def over(self, label: str, target: Target) -> Attachments:
        """For drawing over what `target` and the depth already hold."""
        return Attachments(
            label,
            [color_attachment(self.targets[target].create_view(), load_op="load")],
            depth_attachment(self.targets[self.depth].create_view(), load_op="load"),
        )


class ForwardPass(Pass):
    """Draws the solid surfaces. Their alpha, and the background's, is premultiplied."""

    label = "forward"

    def __init__(self, target: RenderTarget, background: Rgba, leaves_marks: bool) -> None:
        self._target, self._background, self._leaves_marks = target, background, leaves_marks
        self._scene_pass = target.scene_pass.with_marks() if leaves_marks else target.scene_pass
        self.reads = target.needs
        self.writes = (target.color.name, target.depth.name, *[target.marks.name] * leaves_marks)

    def prepare(self, frame: Frame) -> None:
        self._draw.steps(frame.scene, self._target.lights.lighting)

    def record(self, frame: Frame) -> None:
        view = self._target.lit_view(frame)
        self._draw.record(frame, view, self._target.lights.lighting)

    @cached_property
    def _draw(self) -> SolidDraw:
        target, targets = self._target, self._target.targets
        red, green, blue, alpha = self._background
        clear = Color.linear(red * alpha, green * alpha, blue * alpha, alpha)
        value = clear.srgb if self._scene_pass.encodes_srgb else clear.rgba
        colors = [color_attachment(targets.plain(target.color), clear_value=value)]
        if self._leaves_marks:
            colors.append(color_attachment(targets[target.marks].create_view()))
        return SolidDraw(self.label, [self._scene_pass], colors, targets[target.depth])


class FringePass(Pass):
    """Blends in the ground's shadow, and the rims of cut-outs. The ink will lie over both."""

    label = "fringes"

    def __init__(self, target: RenderTarget) -> None:
        self._target = target
        # Biased like the solid surfaces, a fragment that was drawn as solid fails the depth test.
        blending = target.scene_pass.blending("fringe", coverage.fringe, "greater")
        self._scene_pass = blending._replace(depth_bias=target.scene_pass.depth_bias)
        self.reads = (*target.needs, target.color.name, target.depth.name)
        self.writes = (target.color.name,)

    def prepare(self, frame: Frame) -> None:
        if self._scene_pass.antialias:
            frame.scene.draw_list(self._scene_pass, self._target.lights.lighting)

    def record(self, frame: Frame) -> None:
        scene, lighting = frame.scene, self._target.lights.lighting
        view, ground = self._target.lit_view(frame), None
        if frame.snapshot.ground and frame.look.ground and lighting.casts[0]:
            ground = scene.derived(_GroundDraw, lighting, self._scene_pass)
            ground.values.update(frame.recorder, frame.look.ground)
        render_pass = frame.recorder.render_pass(self._attachments)
        if ground:
            ground.draw(render_pass, view)
        if self._scene_pass.antialias:
            scene.draw_list(self._scene_pass, lighting).replay(render_pass, view)
        render_pass.end()

    @cached_property
    def _attachments(self) -> Attachments:
        return self._target.over(self.label, self._target.color)


class _GroundDraw:
    def __init__(self, scene: GpuScene, lighting: Lighting, scene_pass: ScenePass) -> None:
        self.values = Values(scene.gpu, Ground())
        self._pipeline = scene.gpu.recent(_ground_pipeline, lighting, scene_pass)
        self._bind_group = self._pipeline.bind(scene.gpu, 1, self.values.resources)

    def draw(self, render_pass: wgpu.GPURenderPassEncoder, view: wgpu.GPUBindGroup) -> None:
        render_pass.set_pipeline(self._pipeline.handle)
        render_pass.set_bind_group(0, view)
        render_pass.set_bind_group(1, self._bind_group)
        render_pass.draw(4)


def _ground_pipeline(gpu: Gpu, lighting: Lighting, scene_pass: ScenePass) -> Pipeline:
    shader = shaders.joined(
        *shaders.light_sources(lighting),
        *shaders.files("passes", "ground"),
        shaders.parameter_source(Ground, "GroundParameters"),
        constants(ANTIALIAS=scene_pass.antialias),
        Source("generated parameters", "fn falloff_bands() -> u32 { return 0u; }\n"),
    )
    primitive = {"topology": "triangle-strip", "cull_mode": "back"}
    return scene_pipeline(
        gpu, shader, "ground_shadow", scene_pass, writes_depth=False, primitive=primitive
    )
