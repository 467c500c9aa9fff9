"""The pipelines that draw surfaces: one for each variant that a scene pass meets."""

from typing import NamedTuple

from wgsl.compose.shader import constants, material_shader
from wgsl.compose.specialise import Fixed, material_loader
from wgsl.params.material import Material
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline, scene_pipeline
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting, Switches
from wgtoon.renderer.draw.vertices import buffer_layouts, vertex_source
from wgtoon.renderer.gpu.device import Gpu


class SurfaceVariant(NamedTuple):
    model: type[Material]
    entry_point: str | None
    """None draws depth alone."""
    cull: str
    mirrored: bool
    attributes: tuple[str, ...]
    switches: Switches
    fixed: Fixed
    lighting: Lighting
    scene_pass: ScenePass


def surface_pipeline(gpu: Gpu, variant: SurfaceVariant) -> Pipeline:
    scene_pass = variant.scene_pass
    host = (
        *shaders.view_sources(),
        *shaders.light_sources(variant.lighting),
        *shaders.paint_sources(),
        *shaders.files("hosts", "mesh"),
        *shaders.files("passes", scene_pass.shader),
        vertex_source(variant.attributes),
        constants(
            ANTIALIAS=scene_pass.antialias,
            ENCODES_SRGB=scene_pass.encodes_srgb,
            HAS_UVS="uvs" in variant.attributes,
            **dict(variant.switches),
        ),
        material_loader(variant.fixed),
    )
    return scene_pipeline(
        gpu,
        material_shader(variant.model, host, "1"),
        variant.entry_point,
        scene_pass,
        blended=variant.entry_point == "blended",
        buffers=buffer_layouts(variant.attributes),
        primitive={"cull_mode": variant.cull, "front_face": "cw" if variant.mirrored else "ccw"},
    )
