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
    let own = hull_face(frame.lens, normal, world_position(instance, a));
    if !is_face_seen(own, (span.flags & SPAN_DOUBLE_SIDED) != 0u) {
        return;
    }

    for (var corner = 0u; corner < 3u; corner++) {
        let opposite = opposites[first + corner];
        var kind = STROKE_CONTOUR;
        if opposite != OPEN_BORDER {
            let far = position_of(opposite & ~HARD_EDGE);
            let across = face_normal(matrix, a - b, far - b) * front;
            let neighbour = hull_face(frame.lens, across, world_position(instance, b));
            let inkable = outline.crease_width > 0.0 && (opposite & HARD_EDGE) != 0u;
            kind = stroke_kind(own, neighbour, inkable, outline.crease_angle);
        }
        if kind != STROKE_NONE {
            let slot = atomicAdd(&list.count, 1u);
            list.strokes[slot] = pack_stroke(Stroke(group.x, face, corner, kind, own.facing * front < 0.0));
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
