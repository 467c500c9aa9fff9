// The colours that came with the file.

struct Paint {
    color: vec4f,
    uv_transform: mat3x3f,
    emission: vec4f,
    /// The UV sets of the base texture, the normal map and the emission map.
    channels: vec3u,
    /// Below this alpha the surface is not solid.
    cutoff: f32,
    /// 1 if the file's alpha is opacity, 0 if it only cuts holes.
    blended: f32,
    additive: u32,
}

const TEXTURED = #{TEXTURED};

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var base_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var base_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var<uniform> paint: Paint;

/// Picks one of a mesh's two UV sets, and moves it.
fn bevy_paint_uv(both: vec4f, channel: u32) -> vec2f {
    return (paint.uv_transform * vec3f(select(both.xy, both.zw, channel == 1u), 1.0)).xy;
}
