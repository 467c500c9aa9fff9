// What the steps that find and project a page's edges share.

struct Candidates {
    counts: array<atomic<u32>, MOST_EDGE_GROUPS>,
    /// The edge; then the instance, above the CANDIDATE_ bits.
    items: array<vec2u>,
}

const CANDIDATE_CONTOUR = 1u;
/// It is drawn from the face across the edge.
const CANDIDATE_FLIPPED = 2u;
const CANDIDATE_BACK = 4u;
const CANDIDATE_MIRRORED = 8u;

@group(1) @binding(0) var<uniform> edge_group: EdgeGroup;
@group(1) @binding(1) var<storage, read_write> candidates: Candidates;
@group(1) @binding(2) var<storage> instances: array<Instance>;
@group(1) @binding(3) var<storage> edges: array<vec4u>;
@group(1) @binding(4) var<storage> positions: array<f32>;

/// A host whose instances share their edges replaces this, to give each its own posed vertices.
fn position_of(instance: Instance, word: u32) -> vec3f {
    let at = 3u * (word & VERTEX_MASK);
    return vec3f(positions[at], positions[at + 1u], positions[at + 2u]);
}
