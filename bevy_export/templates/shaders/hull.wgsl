// Hands Bevy's meshes to `strip_vertex`, further down. It needs no compute pass or storage buffer.

#import bevy_pbr::{
    mesh_bindings as bevy_meshes,
    mesh_functions as bevy_mesh_functions,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    morph as bevy_morph,
    pbr_functions as bevy_functions,
    skinning as bevy_skinning,
}

const DOUBLE_SIDED = #{DOUBLE_SIDED} == 1;
const CUT_OUT = #{CUT_OUT} == 1;

/// As hull.rs writes it.
struct Stored {
    outline: OutlineParameters,
    paint: Paint,
    cap_steps: u32,
    first_vertex_texel: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> stored: Stored;
/// As strips.rs writes it: a texel for each half-edge, and then five for each vertex.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var table: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) color: vec4f,
    @location(2) @interpolate(perspective, centroid) uv: vec2f,
}

var<private> outline: OutlineParameters;
var<private> bevy_instance: u32;

fn table_texel(index: u32) -> vec4f {
    return textureLoad(table, vec2u(index % BEVY_TABLE_WIDTH, index / BEVY_TABLE_WIDTH), 0);
}

/// In order: its position and the vertex that it morphs as; joints; weights; colour; both UV sets.
fn vertex_texel(vertex: u32, which: u32) -> vec4f {
    return table_texel(stored.first_vertex_texel + 5u * vertex + which);
}

fn half_edge(index: u32) -> HalfEdge {
    let row = vec4u(table_texel(index));
    return HalfEdge(row.x, select(row.y | (row.w * HARD_EDGE), OPEN_BORDER, row.z != 0u));
}

/// A skinned vertex comes out in world space, any other in the mesh's.
fn posed_position(index: u32) -> vec3f {
    let rest = vertex_texel(index, 0u);
    var position = rest.xyz + bevy_morph_offset(u32(rest.w), bevy_instance);
#ifdef SKINNED
    let skin = bevy_skinning::skin_model(vec4u(vertex_texel(index, 1u)), vertex_texel(index, 2u), bevy_instance);
    position = (skin * vec4f(position, 1.0)).xyz;
#endif
    return position;
}

fn vertex_color(index: u32) -> vec4f {
    return vertex_texel(index, 3u);
}

fn vertex_uv(index: u32) -> vec2f {
    return bevy_paint_uv(vertex_texel(index, 4u), paint.channels.x);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    bevy_instance = instance;
    paint = stored.paint;
    outline = stored.outline;
    if outline.units == UNITS_PIXELS {
        outline.width = scaled_width(outline.width, outline.min_width, outline.reference_height, bevy_view::view.viewport.w);
    }
    var world = bevy_mesh_functions::get_world_from_local(instance);
#ifdef SKINNED
    world = mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
#endif
    let mesh = InkedMesh(world, bevy_is_mirrored(instance), DOUBLE_SIDED, stored.cap_steps);
    let corner = strip_vertex(bevy_lens(), mesh, index - bevy_meshes::mesh[instance].first_vertex_index);
    return Varyings(corner.clip, corner.position, paint.color * corner.color, corner.uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    outline = stored.outline;
    var color = in.color;
    if TEXTURED {
        let texel = textureSampleLevel(base_texture, base_sampler, in.uv, 0.0);
        color *= select(texel, straight_alpha(texel), #{HAS_HOLES} == 1);
    }
    if CUT_OUT && (color.a < stored.paint.cutoff || stored.paint.opacity < bevy_dither(in.clip.xy)) {
        discard;
    }
    return bevy_fogged(vec4f(strip_color(color.rgb), 1.0), in.position, in.clip.xy);
}
