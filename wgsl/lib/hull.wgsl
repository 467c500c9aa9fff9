// The outline's hull: the mesh, grown on screen by the line's width.
//
// Only the band round a contour edge can ever show, so only that is built: per edge, a strip on its
// outer side with a quarter disc at each end. Their union is closed and of even width on any mesh,
// which pushing vertices along normals cannot give at a sharp corner or an open border.

/// What the hull needs to know of a camera. Depth is reversed: 1 is near.
struct Lens {
    clip_from_world: mat4x4f,
    /// The eye's position and 1, or under an orthographic camera the direction to it and 0.
    eye: vec4f,
    viewport: vec2f,
    /// The height of a pixel in world units, where clip w is 1.
    pixel_size: f32,
}

const STROKE_NONE = 0u;
const STROKE_CONTOUR = 1u;
const STROKE_CREASE = 2u;

/// Faces closer to edge-on than this cosine count as hidden, whichever way rounding tips them.
const EDGE_ON = 1e-4;

fn towards_eye(lens: Lens, position: vec3f) -> vec3f {
    return direction_of(lens.eye.xyz - position * lens.eye.w);
}

fn view_from_world(lens: Lens) -> mat3x3f {
    let rows = transpose(lens.clip_from_world);
    // A view that is off centre has some of the way ahead mixed into its first two rows.
    let ahead = direction_of(rows[3].xyz);
    let right = direction_of(rows[0].xyz - ahead * dot(rows[0].xyz, ahead));
    let up = direction_of(rows[1].xyz - ahead * dot(rows[1].xyz, ahead));
    return transpose(mat3x3f(right, up, cross(right, up)));
}

/// Scaled first, so that the cross product of a tiny or a huge face stays in range.
fn face_normal(matrix: mat3x3f, first: vec3f, second: vec3f) -> vec3f {
    let normal = cross(direction_of(matrix * first), direction_of(matrix * second));
    // With fused multiply-add, a face with no area leaves rounding noise instead of zero.
    return direction_of(normal) * f32(dot(normal, normal) > 1e-12);
}

struct HullFace {
    /// Unit length, out of the face's front.
    normal: vec3f,
    /// The cosine between that and the way to the eye.
    facing: f32,
}

fn hull_face(lens: Lens, normal: vec3f, position: vec3f) -> HullFace {
    return HullFace(normal, dot(normal, towards_eye(lens, position)));
}

fn is_face_seen(face: HullFace, double_sided: bool) -> bool {
    return select(face.facing, abs(face.facing), double_sided) > EDGE_ON;
}

/// What a face that is seen draws along an edge it shares. Along an open border it draws a contour.
fn stroke_kind(own: HullFace, neighbour: HullFace, hard_edge: bool, crease_angle: f32) -> u32 {
    // The margin is wider than EDGE_ON, so an edge that each face leaves to the other cannot exist.
    let uncovered = sign(own.facing) * neighbour.facing < 2.0 * EDGE_ON;
    let inked_by_neighbour = own.facing < 0.0 && neighbour.facing > 2.0 * EDGE_ON;
    let bent = dot(own.normal, neighbour.normal) < cos(radians(crease_angle));
    let inner = select(STROKE_NONE, STROKE_CREASE, hard_edge && bent && !uncovered);
    return select(inner, STROKE_CONTOUR, uncovered && !inked_by_neighbour);
}

/// Each of a crease's two faces draws half of it.
fn stroke_width(kind: u32, width: f32, crease_width: f32) -> f32 {
    return width * select(1.0, 0.5 * crease_width, kind == STROKE_CREASE);
}

/// One vertex of the strip along the edge from `here` to `there`, at the `here` end.
struct HullCorner {
    here: vec3f,
    there: vec3f,
    /// 1 if the outside lies to the right of that direction on screen, else -1.
    side: f32,
    /// 0 continues the edge, 1 points straight out from it.
    turn: f32,
    width: f32,
    width_in_world_units: bool,
    /// STROKE_CONTOUR or STROKE_CREASE.
    kind: u32,
}

fn hull_position(lens: Lens, corner: HullCorner) -> vec4f {
    var here = lens.clip_from_world * vec4f(corner.here, 1.0);
    var there = lens.clip_from_world * vec4f(corner.there, 1.0);
    let inside = vec2f(here.w - here.z, there.w - there.z);
    if all(inside <= vec2f(0.0)) {
        return vec4f(0.0, 0.0, -1.0, 1.0);
    }
    // An end behind the near plane has no place on screen: move it up to the plane.
    let cut = min(inside, vec2f(0.0)) / -max(abs(inside.x - inside.y), 1e-30);
    let span = there - here;
    here += span * cut.x;
    there -= span * cut.y;

    let run = (there.xy / there.w - here.xy / here.w) * lens.viewport;
    let along = direction_of(vec3f(run, 0.0)).xy;
    let outwards = vec2f(along.y, -along.x) * corner.side;
    let pixel = lens.pixel_size * here.w;
    let width = select(corner.width, corner.width / pixel, corner.width_in_world_units);
    let angle = corner.turn * radians(90.0);
    // The strip starts a little under the surface, so that no sample falls between the two.
    let reach = select(width * sin(angle), -min(width, 0.1), corner.turn == 0.0);
    let offset = outwards * reach - along * width * cos(angle);

    let position = mix(corner.here, corner.there, cut.x);
    let sink = stroke_sink(corner.kind, width, reach) * pixel;
    let sunk = here - lens.clip_from_world * vec4f(towards_eye(lens, position) * sink, 0.0);
    let depth = clamp(sunk.z / max(sunk.w, 1e-30), 1e-6, 1.0);
    return vec4f(here.xy + 2.0 * offset / lens.viewport * here.w, depth * here.w, here.w);
}

/// How many pixels behind its edge a stroke lies, `reach` pixels out from it.
fn stroke_sink(kind: u32, width: f32, reach: f32) -> f32 {
    // A contour slopes away, so it stays behind anything nearer than its width and tapers as a gap
    // closes. A crease lies on the surface, and must clear faces that slope towards the eye.
    return select(width + 1.5 * reach, -0.5 - 0.5 * width - 3.0 * reach, kind == STROKE_CREASE);
}

/// A little way into the face, clear of whatever lies beside it in the texture.
fn ink_uv(corner: vec2f, middle_of_face: vec2f) -> vec2f {
    return mix(corner, middle_of_face, 0.02);
}

fn ink_color(ink: vec3f, albedo: vec3f, surface_mix: f32, darken: f32) -> vec3f {
    return mix(ink, albedo * (1.0 - darken), surface_mix);
}

/// An outline's own colour, tinted by the surface.
fn tinted_ink(color: vec3f, albedo: vec3f, multiply: f32) -> vec3f {
    return color * mix(vec3f(1.0), albedo, multiply);
}
