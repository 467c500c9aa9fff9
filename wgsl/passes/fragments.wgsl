// Order-independent transparency: a linked list of see-through fragments for each texel.

struct Fragments {
    count: atomic<u32>,
    /// The first row of the band of the image that is being drawn.
    first_row: u32,
    /// The next one's number below its fading group, its depth, and its colour and two alphas.
    items: array<vec4u>,
}

@group(2) @binding(0) var<storage, read_write> fragments: Fragments;
/// The number of each texel's latest fragment, counted from 1.
@group(2) @binding(1) var<storage, read_write> heads: array<atomic<u32>>;

const GROUP_SHIFT = 24u;

/// Blending visits only those blocks of the band that hold a fragment.
fn block_columns() -> u32 {
    return (u32(view.viewport.x) + BLOCK_SIDE - 1u) / BLOCK_SIDE;
}

fn head_index(place: vec2f) -> u32 {
    return (u32(place.y) - fragments.first_row) * u32(view.viewport.x) + u32(place.x);
}
