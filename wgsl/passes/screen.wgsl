// Passes that fill one texture from another.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

/// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

/// The next mipmap level.
@fragment
fn halve(in: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(source, bilinear, in.uv, 0.0);
}

/// Blending and resolving leave premultiplied alpha; images hold straight alpha.
@fragment
fn straighten(in: Varyings) -> @location(0) vec4f {
    let color = textureLoad(source, vec2u(in.clip.xy), 0);
    return vec4f(color.rgb / max(color.a, 1.0 / 255.0), color.a);
}
