"""The pass that draws the picture: solid surfaces and outlines, then what is see-through."""

from functools import cached_property

import wgpu

from wgsl.compose.shader import constants
from wgsl.params.color import Color, Rgba
from wgsl.params.effects import Ground, Target
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline, scene_pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.native import Attachments
from wgtoon.renderer.passes.base import Frame, Pass
from wgtoon.renderer.passes.outline import STROKES, stroke_lists
from wgtoon.renderer.passes.shadows import LIGHTS
from wgtoon.renderer.passes.skinning import POSE
from wgtoon.renderer.passes.transparency import draw_see_through
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.lights import Lights
from wgtoon.renderer.resources.materials import Values
from wgtoon.renderer.resources.targets import Targets, color_attachment, depth_attachment
from wgtoon.renderer.resources.views import view_group


class ForwardPass(Pass):
    """Leaves premultiplied alpha in `target`, which may still have several samples."""

    label = "forward"

    def __init__(
        self,
        targets: Targets,
        scene_pass: ScenePass,
        background: Rgba,
        lights: Lights,
        occlusion: Target | None,
    ) -> None:
        assert scene_pass.format
        self._targets, self._scene_pass = targets, scene_pass
        self._lights, self._occlusion = lights, occlusion
        self._background = background
        self._inked = scene_pass.format == formats.COLOR
        self.image = Target("color", targets.tile.size, scene_pass.format)
        self._drawn = self.image
        if scene_pass.antialias:
            self._drawn = self.image._replace(name="samples", samples=scene_pass.sample_count)
        self.target = self._drawn if scene_pass.encodes_srgb else self.image
        self.reads = (
            POSE,
            *[STROKES] * self._inked,
            *[LIGHTS] * scene_pass.lit,
            *([occlusion.name] if occlusion else []),
        )
        self.writes = (self.target.name,)
        self._bound: tuple[object, wgpu.GPUBindGroup] | None = None

    def record(self, frame: Frame) -> None:
        scene, scene_pass, lighting = frame.scene, self._scene_pass, self._lights.lighting
        frame.through(self._targets.camera)
        view, draws = self._view(), scene.draw_list(scene_pass, lighting)
        ground = None
        if frame.snapshot.ground and frame.look.ground and lighting.casts[0]:
            ground = scene.derived(_GroundDraw, lighting, scene_pass.for_blending)
            ground.values.update(frame.recorder, frame.look.ground)

        solid, blending = self._attachments
        render_pass = frame.recorder.render_pass(solid)
        draws.draw_solid(render_pass, view)
        if self._inked and (lists := scene.derived(stroke_lists, scene_pass)):
            render_pass.set_bind_group(0, view)
            for strokes in lists:
                strokes.draw(render_pass)
        if blending and (ground or draws.see_through):
            render_pass.end()
            render_pass = frame.recorder.render_pass(blending)
        if ground:
            ground.draw(render_pass, view)
        draw_see_through(frame, render_pass, view, draws)
        render_pass.end()

    def _view(self) -> wgpu.GPUBindGroup:
        targets, shadow_map = self._targets, self._lights.shadow_map
        if self._bound is None or self._bound[0] is not shadow_map:
            group = view_group(
                targets.gpu,
                view=targets.camera.buffer,
                lights=self._lights.buffer,
                shadow_map=shadow_map,
                occlusion_map=self._occlusion and targets[self._occlusion],
            )
            self._bound = shadow_map, group
        return self._bound[1]

    @cached_property
    def _attachments(self) -> tuple[Attachments, Attachments | None]:
        """For solid surfaces; and for blending, if that needs a pass of its own."""
        targets, scene_pass = self._targets, self._scene_pass
        *light, alpha = self._background
        clear = (*(each * alpha for each in light), alpha)
        drawn = targets[self._drawn]
        depth = targets[self._drawn._replace(name="depth", format=formats.DEPTH)].create_view()
        color = color_attachment(drawn.create_view(), clear_value=clear)
        if self._drawn != self.target:
            color |= {"resolve_target": targets[self.target].create_view(), "store_op": "discard"}
        if not scene_pass.encodes_srgb:
            return Attachments(self.label, [color], depth_attachment(depth, "discard")), None
        plain = color_attachment(
            drawn.create_view(format=formats.PLAIN), clear_value=Color.linear(*clear).srgb
        )
        return (
            Attachments(self.label, [plain], depth_attachment(depth, "store")),
            Attachments(
                "blending",
                [color | {"load_op": "load"}],
                depth_attachment(depth, "discard", "load"),
            ),
        )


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
    )
    primitive = {"topology": "triangle-strip", "cull_mode": "back"}
    return scene_pipeline(gpu, shader, "shadow", scene_pass, blended=True, primitive=primitive)
