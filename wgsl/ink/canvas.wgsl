// What the ink passes share: the surfaces as they were drawn, and how to measure between them.

@group(1) @binding(0) var depth_table: texture_2d<f32>;
@group(1) @binding(1) var marks: texture_2d<u32>;

struct Seen {
    depth: f32,
    mark: u32,
    albedo: u32,
}

fn inside_view(texel: vec2i) -> vec2i {
    return clamp(texel, vec2i(0), vec2i(view.viewport) - 1);
}

fn depth_at(texel: vec2i) -> f32 {
    return textureLoad(depth_table, inside_view(texel), 0).x;
}

fn seen_at(texel: vec2i) -> Seen {
    let words = textureLoad(marks, inside_view(texel), 0);
    return Seen(depth_at(texel), words.x, words.y);
}

/// How many texels' widths the depth `there` lies behind the depth `here`.
fn gap_between(here: f32, there: f32) -> f32 {
    // A `mix` would not do: HLSL's rounds a tiny depth to 0, and the gap to the sky to infinity.
    return (here - there) * view.depth_scale / select(1.0, max(there, 1e-12), view.eye.w != 0.0);
}

/// The size of a texel in world units at a depth.
fn texel_size(depth: f32) -> f32 {
    return view.pixel_size * mix(1.0, view.clip_from_world[3].z / max(depth, 1e-12), view.eye.w);
}

fn block_of(texel: vec2i) -> u32 {
    let columns = (u32(view.viewport.x) + BLOCK_SIDE - 1u) / BLOCK_SIDE;
    return u32(texel.y) / BLOCK_SIDE * columns + u32(texel.x) / BLOCK_SIDE;
}

/// The buffers hold one block after another, so that texels near each other share a page of memory.
fn index_of(texel: vec2i) -> u32 {
    let within = vec2u(texel) % BLOCK_SIDE;
    return (block_of(texel) * BLOCK_SIDE + within.y) * BLOCK_SIDE + within.x;
}

struct Ink {
    /// sRGB, a byte for each channel.
    color: u32,
    coverage: f32,
    /// Nothing behind the line shows in this texel, so what it leaves is the surface that it inks.
    fills_outside: bool,
}

/// Two words, whose maximums are taken apart. Both start with the coverage and then the depth, so
/// both choose the same stroke. If two tie, only the colour's lowest bits can get mixed up.
fn pack_ink(ink: Ink, depth: f32) -> vec2u {
    let nearness = (bitcast<u32>(clamp(depth, exp2(-15.0), 1.0)) >> 18u) & 0x1ffu;
    let rank = (u32(127.0 * ink.coverage + 0.5) << 25u) | (u32(ink.fills_outside) << 24u) | (nearness << 15u);
    let channels = (vec3u(ink.color) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    let high = dot(channels >> vec3u(3u), vec3u(1u << 5u, 1u << 10u, 1u));
    return vec2u(rank) | vec2u(high, (high & 0x7e00u) | dot(channels & vec3u(7u), vec3u(1u, 8u, 64u)));
}

fn unpack_ink(words: vec2u) -> Ink {
    let high = (vec3u(words.x) >> vec3u(5u, 10u, 0u)) & vec3u(31u);
    let low = (vec3u(words.y) >> vec3u(0u, 3u, 6u)) & vec3u(7u);
    let color = dot(8u * high + low, vec3u(1u, 1u << 8u, 1u << 16u)) | 0xff000000u;
    return Ink(color, f32(words.x >> 25u) / 127.0, (words.x & (1u << 24u)) != 0u);
}
