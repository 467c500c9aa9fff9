// Inks a mesh. Each half-edge has a strip, which collapses unless the edge is inked in this view.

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

// These follow edges.rs.
const OPEN_BORDER = 0xffffffffu;
const HARD_EDGE = 0x80000000u;

struct HalfEdge {
    start: u32,
    opposite: u32,
}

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

/// A skinned vertex comes out in world space, any other in the mesh's.
fn posed(index: u32, instance: u32) -> vec3f {
    let position = vertices[index].position + bevy_morph_offset(vertices[index].morphs_as, instance);
#ifdef SKINNED
    let skin = bevy_skinning::skin_model(vertices[index].joints, vertices[index].weights, instance);
    return (skin * vec4f(position, 1.0)).xyz;
#else
    return position;
#endif
}

fn world_from_posed(instance: u32) -> mat4x3f {
#ifdef SKINNED
    return mat4x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), vec3f(0.0));
#else
    let matrix = bevy_mesh_functions::get_world_from_local(instance);
    return mat4x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz, matrix[3].xyz);
#endif
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corners = 2u * (cap_steps + 1u);
    let number = index - bevy_meshes::mesh[instance].first_vertex_index;
    let edge = number / corners;
    let first = edge - edge % 3u;
    let face = vec3u(
        half_edges[edge].start,
        half_edges[first + (edge + 1u) % 3u].start,
        half_edges[first + (edge + 2u) % 3u].start,
    );
    let a = posed(face.x, instance);
    let b = posed(face.y, instance);
    let c = posed(face.z, instance);

    let lens = bevy_lens();
    let world = world_from_posed(instance);
    let matrix = mat3x3f(world[0], world[1], world[2]);
    let start = world * vec4f(a, 1.0);
    let end = world * vec4f(b, 1.0);
    let front = select(1.0, -1.0, bevy_is_mirrored(instance));
    let own = hull_face(lens, face_normal(matrix, b - a, c - a) * front, start);

    var kind = select(STROKE_NONE, STROKE_CONTOUR, is_face_seen(own, DOUBLE_SIDED));
    let opposite = half_edges[edge].opposite;
    if kind != STROKE_NONE && opposite != OPEN_BORDER {
        let far = posed(opposite & ~HARD_EDGE, instance);
        let neighbour = hull_face(lens, face_normal(matrix, a - b, far - b) * front, end);
        let inkable = outline.crease_width > 0.0 && (opposite & HARD_EDGE) != 0u;
        kind = stroke_kind(own, neighbour, inkable, outline.crease_angle);
    }

    var out: Varyings;
    out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
    if kind == STROKE_NONE {
        return out;
    }
    let at_end = (number & 1u) == 1u;
    let clockwise = own.facing * front < 0.0;
    let here = select(face.x, face.y, at_end);
    let uv = bevy_paint_uv(vertices[here].uvs, paint.channels.x);
    let width = outline.width
        * select(1.0, lens.viewport.y, outline.units == UNITS_SCREEN)
        * channel_of(vertices[here].color, outline.width_channel, 1.0)
        * width_map_at(Uv(uv, vec2f(0.0), vec2f(0.0))).g;
    out.position = select(start, end, at_end);
    out.clip = hull_position(lens, HullCorner(
        out.position,
        select(end, start, at_end),
        select(1.0, -1.0, clockwise != at_end),
        f32(number % corners / 2u) / f32(cap_steps),
        stroke_width(kind, width, outline.crease_width),
        outline.units == UNITS_WORLD,
        kind,
    ));

    let middle = (vertices[face.x].uvs + vertices[face.y].uvs + vertices[face.z].uvs) / 3.0;
    out.color = paint.color * vertices[here].color;
    out.uv = ink_uv(uv, bevy_paint_uv(middle, paint.channels.x));
    return out;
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
    let own = tinted_ink(outline.color.rgb, color.rgb, outline.multiply);
    let ink = ink_color(own, color.rgb, outline.surface_mix, outline.darken);
    return bevy_fogged(vec4f(ink, 1.0), in.position, in.clip.xy);
}
