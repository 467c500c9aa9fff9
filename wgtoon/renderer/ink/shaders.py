"""Joins the shaders of wgsl/ink."""

from wgsl.compose.shader import Shader, Source, constants
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.outline import Outline
from wgtoon.renderer import layouts
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.pipelines import Pipeline, compute_pipeline
from wgtoon.renderer.draw.shaders import BLOCK_SIDE, Switches
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.scene.edges import EDGE_FLAGS, VERTEX_BITS

WORKGROUP = 64
WIDEST_STROKE = 256
"""In texels."""

_SHARED = (
    *(
        each.source
        for each in (
            layouts.SPAN,
            layouts.EDGE_GROUP,
            layouts.SEGMENT,
            layouts.STROKE,
            layouts.INK_PASS,
            layouts.STYLE,
        )
    ),
    shaders.prefixed("EDGE", EDGE_FLAGS),
    shaders.prefixed("INSTANCE", layouts.INSTANCE_FLAGS),
    shaders.prefixed("SEGMENT", layouts.SEGMENT_FLAGS),
    shaders.prefixed("STROKE", layouts.STROKE_KINDS),
    constants(VERTEX_MASK=2**VERTEX_BITS - 1, BLOCK_SIDE=BLOCK_SIDE),
    Source(
        "generated limits",
        f"const WIDEST_STROKE = {WIDEST_STROKE}.0;\nconst THINNEST_STROKE = 0.02;\n",
    ),
    Source("generated parameters", wgsl_struct(Outline, "OutlineParameters")),
)


def ink_shader(files: str, switches: Switches, encodes_srgb: bool = False) -> Shader:
    own = (*shaders.mark_sources(), *shaders.files("ink", files), constants(**dict(switches)))
    return shaders.joined(*_SHARED, *own, encodes_srgb=encodes_srgb)


def ink_kernel(gpu: Gpu, files: str, entry_point: str, switches: Switches) -> Pipeline:
    return compute_pipeline(gpu, ink_shader(files, switches), entry_point)


def thread_count(gpu: Gpu, items: float) -> int:
    """For a kernel that strides over a list of about this many items.

    An idle thread costs a software driver as much as a busy one, and a GPU nothing.
    """
    per_thread = 16 if gpu.adapter.kind == "software" else 1
    return WORKGROUP * min(max(int(items / per_thread / WORKGROUP), 2), 65535)
