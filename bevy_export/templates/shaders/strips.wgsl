// Outlines for an engine that runs no compute pass for us. Each half-edge has a strip, which
// collapses unless the edge is inked in this view. The hosts for Bevy and Godot both use this file.
//
// The host declares `outline`, and reads the mesh: `half_edge(index)`, and for a vertex
// `posed_position`, `vertex_color` and `vertex_uv`.

const OPEN_BORDER = 0xffffffffu;
const HARD_EDGE = 0x80000000u;

/// Half-edge `3 * face + corner` runs from that corner of the face to the next.
struct HalfEdge {
    start: u32,
    /// The far vertex of the face across the edge, perhaps with HARD_EDGE; or OPEN_BORDER.
    opposite: u32,
}

struct InkedMesh {
    world_from_posed: mat4x4f,
    mirrored: bool,
    double_sided: bool,
    /// How many straight pieces make the quarter disc at each end of a strip.
    cap_steps: u32,
}

struct StripVertex {
    clip: vec4f,
    position: vec3f,
    color: vec4f,
    uv: vec2f,
}

/// `number` counts the corners of all the strips, which have 2 × (cap_steps + 1) each.
fn strip_vertex(lens: Lens, mesh: InkedMesh, number: u32) -> StripVertex {
    let corners = 2u * (mesh.cap_steps + 1u);
    let edge = number / corners;
    let first = edge - edge % 3u;
    let face = vec3u(
        half_edge(edge).start,
        half_edge(first + (edge + 1u) % 3u).start,
        half_edge(first + (edge + 2u) % 3u).start,
    );
    let a = posed_position(face.x);
    let b = posed_position(face.y);
    let c = posed_position(face.z);

    let world = mesh.world_from_posed;
    let matrix = mat3x3f(world[0].xyz, world[1].xyz, world[2].xyz);
    let start = (world * vec4f(a, 1.0)).xyz;
    let end = (world * vec4f(b, 1.0)).xyz;
    let front = select(1.0, -1.0, mesh.mirrored);
    let own = hull_face(lens, face_normal(matrix, b - a, c - a) * front, start);

    var kind = select(STROKE_NONE, STROKE_CONTOUR, is_face_seen(own, mesh.double_sided));
    let opposite = half_edge(edge).opposite;
    if kind != STROKE_NONE && opposite != OPEN_BORDER {
        let far = posed_position(opposite & ~HARD_EDGE);
        let neighbour = hull_face(lens, face_normal(matrix, a - b, far - b) * front, end);
        let inkable = outline.crease_width > 0.0 && (opposite & HARD_EDGE) != 0u;
        kind = stroke_kind(own, neighbour, inkable, outline.crease_angle);
    }

    var out: StripVertex;
    out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
    if kind == STROKE_NONE {
        return out;
    }
    let at_end = (number & 1u) == 1u;
    let clockwise = own.facing * front < 0.0;
    let here = select(face.x, face.y, at_end);
    out.position = select(start, end, at_end);
    out.color = vertex_color(here);
    let uv = vertex_uv(here);
    out.uv = ink_uv(uv, (vertex_uv(face.x) + vertex_uv(face.y) + vertex_uv(face.z)) / 3.0);
    let height = select(0.0, lens.viewport.y, outline.units == UNITS_PIXELS);
    let width = scaled_width(outline.width, outline.min_width, outline.reference_height, height)
        * select(1.0, lens.viewport.y, outline.units == UNITS_SCREEN)
        * channel_of(out.color, outline.width_channel, 1.0)
        * width_map_at(Uv(uv, vec2f(0.0), vec2f(0.0))).g;
    out.clip = hull_position(lens, HullCorner(
        out.position,
        select(end, start, at_end),
        select(1.0, -1.0, clockwise != at_end),
        f32(number % corners / 2u) / f32(mesh.cap_steps),
        stroke_width(kind, width, outline.crease_width),
        outline.units == UNITS_WORLD,
        kind,
    ));
    return out;
}

/// The colour of the ink on a surface of this colour.
fn strip_color(albedo: vec3f) -> vec3f {
    let own = tinted_ink(outline.color.rgb, albedo, outline.multiply);
    return ink_color(own, albedo, outline.surface_mix, outline.darken);
}
