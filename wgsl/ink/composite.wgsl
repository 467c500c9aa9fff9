// Mixes each texel that an edge crosses with its neighbours, and lays the ink over it. Only the
// parts of blocks that have either are drawn, and their buffers are left clear for the next frame.

@group(1) @binding(2) var source: texture_2d<f32>;
@group(1) @binding(3) var<storage> grid: array<u32>;
@group(1) @binding(4) var<storage, read_write> crossings: array<u32>;
@group(1) @binding(5) var<storage, read_write> ink: array<vec2u>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let block = index / 4u;
    let columns = (u32(view.viewport.x) + BLOCK_SIDE - 1u) / BLOCK_SIDE;
    let touched = vec2u(grid[block] % (1u << BLOCK_SIDE), grid[block] >> BLOCK_SIDE);
    // In an untouched block, both ends come to 0.
    let ends = select(countTrailingZeros(touched) % 32u, 32u - countLeadingZeros(touched), (vec2u(index) & vec2u(1u, 2u)) != vec2u(0u));
    let corner = vec2u(block % columns, block / columns) * BLOCK_SIDE + ends;
    return vec4f(vec2f(corner) / view.viewport * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn color_at(texel: vec2i) -> vec4f {
    return from_target(textureLoad(source, inside_view(texel), 0));
}

/// The right, left, lower and upper neighbours' shares of a texel.
fn neighbours_shares(bits: u32) -> vec4f {
    let shares = vec4f(countOneBits((vec4u(bits) >> vec4u(1u, 9u, 17u, 25u)) & vec4u(127u))) / 14.0;
    // A slanting edge is reported along both axes, and must count once.
    let sums = shares.xz + shares.yw;
    return shares * max(sums.x, sums.y) / max(sums.x + sums.y, 1e-6);
}

/// The colour of the part of a texel that the ink leaves. Ink lies outside its surface,
/// so it hides what is behind an edge before what is in front.
fn uninked(texel: vec2i, crossed: vec4f, ink: Ink) -> vec4f {
    // At a joint no edge may cross towards the inked surface, which must show all the same.
    let shares = crossed + 1e-3 * f32(ink.fills_outside);
    let covered = ink.coverage;
    let x = vec2i(1, 0);
    let colors = mat4x4f(color_at(texel + x), color_at(texel - x), color_at(texel + x.yx), color_at(texel - x.yx));
    let own = color_at(texel);
    let own_share = max(1.0 - dot(shares, vec4f(1.0)), 1e-4);
    let own_depth = depth_at(texel);
    let around = vec4f(depth_at(texel + x), depth_at(texel - x), depth_at(texel + x.yx), depth_at(texel - x.yx));
    let depths = select(vec4f(own_depth), around, shares > vec4f(0.0));
    let ends = vec2f(min(min(depths.x, depths.y), min(depths.z, depths.w)), max(max(depths.x, depths.y), max(depths.z, depths.w)));
    let middle = 0.5 * (min(ends.x, own_depth) + max(ends.y, own_depth));

    let behind = shares * vec4f(depths < vec4f(middle));
    let own_behind = own_share * f32(own_depth < middle);
    let total = dot(behind, vec4f(1.0)) + own_behind;
    let back = (colors * behind + own * own_behind) / max(total, 1e-6);
    let front_total = dot(shares - behind, vec4f(1.0)) + own_share - own_behind;
    let front = (colors * (shares - behind) + own * (own_share - own_behind)) / max(front_total, 1e-6);
    let left = select(total - covered, 0.0, ink.fills_outside);
    return mix(front, back, saturate(left / max(1.0 - covered, 1e-6)));
}

fn inked(texel: vec2i) -> vec4f {
    let at = index_of(texel);
    let drawn = unpack_ink(ink[at]);
    let shares = neighbours_shares(crossings[at]);
    ink[at] = vec2u(0u);
    crossings[at] = 0u;

    return mix(uninked(texel, shares, drawn), decoded_from_srgb(unpack4x8unorm(drawn.color)), drawn.coverage);
}

@fragment
fn composite_ink(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let at = index_of(vec2i(place.xy));
    if (ink[at].x | crossings[at]) == 0u {
        discard;
    }
    let mixed = inked(vec2i(place.xy));
    return rounded_for_target(select(mixed, straight_alpha(mixed), STRAIGHTENS));
}
