// Lists the edges that are inked from this point of view.

/// Starts with the arguments of the indirect draw that inks the list.
struct StrokeList {
    index_count: u32,
    group_count: atomic<u32>,
    unused_arguments: array<u32, 3>,
    count: atomic<u32>,
    cap_steps: u32,
    strokes: array<u32>,
}

@group(2) @binding(0) var<storage, read_write> list: StrokeList;
/// Per half-edge, the far vertex of the face across it.
@group(2) @binding(5) var<storage> opposites: array<u32>;

const OPEN_BORDER = 0xffffffffu;
const HARD_EDGE = 0x80000000u;

/// Scaled first, so that the cross product of a tiny or a huge face stays in range.
fn face_normal(matrix: mat3x3f, first: vec3f, second: vec3f) -> vec3f {
    return direction_of(cross(direction_of(matrix * first), direction_of(matrix * second)));
}

@compute @workgroup_size(64)
fn find_contours(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) face: u32) {
    let span = spans[group.x];
    if face >= span.face_count {
        return;
    }
    let instance = instances[span.instance];
    let matrix = linear_part(instance);
    let first = 3u * (span.first_face + face);
    var a = position_of(indices[first]);
    var b = position_of(indices[first + 1u]);
    var c = position_of(indices[first + 2u]);

    let front = select(1.0, -1.0, (span.flags & SPAN_MIRRORED) != 0u);
    let normal = face_normal(matrix, b - a, c - a) * front;
    let own = dot(normal, towards_eye(frame.lens, world_position(instance, a)));
    if select(own, abs(own), (span.flags & SPAN_DOUBLE_SIDED) != 0u) <= EDGE_ON {
        return;
    }

    for (var corner = 0u; corner < 3u; corner++) {
        let opposite = opposites[first + corner];
        var kind = STROKE_CONTOUR;
        if opposite != OPEN_BORDER {
            let far = position_of(opposite & ~HARD_EDGE);
            let across = face_normal(matrix, a - b, far - b) * front;
            let neighbour = dot(across, towards_eye(frame.lens, world_position(instance, b)));
            let creased = outline.crease_width > 0.0 && (opposite & HARD_EDGE) != 0u
                && dot(normal, across) < cos(radians(outline.crease_angle));
            kind = select(STROKE_NONE, STROKE_CREASE, creased && own * neighbour > 0.0);
            kind = select(kind, STROKE_CONTOUR, is_contour(own, neighbour));
        }
        if kind != STROKE_NONE {
            let slot = atomicAdd(&list.count, 1u);
            list.strokes[slot] = pack_stroke(Stroke(group.x, face, corner, kind, own * front < 0.0));
            if slot % STROKES_PER_GROUP == 0u {
                atomicAdd(&list.group_count, 1u);
            }
        }
        let done = a;
        a = b;
        b = c;
        c = done;
    }
}
