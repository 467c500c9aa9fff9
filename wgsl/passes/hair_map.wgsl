// Marks where hair or headwear lies over each face, in that head's cell of the map.

/// From the positions that each joint or node carries to the head's unit sphere.
@group(0) @binding(0) var<storage> carriers: array<mat3x4f>;
@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

struct Corner {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    /// Its carrier's number within the mesh, and 1 if it covers the face.
    @location(2) labels: vec2f,
    /// The cell, and the number of the mesh's first carrier.
    @location(3) cell: vec4f,
    /// The texture's alpha from which it is solid.
    @location(4) cutoff: f32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) in_cell: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) cover_and_cutoff: vec2f,
}

@vertex
fn vertex(in: Corner) -> Varyings {
    let clip = hair_map_position(vec4f(in.position, 1.0) * carriers[u32(in.cell.w + in.labels.x)]);
    return Varyings(in_cell(clip, in.cell.xyz), clip.xyw, in.uv, vec2f(in.labels.y, in.cutoff));
}

@fragment
fn covers_face(in: Varyings) -> @location(0) vec4f {
    var is_clear = false;
    if TEXTURED {
        is_clear = textureSampleLevel(base_texture, base_sampler, in.uv, 0.0).a < in.cover_and_cutoff.y;
    }
    if is_clear || any(abs(in.in_cell.xy) > in.in_cell.zz) {
        discard;
    }
    return vec4f(in.cover_and_cutoff.x);
}
