// Draws the inked meshes again, with one sample to a texel, from the crate's own copy of them.

const TEXTURED = #{TEXTURED} == 1;
/// The surface's alpha is not 1 everywhere.
const CUT_OUT = #{CUT_OUT} == 1;

@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

struct Paint {
    cutoff: f32,
}

var<private> paint: Paint;

/// In the order of the buffers in marks.rs.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) shell: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) tint: vec4f,
    @location(3) @interpolate(flat) cutoffs: vec4f,
    /// The mark, or for the lines the node and the material.
    @location(4) @interpolate(flat) id: u32,
    /// In view space, and then the distance along the view.
    @location(5) normal: vec4f,
}

fn varyings_of(in: Vertex, instance: Instance) -> Varyings {
    var out: Varyings;
    out.clip = clip_position(world_position(instance, in.position));
    let uv = vec3f(select(in.uvs.xy, in.uvs.zw, instance.uv_x.w != 0.0), 1.0);
    out.uv = vec2f(dot(instance.uv_x.xyz, uv), dot(instance.uv_y.xyz, uv));
    out.color = in.color;
    out.tint = instance.tint;
    out.cutoffs = instance.cutoffs;
    return out;
}

fn painted_at(in: Varyings, cutoff: f32) -> Painted {
    paint = Paint(cutoff);
    return bevy_painted(in.tint, in.color, Uv(in.uv, dpdx(in.uv), dpdy(in.uv)), view.mip_bias);
}
