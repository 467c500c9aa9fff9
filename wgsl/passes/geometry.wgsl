// Reads what prepass.wgsl wrote, which has TEXELS_PER_PIXEL texels along each pixel of the view.

@group(1) @binding(3) var geometry: texture_2d<u32>;

struct Seen {
    /// In view space, where the camera looks along -z.
    position: vec3f,
    normal: vec3f,
    /// 0 where there is nothing.
    node: u32,
    /// Tells the file's materials apart, up to 4,096 of them.
    paint: u32,
    occlusion_distance: f32,
}

/// The size of a texel in world units at a depth.
fn texel_size(depth: f32) -> f32 {
    return view.pixel_size / f32(TEXELS_PER_PIXEL) * mix(1.0, depth, view.eye.w);
}

fn seen_at(prepass: texture_2d<u32>, texel: vec2i) -> Seen {
    let scale = f32(TEXELS_PER_PIXEL);
    let inside = clamp(texel, vec2i(0), vec2i(view.viewport * scale) - 1);
    let bits = textureLoad(prepass, inside, 0);
    let depth = bitcast<f32>(bits.x);
    let across = vec2f(inside) + 0.5 + (view.tile_corner - 0.5 * view.image_size) * scale;
    let position = vec3f(across * vec2f(1.0, -1.0) * texel_size(depth), -depth);
    let normal = vec3f((vec3u(bits.y) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
    return Seen(position, normal, bits.z & 0xfffffu, bits.z >> 20u, bitcast<f32>(bits.w));
}
