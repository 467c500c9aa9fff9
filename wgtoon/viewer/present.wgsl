// Lays a frame, pixel for pixel, on the window's backdrop.

@group(0) @binding(0) var frame: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

/// The surface holds plain bytes, so the panel's swatches show exact colours. That leaves the
/// encoding to us.
@fragment
fn present(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(frame, vec2u(at.xy), 0);
    let curved = 1.055 * pow(max(texel.rgb, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curved, 12.92 * texel.rgb, texel.rgb <= vec3f(0.0031308)), texel.a);
}
