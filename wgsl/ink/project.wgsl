// Turns the edges that were found into segments on the screen.

struct Segments {
    count: atomic<u32>,
    items: array<Segment>,
}

@group(1) @binding(5) var<storage, read_write> segments: Segments;
@group(1) @binding(6) var<storage> shells: array<u32>;
@group(2) @binding(0) var<storage> uvs: array<vec4f>;
@group(2) @binding(1) var<storage> colors: array<vec2u>;
@group(2) @binding(2) var width_map_texture: texture_2d<f32>;
@group(2) @binding(3) var width_map_sampler: sampler;

/// What the artist's map and vertex colours make of the width.
fn painted_width(word: u32) -> f32 {
    let vertex = word & VERTEX_MASK;
    var factor = 1.0;
    if HAS_WIDTH_MAP {
        factor = textureSampleLevel(width_map_texture, width_map_sampler, uvs[vertex].xy, 0.0).g;
    }
    if WIDTH_CHANNEL != 0u {
        let color = vec4f(unpack2x16unorm(colors[vertex].x), unpack2x16unorm(colors[vertex].y));
        factor *= channel_of(color, WIDTH_CHANNEL, 1.0);
    }
    return factor;
}

/// The part of a line that is before the camera and near the picture, from 0 to 1 along it.
fn kept_part(start: vec4f, end: vec4f) -> vec2f {
    let guard = 1.0 + 2.0 * WIDEST_STROKE / view.viewport.xyxy;
    let sides = vec4f(1.0, 1.0, -1.0, -1.0);
    let first = guard * start.w + sides * start.xyxy;
    let last = guard * end.w + sides * end.xyxy;
    var part = cut(vec2f(0.0, 1.0), start.w - start.z, end.w - end.z);
    part = cut(cut(part, first.x, last.x), first.y, last.y);
    return cut(cut(part, first.z, last.z), first.w, last.w);
}

fn cut(part: vec2f, first: f32, last: f32) -> vec2f {
    let crossing = first / select(first - last, 1.0, first == last);
    let kept = vec2f(select(0.0, crossing, first < 0.0), select(1.0, crossing, last < 0.0));
    return select(vec2f(max(part.x, kept.x), min(part.y, kept.y)), vec2f(1.0, 0.0), max(first, last) < 0.0);
}

fn on_screen(clip: vec4f) -> vec3f {
    return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.viewport, clip.z / clip.w);
}

/// A plane's normal in terms of texels right, texels down, and texels' widths away from the eye.
fn screen_normal(normal: vec3f, to_eye: vec3f) -> vec3f {
    let axes = view_from_world(view_lens());
    let turned = axes * normal;
    return direction_of(vec3f(turned.x, -turned.y, -dot(normal, to_eye) / max((axes * to_eye).z, 1e-3)));
}

fn steepness(normal: vec3f) -> f32 {
    return length(normal.xy) / max(abs(normal.z), 0.05);
}

fn project(candidate: vec2u) {
    let instance = instances[candidate.y >> 4u];
    let listed = edges[candidate.x];
    var edge = select(listed, listed.yxwz, (candidate.y & CANDIDATE_FLIPPED) != 0u);
    // A segment runs so that its outside is on its right.
    let clockwise = ((candidate.y & CANDIDATE_BACK) != 0u) != ((candidate.y & CANDIDATE_MIRRORED) != 0u);
    edge = select(edge, edge.yxzw, clockwise);

    let a = position_of(instance, edge.x);
    let b = position_of(instance, edge.y);
    let start = clip_position(world_position(instance, a));
    let end = clip_position(world_position(instance, b));
    let part = kept_part(start, end);
    if part.x >= part.y {
        return;
    }
    let first = on_screen(mix(start, end, part.x));
    let last = on_screen(select(mix(start, end, part.y), end, part.y == 1.0));

    let matrix = linear_part(instance);
    let to_eye = towards_eye(view_lens(), world_position(instance, mix(a, b, 0.5 * (part.x + part.y))));
    let own = face_normal(matrix, b - a, position_of(instance, edge.z) - a);
    let other = face_normal(matrix, position_of(instance, edge.w) - a, b - a);
    let shell = shells[edge.x & VERTEX_MASK];
    let loose = (listed.xx & vec2u(EDGE_LOOSE_START, EDGE_LOOSE_END)) != vec2u(0u);
    let loose_ends = vec2u(select(loose, loose.yx, edge.x != listed.x)) * vec2u(part == vec2f(0.0, 1.0));
    let widths = vec2f(painted_width(edge.x), painted_width(edge.y));

    var segment: Segment;
    segment.start = first.xy;
    segment.end = last.xy;
    segment.depths = vec2f(first.z, last.z);
    segment.widths = pack2x16float(mix(widths.xx, widths.yy, part));
    segment.normal = pack4x8snorm(vec4f(screen_normal(own, to_eye), 0.0));
    segment.mark = mark_of(instance, shell) | select(0u, MARK_BACK, (candidate.y & CANDIDATE_BACK) != 0u);
    segment.style = u32(instance.ids.z);
    segment.flags = select(0u, SEGMENT_CONTOUR, (candidate.y & CANDIDATE_CONTOUR) != 0u)
        | select(0u, SEGMENT_HARD, (listed.x & EDGE_HARD) != 0u)
        | select(0u, SEGMENT_BORDER, (listed.x & EDGE_BORDER) != 0u)
        | select(0u, SEGMENT_CARD, (shell & SHELL_CARD) != 0u)
        | select(0u, SEGMENT_FACETED, (shell & SHELL_FACETED) != 0u)
        | select(0u, SEGMENT_CUT_OUT, (~u32(instance.flags) & (INSTANCE_HAS_HOLES | INSTANCE_TEXTURED)) == 0u)
        | dot(loose_ends, vec2u(SEGMENT_LOOSE_START, SEGMENT_LOOSE_END));
    segment.bend = degrees(acos(clamp(dot(own, other), -1.0, 1.0)));
    segment.steepness = max(steepness(screen_normal(own, to_eye)), steepness(screen_normal(other, to_eye)));
    segment.girth = girth_of(instance, shell);
    segment.tint = pack_albedo(instance.tint.rgb * select(1.0, 0.3, (u32(instance.flags) & INSTANCE_TEXTURED) != 0u), 0.0);

    let slot = atomicAdd(&segments.count, 1u);
    if slot < arrayLength(&segments.items) {
        segments.items[slot] = segment;
    }
}

@compute @workgroup_size(64)
fn project_edges(@builtin(global_invocation_id) id: vec3u) {
    let count = min(atomicLoad(&candidates.counts[edge_group.number]), edge_group.capacity);
    for (var index = id.x; index < count; index += edge_group.thread_count) {
        project(candidates.items[edge_group.first + index]);
    }
}
