"""The pipelines that draw surfaces: one for each variant that a scene pass meets."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from wgsl.compose.bindings import Placements
from wgsl.compose.shader import Shader, constants, material_shader
from wgsl.compose.specialise import Fixed, material_loader
from wgsl.params.material import Material
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import BLENDS, Pipeline, render_pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting, Switches
from wgtoon.renderer.draw.vertices import buffer_layouts, vertex_source
from wgtoon.renderer.gpu import formats
from wgtoon.renderer.gpu.device import Gpu


class SurfaceVariant(NamedTuple):
    model: type[Material]
    entry_point: str | None
    """None draws depth alone."""
    cull: str
    mirrored: bool
    writes_depth: bool
    attributes: tuple[str, ...]
    switches: Switches
    fixed: Fixed
    placements: Placements
    lighting: Lighting
    scene_pass: ScenePass


def surface_pipeline(gpu: Gpu, variant: SurfaceVariant) -> Pipeline:
    scene_pass = variant.scene_pass
    host = (
        *shaders.view_sources(),
        *shaders.light_sources(variant.lighting),
        *shaders.paint_sources(),
        *shaders.mark_sources(),
        *shaders.character_sources(),
        *shaders.files("hosts", "mesh"),
        *shaders.files("passes", scene_pass.shader),
        vertex_source(variant.attributes),
        constants(
            ANTIALIAS=scene_pass.antialias,
            ENCODES_SRGB=scene_pass.encodes_srgb,
            LISTS_FRAGMENTS=scene_pass.entry_point == "listed",
            BLOCK_SIDE=shaders.BLOCK_SIDE,
            HAS_UVS="uvs" in variant.attributes,
            **dict(variant.switches),
        ),
        material_loader(variant.fixed),
        shaders.placement_source(variant.placements, "normal_map", "emission_map"),
    )
    pipeline = scene_pipeline(
        gpu,
        material_shader(variant.model, host, "1", variant.placements),
        variant.entry_point,
        scene_pass,
        writes_depth=variant.writes_depth,
        buffers=buffer_layouts(variant.attributes),
        primitive={"cull_mode": variant.cull, "front_face": "cw" if variant.mirrored else "ccw"},
    )
    is_ours = Path(str(variant.model.shader)).is_relative_to(str(files("wgsl")))
    return pipeline if is_ours else pipeline.checked()


def scene_pipeline(
    gpu: Gpu,
    shader: Shader,
    entry_point: str | None,
    scene_pass: ScenePass,
    *,
    writes_depth: bool,
    buffers: list[dict[str, object]] | None = None,
    primitive: dict[str, str] | None = None,
) -> Pipeline:
    """One that draws into a scene pass's textures."""
    blend = BLENDS["over" if scene_pass.blends else None]
    depth = {
        "format": formats.DEPTH,
        "depth_write_enabled": writes_depth,
        "depth_compare": scene_pass.depth_test,
        "depth_bias": scene_pass.depth_bias[0],
        "depth_bias_slope_scale": scene_pass.depth_bias[1],
    }
    return render_pipeline(
        gpu,
        shader,
        entry_point,
        [{"format": each, "blend": blend} for each in scene_pass.view_formats],
        buffers,
        primitive=primitive or {},
        depth_stencil=depth if scene_pass.depth_test else None,
    )
