"""The structs and the vertex attributes that Python fills and the renderer's shaders read."""

from typing import NamedTuple

from wgsl.compose.structs import Member, Struct
from wgtoon.core import limits

MOST_SHADOW_VIEWS = 6 * limits.LIGHTS


class Attribute(NamedTuple):
    name: str
    """In WGSL's `Vertex`."""
    array: str
    """The field of `Geometry` that holds it, or "" if `Page` works it out."""
    format: str
    absent: float = 0
    """Each of its numbers on a mesh that lacks it."""
    varying: str | None = None
    """How it is interpolated for the fragment shader, if it is passed on as a varying."""


ATTRIBUTES = (
    Attribute("position", "positions", "float32x3"),
    Attribute("normal", "normals", "float32x3"),
    # The base texture's UV, then the normal map's.
    Attribute("uvs", "uvs", "float32x4", varying="perspective"),
    Attribute("color", "colors", "unorm16x4", absent=1, varying="perspective"),
    Attribute("tangent", "tangents", "float32x4", varying="perspective"),
    # The SHELL_ fields. The vertex shader turns it into the texel's mark.
    Attribute("shell", "", "uint32", varying="flat"),
    # The VERTEX_ROLES of scene/anatomy, in a buffer that goes with the character.
    Attribute("role", "", "unorm8x4", varying="perspective"),
)
SHELL_FIELDS = {"NUMBER": 0xFFFF, "CARD": 1 << 16, "FACETED": 1 << 17, "GIRTH_SHIFT": 19}
INSTANCE_FLAGS = {"HAS_HOLES": 1, "TEXTURED": 2}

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
    scale=Member("f32", "Texels to a pixel's side. All sizes here count texels."),
    depth_scale=Member("f32", "Turns a difference in depth into texels. See `gap_between`."),
    world_origin=Member("vec3f", "All positions here are relative to this point of the world."),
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
    shadow_texels=Member("vec2f", "Of its first and last view. A lamp's are per unit of distance."),
)
LIGHTS = Struct(
    "Lights",
    ambient=Member("vec3f"),
    first_faded_layer=Member("u32"),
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
    ids=Member("vec4f", "Of the node, the file's material and the outline; then the node's scale."),
    shape=Member("vec2f", "The mesh's typical facet length and radius of curvature."),
    fading_group=Member("f32", "Equal for the parts of one fading object, and 0 for all else."),
    flags=Member("f32", "The INSTANCE_ flags."),
)
PAINT = Struct(
    "Paint",
    uv_change=Member("vec4f", "The scale and the offset that an expression gives the UVs."),
    emission=Member("vec3f"),
    emission_reads_second_uvs=Member("f32"),
    cutoff=Member("f32", "Below this alpha the surface is not solid."),
    normal_scale=Member("f32"),
)
STYLE = Struct(
    "Style",
    opacity=Member("f32", "The alpha of `base_color`."),
    occlusion_distance=Member("f32"),
    through_hair=Member("vec2f", "The opacity of eyes and of brows over the fringe."),
)
HEAD = Struct(
    "Head",
    x=Member("vec4f", "The rows of the matrix from the world to the head's unit sphere."),
    y=Member("vec4f"),
    z=Member("vec4f"),
    center=Member("vec3f"),
    reach=Member("f32", "The radius that holds its hair and headwear."),
    skin_tone=Member("vec4f", "See `tone_of`."),
    cell=Member("vec3f", "Its middle and its half width in the hair map's clip space."),
    hair_reach=Member("f32", "The radius that holds its hair alone."),
    to_light=Member("vec3f", "Towards the key light, in the head's axes."),
    hair_shadow=Member("f32", "How far that falls. 0 if it has none."),
)
HEAD_STRIDE = 256
"""Every adapter can bind a uniform at a multiple of this."""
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
    first_edge=Member("u32"),
    edge_count=Member("u32"),
    instance=Member("u32"),
    double_sided=Member("u32"),
    mirrored=Member("u32"),
)
EDGE_GROUP = Struct(
    "EdgeGroup",
    number=Member("u32"),
    first=Member("u32", "Its share of the list of candidates."),
    capacity=Member("u32"),
    inner_edges=Member("u32", "The flags of the edges that are wanted even off a contour."),
    thread_count=Member("u32"),
)
SEGMENT = Struct(
    "Segment",
    start=Member("vec2f", "In texels. A contour's outside is on the right, going from here."),
    end=Member("vec2f"),
    depths=Member("vec2f"),
    widths=Member("u32", "What the artist's map makes of the width at each end, as two halves."),
    normal=Member("u32", "Of its own face, on the screen."),
    mark=Member("u32"),
    style=Member("u32"),
    flags=Member("u32", "The SEGMENT_ flags."),
    tint=Member("u32", "Stands for the albedo of a part that is too thin to cover a texel."),
    bend=Member("f32", "In degrees."),
    steepness=Member("f32", "How fast either face recedes from the eye."),
    girth=Member("f32"),
)
SEGMENT_FLAGS = {
    name: 1 << at
    for at, name in enumerate(
        ("CONTOUR", "HARD", "BORDER", "CARD", "FACETED", "CUT_OUT", "LOOSE_START", "LOOSE_END")
    )
}
STROKE = Struct(
    "Stroke",
    start=Member("vec2f", "In texels. The outside is on the right, going from here."),
    end=Member("vec2f"),
    depths=Member("vec2f"),
    widths=Member("vec2f"),
    color=Member("u32", "sRGB, and the opacity."),
    mark=Member("u32"),
    kind=Member("u32", "One of the STROKE_ kinds."),
    inset=Member("f32", "The share of its width that lies on the inner side."),
    silhouette=Member("f32", "The share of its length that has nothing behind it."),
    thinning=Member("f32"),
)
STROKE_KINDS = {
    name: at
    for at, name in enumerate(("OUTLINE", "CONTACT", "FOLD", "INTERSECTION", "CUT_OUT", "HIDDEN"))
}
INK_PASS = Struct(
    "InkPass",
    towards_light=Member("vec2f", "On the screen."),
    corner=Member("vec2u", "Where the search for borders starts."),
    cell_sides=Member("vec2f", "Crowding is measured in a fine grid and a coarse one."),
    first_cells=Member("vec2u"),
    thread_count=Member("u32"),
    is_translucent=Member("u32"),
)
