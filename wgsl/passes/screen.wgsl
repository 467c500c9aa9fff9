// The vertices of every pass that fills a texture.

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
