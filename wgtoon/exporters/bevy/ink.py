"""The renderer's ink passes for the crate: their WGSL in Bevy's hosts, and layouts in Rust."""

from functools import cache

from bevy_export.crate import Ink
from bevy_export.layouts import layouts_module
from bevy_export.linking import linked
from bevy_export.shaders import TABLE_WIDTH, hosts, painted_sources, switches
from wgsl.compose.shader import Shader, Source, constants, packaged
from wgsl.compose.structs import Member, Struct
from wgsl.params.effects import Lines
from wgtoon.renderer import layouts
from wgtoon.renderer.draw import shaders
from wgtoon.renderer.draw.shaders import BLOCK_SIDE
from wgtoon.renderer.ink import passes, segments
from wgtoon.renderer.ink.shaders import WIDEST_STROKE, WORKGROUP, ink_shader
from wgtoon.renderer.passes.skinning import RUN_LENGTH
from wgtoon.scene import edges, shells

_MOST_EDGE_GROUPS = 256
_VIEW = Struct(
    "View",
    **layouts.VIEW.members,
    view_from_clip=Member("mat4x4f"),
    target_corner=Member("vec2f", "Where the view lies in Bevy's textures."),
    mip_bias=Member("f32"),
    fog_color=Member("vec4f"),
    fog_extinction=Member("vec3f"),
    fog_squared=Member("f32"),
    fog_inscattering=Member("vec3f"),
    fog_range=Member("vec2f", "Where linear fog starts, and 1 over its depth."),
)
_INSTANCE = Struct(
    "Instance",
    **layouts.INSTANCE.members,
    uv_x=Member("vec4f", "The rows of the UV transform. The first's w picks the second UV set."),
    uv_y=Member("vec4f"),
    cutoffs=Member("vec4f", "The alphas from which it is solid, inked after blending, and lined."),
    position_shift=Member("u32", "From its mesh's vertices to its own posed ones."),
)
_ATTRIBUTES = ("x", "y", "z", "tint", "ids", "uv_x", "uv_y", "cutoffs")
_FIRST_ATTRIBUTE = 5
_FIXED = (
    ("HAS_CUT_OUTS", True),
    ("HIDDEN_LINES", False),
    ("DRAWS_NORMALS", False),
    ("MOST_EDGE_GROUPS", _MOST_EDGE_GROUPS),
)


@cache
def ink() -> Ink:
    programs = _programs()
    structs = (_VIEW, _INSTANCE, layouts.SKINNING_RUN, layouts.SPAN, layouts.EDGE_GROUP)
    module = layouts_module(
        (*structs, layouts.INK_PASS, layouts.SEGMENT, layouts.STROKE),
        _constants(),
        {"INSTANCE_ATTRIBUTES": [_INSTANCE.offset(name) for name in _ATTRIBUTES]},
        programs,
    )
    return Ink(programs, module)


def _programs() -> dict[str, Shader]:
    smoothing = switches("ANTIALIAS")
    widths = (switches("HAS_WIDTH_MAP"), _number("WIDTH_CHANNEL"))
    meshes = (*_hosts("meshes scene"), *painted_sources(), _instance_row())
    scale = _number("TEXELS_PER_PIXEL")
    posing = (
        packaged("passes/skinning.wgsl"),
        layouts.SKINNING_RUN.source,
        constants(RUN_LENGTH=RUN_LENGTH, HAS_TANGENTS=False),
    )
    lines = (
        *_hosts("lines scene"),
        packaged("passes/geometry.wgsl"),
        packaged("effects/lines.wgsl"),
        shaders.parameter_source(Lines, "EffectParameters"),
    )
    return {
        "pose": _program(posing, "", "pose"),
        "scenery": _program(_hosts("scenery scene"), "", "whole_view scenery"),
        "marks": _program((*_hosts("marks"), *meshes), "", "marks_vertex marks_fragment"),
        "find": _program(_hosts("instances"), "edges find", "find_edges"),
        "project": _program((*_hosts("instances"), *widths), "edges project", "project_edges"),
        "trace": _program((smoothing,), "canvas lists tracing trace", "trace_segments"),
        "borders": _program(
            (smoothing,), "canvas lists tracing borders", "find_borders trace_borders"
        ),
        "draw": _program(
            (*_hosts("backing scene"), smoothing),
            "canvas lists draw",
            "fog_strokes thin_strokes draw_strokes",
        ),
        "composite": _program(
            _hosts("composite"),
            "canvas composite",
            "vertex over_texels over_samples depth_and_motion",
        ),
        "geometry": _program(
            (*_hosts("geometry"), *meshes, scale), "", "geometry_vertex geometry_fragment"
        ),
        "lines": _program((*lines, smoothing, scale), "", "whole_view mark search_rows ink_lines"),
    }


