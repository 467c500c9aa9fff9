// Averages the texels of each pixel, and turns premultiplied alpha into straight if the image is done.

@group(1) @binding(0) var source: texture_2d<f32>;

fn texel_at(first: vec2f, x: u32, y: u32) -> vec4f {
    return from_target(textureLoad(source, vec2u(first) + vec2u(x, y), 0));
}

@fragment
fn finish(in: Varyings) -> @location(0) vec4f {
    let scale = 0.5 * f32(TEXELS_PER_TWO_PIXELS);
    let corner = floor(in.clip.xy) * scale;
    let first = floor(corner);
    var mean = texel_at(first, 0u, 0u);
    if TEXELS_PER_TWO_PIXELS > 2u {
        // A pixel lies on two texels each way. This is the second one's share of it.
        let share = 1.0 - (first + 1.0 - corner) / scale;
        let upper = mix(mean, texel_at(first, 1u, 0u), share.x);
        mean = mix(upper, mix(texel_at(first, 0u, 1u), texel_at(first, 1u, 1u), share.x), share.y);
    }
    return rounded_for_target(select(mean, straight_alpha(mean), STRAIGHTENS));
}
