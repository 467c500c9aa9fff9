"""The structs and the vertex attributes that Python fills and the renderer's shaders read."""

from typing import NamedTuple

from wgsl.compose.structs import Member, Struct
from wgtoon.core import limits

MOST_SHADOW_VIEWS = 6 * limits.LIGHTS


class Attribute(NamedTuple):
    name: str
    """In WGSL's `Vertex`."""
    array: str
    """The field of `Geometry` that holds it."""
    format: str
    absent: float = 0
    """Each of its numbers on a mesh that lacks it."""
    varying: str | None = None
    """How it is interpolated for the fragment shader, if it is passed on as a varying."""


# At a triangle's edge the pixel's centre may lie outside it, and so outside its UV island.
_CENTROID = "perspective, centroid"
ATTRIBUTES = (
    Attribute("position", "positions", "float32x3"),
    Attribute("normal", "normals", "float32x3"),
    # The base texture's UV, then the normal map's.
    Attribute("uvs", "uvs", "float32x4", varying=_CENTROID),
    Attribute("color", "colors", "unorm16x4", absent=1, varying=_CENTROID),
    Attribute("tangent", "tangents", "float32x4", varying="perspective"),
)

VIEW = Struct(
    "View",
    clip_from_world=Member("mat4x4f", "This and the next three are the Lens of lib/hull.wgsl."),
    eye=Member("vec4f"),
    viewport=Member("vec2f"),
    pixel_size=Member("f32"),
    seconds=Member("f32"),
    origin=Member("vec3f", "Where the camera is, whatever its kind."),
    model_size=Member("f32"),
    tile_corner=Member("vec2f", "A large image is drawn in tiles. This is the tile's place in it."),
    image_size=Member("vec2f"),
    ground=Member("vec4f", "The middle of the ground's shadow, and how far that can reach."),
)
LAMP = Struct(
    "Lamp",
    color=Member("vec3f"),
    inverse_range=Member("f32"),
    direction=Member("vec3f", "Towards the light."),
    inner_cosine=Member("f32"),
    position=Member("vec3f"),
    outer_cosine=Member("f32"),
    first_view=Member("u32", "Its run of `shadow_views`, which changes as it moves."),
    view_count=Member("u32"),
)
LIGHTS = Struct(
    "Lights",
    lamps=Member(LAMP, "The key light first.", limits.LIGHTS),
    shadow_views=Member(
        "mat4x4f", "From the world to each shadow map's clip space.", MOST_SHADOW_VIEWS
    ),
)
INSTANCE = Struct(
    "Instance",
    x=Member("vec4f", "The rows of the mesh-to-world matrix."),
    y=Member("vec4f"),
    z=Member("vec4f"),
    tint=Member("vec4f", "`base_color` times the file's colour factor, with the file's alpha."),
    ids=Member("vec2f", "Of the node, and of the file's material."),
    shape=Member("vec2f", "The mesh's typical facet length and radius of curvature."),
)
PAINT = Struct(
    "Paint",
    emission=Member("vec3f"),
    emission_reads_second_uvs=Member("f32"),
    cutoff=Member("f32", "Below this alpha the surface is not solid."),
    blended=Member("f32", "1 if the file's alpha is opacity, 0 if it only cuts holes."),
    normal_scale=Member("f32"),
)
STYLE = Struct(
    "Style",
    opacity=Member("f32", "The alpha of `base_color`."),
    occlusion_distance=Member("f32"),
    unused=Member("vec2f", "The parameters that follow start on a multiple of 16 bytes."),
)
SKINNING_RUN = Struct(
    "Run",
    first_vertex=Member("u32"),
    vertex_count=Member("u32"),
    first_row=Member("u32", "Where its rows start in `rest`, counted in floats."),
    influence_count=Member("u32"),
    target_count=Member("u32"),
    first_weight=Member("u32", "In `palette`: morph weights, then three matrix rows per joint."),
    skinned=Member("u32"),
)
SPAN = Struct(
    "Span",
    first_face=Member("u32"),
    face_count=Member("u32"),
    instance=Member("u32"),
    double_sided=Member("u32"),
    mirrored=Member("u32"),
)