def _program(host: tuple[Source, ...], files: str, entry_points: str) -> Shader:
    sources = (*host, _VIEW.source, _INSTANCE.source, *ink_shader(files, _FIXED).sources)
    return linked(Shader(sources), *entry_points.split())


def _hosts(names: str) -> tuple[Source, ...]:
    return hosts("shaders/ink", *names.split())


def _number(name: str) -> Source:
    return Source("generated constants", f"const {name} = u32(#{{{name}}});\n")


def _instance_row() -> Source:
    """An instance as vertex attributes, which a software driver reads faster than storage."""
    numbered = enumerate(_ATTRIBUTES, start=_FIRST_ATTRIBUTE)
    members = "".join(f"    @location({at}) {name}: vec4f,\n" for at, name in numbered)
    copies = "".join(f"    instance.{name} = row.{name};\n" for name in _ATTRIBUTES)
    return Source(
        "generated attributes",
        f"struct InstanceRow {{\n{members}}}\n\nfn instance_of(row: InstanceRow) -> Instance {{\n"
        f"    var instance: Instance;\n{copies}    return instance;\n}}\n",
    )


def _constants() -> dict[str, float]:
    flags = {
        "EDGE": edges.EDGE_FLAGS,
        "SHELL": layouts.SHELL_FIELDS,
        "INSTANCE": layouts.INSTANCE_FLAGS,
    }
    return {
        **{f"{kind}_{name}": bit for kind, each in flags.items() for name, bit in each.items()},
        "VERTEX_MASK": 2**edges.VERTEX_BITS - 1,
        "SAME_NORMAL": edges.SAME_NORMAL,
        "FLAT": edges.FLAT,
        "FEWEST_FACET_EDGES": edges.FEWEST_FACET_EDGES,
        "FACET_SHARE": edges.FACET_SHARE,
        "STEEPEST_FACET": edges.STEEPEST_FACET,
        "LEAST_CREASE": edges.LEAST_CREASE,
        "CARD_FLATNESS": shells.CARD_FLATNESS,
        "RUN_LENGTH": RUN_LENGTH,
        "WORKGROUP": WORKGROUP,
        "BLOCK_SIDE": BLOCK_SIDE,
        "WIDEST_STROKE": float(WIDEST_STROKE),
        "MOST_EDGE_GROUPS": _MOST_EDGE_GROUPS,
        "MOST_SEGMENTS": segments.MOST_SEGMENTS,
        "SEGMENT_MARGIN": float(segments.SEGMENT_MARGIN),
        "SPARE_SEGMENTS": float(segments.SPARE_SEGMENTS),
        "MOST_STROKES": passes.MOST_STROKES,
        "CELL_SHARE": passes.CELL_SHARE,
        "LEAST_CELL": float(passes.LEAST_CELL),
        "COARSE_CELL": float(passes.COARSE_CELL),
        "MOST_NODES": 2**20 - 1,
        "MOST_PAINTS": 2**12,
        "BEVY_TABLE_WIDTH": TABLE_WIDTH,
    }
