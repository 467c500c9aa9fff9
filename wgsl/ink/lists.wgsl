// The buffers that the compute steps of inking fill.

struct Strokes {
    count: atomic<u32>,
    items: array<Stroke>,
}

@group(1) @binding(2) var<uniform> ink_pass: InkPass;
@group(1) @binding(3) var<storage, read_write> strokes: Strokes;
/// For each block of texels, a bit for each column that the composite must visit, and above those
/// one for each row. Then the crowding of each cell.
@group(1) @binding(4) var<storage, read_write> grid: array<atomic<u32>>;

/// Crowding is counted in whole numbers, so that the order of adding cannot change it.
const CROWDING_UNIT = 65536.0;

/// Marks the texels from `first` to `last`, which lie in one block.
fn touch(first: vec2i, last: vec2i) {
    let bits = (vec2u(2u) << (vec2u(last) % BLOCK_SIDE)) - (vec2u(1u) << (vec2u(first) % BLOCK_SIDE));
    atomicOr(&grid[block_of(first)], bits.x | (bits.y << BLOCK_SIDE));
}

struct Cells {
    indices: vec4u,
    weights: vec4f,
}

/// The four cells round a point, in the fine grid (0) or the coarse one (1). They are fixed to the
/// image, so that its tiles agree.
fn cells_round(point: vec2f, level: u32) -> Cells {
    let side = ink_pass.cell_sides[level];
    let columns = u32(view.viewport.x / side) + 3u;
    let at = clamp(point, vec2f(0.0), view.viewport) / side + fract(view.tile_corner / side);
    let first = ink_pass.first_cells[level] + u32(at.y) * columns + u32(at.x);
    let far = fract(at);
    let weights = vec4f(1.0 - far.x, far.x, 1.0 - far.x, far.x) * vec4f(vec2f(1.0 - far.y), far.yy);
    return Cells(first + vec4u(0u, 1u, columns, columns + 1u), weights);
}

fn add_crowding(point: vec2f, level: u32, area: f32) {
    let cells = cells_round(point, level);
    let side = ink_pass.cell_sides[level];
    let shares = vec4u(min(area / (side * side), 16.0) * CROWDING_UNIT * cells.weights + 0.5);
    atomicAdd(&grid[cells.indices.x], shares.x);
    atomicAdd(&grid[cells.indices.y], shares.y);
    atomicAdd(&grid[cells.indices.z], shares.z);
    atomicAdd(&grid[cells.indices.w], shares.w);
}

/// The share of the paper round a point that the strokes would cover at their full widths.
fn crowding_at(point: vec2f, level: u32) -> f32 {
    let cells = cells_round(point, level);
    let counts = vec4u(
        atomicLoad(&grid[cells.indices.x]),
        atomicLoad(&grid[cells.indices.y]),
        atomicLoad(&grid[cells.indices.z]),
        atomicLoad(&grid[cells.indices.w]),
    );
    return dot(vec4f(counts), cells.weights) / CROWDING_UNIT;
}
