// Lists the edges that can show from this point of view: contours, creases and seams.

/// Each is up to 64 consecutive edges of one instance.
@group(1) @binding(5) var<storage> spans: array<Span>;

/// 1 for a face seen from the front, -1 from the back, and 0 for one that is not drawn.
fn side_seen(first: vec3f, second: vec3f, to_eye: vec3f, double_sided: bool) -> f32 {
    let normal = cross(first, second);
    let facing = dot(normal, to_eye);
    let area = dot(normal, normal);
    // With fused multiply-add, a face with no area leaves rounding noise instead of zero.
    let is_seen = facing * facing > EDGE_ON * EDGE_ON * area && area > 1e-12 * dot(first, first) * dot(second, second);
    return f32(is_seen) * select(-f32(double_sided), 1.0, facing > 0.0);
}

/// Few threads share a span, since a software driver reads its instance once for each.
const SPAN_THREADS = 8u;

@compute @workgroup_size(SPAN_THREADS)
fn find_edges(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let span = spans[group.x];
    let instance = instances[span.instance];
    for (var index = thread; index < span.edge_count; index += SPAN_THREADS) {
        find_edge(span, instance, span.first_edge + index);
    }
}

fn find_edge(span: Span, instance: Instance, number: u32) {
    let edge = edges[number];
    let a = position_of(instance, edge.x);
    let matrix = linear_part(instance);
    let to_eye = towards_eye(view_lens(), world_position(instance, a)) * select(1.0, -1.0, span.mirrored != 0u);
    let run = direction_of(matrix * (position_of(instance, edge.y) - a));
    let own = side_seen(run, matrix * (position_of(instance, edge.z) - a), to_eye, span.double_sided != 0u);
    let across = side_seen(matrix * (position_of(instance, edge.w) - a), run, to_eye, span.double_sided != 0u);
    let other = select(across, 0.0, (edge.x & EDGE_OPEN) != 0u);

    let is_contour = own != other;
    let flipped = is_contour && (own == 0.0 || other > 0.0);
    // The other part lists a border too, and draws it from its own face.
    let is_others = flipped && (edge.x & EDGE_BORDER) != 0u;
    let is_inner = (own != 0.0 || HIDDEN_LINES) && (edge.x & edge_group.inner_edges) != 0u;
    if (is_contour || is_inner) && !is_others {
        let bits = u32(is_contour) * CANDIDATE_CONTOUR
            + u32(flipped) * CANDIDATE_FLIPPED
            + u32(select(own, other, flipped) < 0.0) * CANDIDATE_BACK
            + span.mirrored * CANDIDATE_MIRRORED;
        let slot = atomicAdd(&candidates.counts[edge_group.number], 1u);
        if slot < edge_group.capacity {
            candidates.items[edge_group.first + slot] = vec2u(number, (span.instance << 4u) | bits);
        }
    }
}
