// Lists the edges that are inked from this point of view.

/// What `find_contours` found in one span.
struct Marks {
    stroke_count: atomic<u32>,
    strokes_before: u32,
    /// A bit per face that has any.
    faces: array<atomic<u32>, 2>,
    /// Per face: two bits of kind for each edge, then whether it winds clockwise.
    kinds: array<u32, 64>,
}

@group(2) @binding(0) var<storage, read_write> list: StrokeList;
/// Per half-edge, the far vertex of the face across it.
@group(2) @binding(5) var<storage> opposites: array<u32>;
@group(2) @binding(6) var<storage, read_write> marks: array<Marks>;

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

    let front = select(1.0, -1.0, span.mirrored != 0u);
    let normal = face_normal(matrix, b - a, c - a) * front;
    let own = hull_face(view_lens(), normal, world_position(instance, a));
    if !is_face_seen(own, span.double_sided != 0u) {
        return;
    }

    var kinds = u32(own.facing * front < 0.0) << 6u;
    var count = 0u;
    for (var corner = 0u; corner < 3u; corner++) {
        let opposite = opposites[first + corner];
        var kind = STROKE_CONTOUR;
        if opposite != OPEN_BORDER {
            let far = position_of(opposite & ~HARD_EDGE);
            let across = face_normal(matrix, a - b, far - b) * front;
            let neighbour = hull_face(view_lens(), across, world_position(instance, b));
            let inkable = stored.crease_width > 0.0 && (opposite & HARD_EDGE) != 0u;
            kind = stroke_kind(own, neighbour, inkable, stored.crease_angle);
        }
        kinds |= kind << (2u * corner);
        count += u32(kind != STROKE_NONE);
        let done = a;
        a = b;
        b = c;
        c = done;
    }
    if count > 0u {
        marks[group.x].kinds[face] = kinds;
        atomicOr(&marks[group.x].faces[face / 32u], 1u << (face % 32u));
        atomicAdd(&marks[group.x].stroke_count, count);
    }
}

const COUNTERS = 256u;
var<workgroup> totals: array<u32, COUNTERS>;

/// Gives each span its place in the list, in the mesh's order. Listing strokes as they are found
/// would vary from run to run, and with it the colour of any pixel where two of them tie in depth.
@compute @workgroup_size(COUNTERS)
fn count_contours(@builtin(local_invocation_index) counter: u32) {
    let share = (arrayLength(&spans) + COUNTERS - 1u) / COUNTERS;
    let first = counter * share;
    let end = min(first + share, arrayLength(&spans));
    var total = 0u;
    for (var span = first; span < end; span++) {
        marks[span].strokes_before = total;
        total += atomicExchange(&marks[span].stroke_count, 0u);
    }
    totals[counter] = total;
    workgroupBarrier();

    if counter == 0u {
        var count = 0u;
        for (var each = 0u; each < COUNTERS; each++) {
            let own = totals[each];
            totals[each] = count;
            count += own;
        }
        list.count = count;
        list.draw_arguments[1] = (count + STROKES_PER_GROUP - 1u) / STROKES_PER_GROUP;
    }
    workgroupBarrier();

    for (var span = first; span < end; span++) {
        marks[span].strokes_before += totals[counter];
    }
}

/// Lists each span's marks, and clears them.
@compute @workgroup_size(64)
fn list_contours(@builtin(global_invocation_id) id: vec3u) {
    let span = id.x;
    if span >= arrayLength(&spans) {
        return;
    }
    var slot = marks[span].strokes_before;
    for (var word = 0u; word < 2u; word++) {
        for (var faces = atomicExchange(&marks[span].faces[word], 0u); faces != 0u; faces &= faces - 1u) {
            let face = 32u * word + firstTrailingBit(faces);
            let kinds = marks[span].kinds[face];
            for (var corner = 0u; corner < 3u; corner++) {
                let kind = (kinds >> (2u * corner)) & 3u;
                if kind != STROKE_NONE {
                    list.strokes[slot] = pack_stroke(Stroke(span, face, corner, kind, kinds >= 64u));
                    slot++;
                }
            }
        }
    }
}
