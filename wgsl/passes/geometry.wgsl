// Reads what the `geometry` entry point of hosts/mesh.wgsl wrote, with the lens that drew it.

struct Seen {
    /// In view space, where the camera looks along -z.
    position: vec3f,
    normal: vec3f,
    /// 0 where there is nothing.
    node: u32,
    /// The paint's ID, or the bits of its occlusion distance.
    last: u32,
}

/// The size of a texel in world units at a depth.
fn texel_size(depth: f32) -> f32 {
    return frame.lens.pixel_size * mix(1.0, depth, frame.lens.eye.w);
}

fn seen_at(geometry: texture_2d<u32>, texel: vec2i) -> Seen {
    let inside = clamp(texel, vec2i(0), vec2i(frame.lens.viewport) - 1);
    let bits = textureLoad(geometry, inside, 0);
    let depth = bitcast<f32>(bits.x);
    let across = (vec2f(inside) + 0.5 - 0.5 * frame.lens.viewport) * vec2f(1.0, -1.0);
    // A tile's lens looks off centre; this is how far, in texels.
    let middle = frame.tile_corner + 0.5 * (frame.lens.viewport - frame.image_size);
    let normal = vec3f((vec3u(bits.y) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
    return Seen(vec3f((across + middle * vec2f(1.0, -1.0)) * texel_size(depth), -depth), normal, bits.z, bits.w);
}
