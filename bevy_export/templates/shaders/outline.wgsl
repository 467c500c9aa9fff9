// Hands Bevy's meshes to `strip_vertex`, further down.

#import bevy_pbr::{
    mesh_bindings as bevy_meshes,
    mesh_functions as bevy_mesh_functions,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    morph as bevy_morph,
    skinning as bevy_skinning,
}

const DOUBLE_SIDED = #{DOUBLE_SIDED};
const CUT_OUT = #{CUT_OUT};

/// As edges.rs writes it.
struct Vertex {
    position: vec3f,
    morphs_as: u32,
    joints: vec4u,
    weights: vec4f,
    color: vec4f,
    uvs: vec4f,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> outline: OutlineParameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var<uniform> cap_steps: u32;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var<storage> half_edges: array<HalfEdge>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var<storage> vertices: array<Vertex>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) color: vec4f,
    @location(2) @interpolate(perspective, centroid) uv: vec2f,
}

var<private> bevy_instance: u32;

fn half_edge(index: u32) -> HalfEdge {
    return half_edges[index];
}

/// A skinned vertex comes out in world space, any other in the mesh's.
fn posed_position(index: u32) -> vec3f {
    let position = vertices[index].position + bevy_morph_offset(vertices[index].morphs_as, bevy_instance);
#ifdef SKINNED
    let skin = bevy_skinning::skin_model(vertices[index].joints, vertices[index].weights, bevy_instance);
    return (skin * vec4f(position, 1.0)).xyz;
#else
    return position;
#endif
}

fn vertex_color(index: u32) -> vec4f {
    return vertices[index].color;
}

fn vertex_uv(index: u32) -> vec2f {
    return bevy_paint_uv(vertices[index].uvs, paint.channels.x);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    bevy_instance = instance;
#ifdef SKINNED
    let world = mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
#else
    let world = bevy_mesh_functions::get_world_from_local(instance);
#endif
    let mesh = InkedMesh(world, bevy_is_mirrored(instance), DOUBLE_SIDED, cap_steps);
    let corner = strip_vertex(bevy_lens(), mesh, index - bevy_meshes::mesh[instance].first_vertex_index);
    return Varyings(corner.clip, corner.position, paint.color * corner.color, corner.uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
    if TEXTURED {
        color *= textureSampleLevel(base_texture, base_sampler, in.uv, 0.0);
    }
    if CUT_OUT && color.a < paint.cutoff {
        discard;
    }
    return bevy_fogged(vec4f(strip_color(color.rgb), 1.0), in.position, in.clip.xy);
}
