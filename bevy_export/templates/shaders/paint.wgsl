// The colours that came with the file.

/// As paint.rs writes it.
struct Paint {
    /// With the material's `base_color` multiplied in.
    color: vec4f,
    uv_transform: mat3x3f,
    emission: vec3f,
    /// Below this alpha the surface is not solid.
    cutoff: f32,
    /// The UV sets of the base texture, the normal map and the emission map.
    channels: vec3u,
    /// Of the whole surface, with the material's own.
    opacity: f32,
    flash: vec3f,
    normal_scale: f32,
}

const TEXTURED = #{TEXTURED} == 1;

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var base_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var base_sampler: sampler;

var<private> paint: Paint;

/// Picks one of a mesh's two UV sets, and moves it.
fn bevy_paint_uv(both: vec4f, channel: u32) -> vec2f {
    return (paint.uv_transform * vec3f(select(both.xy, both.zw, channel == 1u), 1.0)).xy;
}

/// An ordered dither, from 0 to 1. What fades keeps the texels where this is below its opacity.
fn bevy_dither(pixel: vec2f) -> f32 {
    let at = vec2u(pixel);
    let mixed = at.x ^ at.y;
    let rank = (mixed & 1u) * 8u + (at.y & 1u) * 4u + (mixed & 2u) + ((at.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}
