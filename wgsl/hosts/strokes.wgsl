// What the pass that finds the edges to ink shares with the pass that draws them.

struct Stroke {
    span: u32,
    face: u32,
    /// The edge runs from this corner of the face to the next.
    corner: u32,
    kind: u32,
    /// Whether the face winds clockwise on screen.
    clockwise: bool,
}

struct StrokeList {
    draw_arguments: array<u32, 5>,
    count: u32,
    /// How many straight pieces make a quarter disc.
    cap_steps: u32,
    strokes: array<u32>,
}

@group(1) @binding(0) var<uniform> stored: OutlineParameters;

/// Each is up to 64 consecutive faces of one instance.
@group(2) @binding(1) var<storage> spans: array<Span>;
@group(2) @binding(2) var<storage> instances: array<Instance>;
@group(2) @binding(3) var<storage> indices: array<u32>;
@group(2) @binding(4) var<storage> positions: array<f32>;

fn pack_stroke(stroke: Stroke) -> u32 {
    let place = (stroke.span << 16u) | (stroke.face << 8u) | (stroke.corner << 4u);
    return place | (stroke.kind << 1u) | u32(stroke.clockwise);
}

fn unpack_stroke(bits: u32) -> Stroke {
    return Stroke(bits >> 16u, (bits >> 8u) & 63u, (bits >> 4u) & 3u, (bits >> 1u) & 3u, (bits & 1u) == 1u);
}

fn position_of(vertex: u32) -> vec3f {
    return vec3f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}
