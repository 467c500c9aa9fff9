// Starts the depth and the marks with all that Bevy has drawn, as one large shell without an outline.
// It lies a little further back, so that the inked meshes, which are drawn next, replace themselves.

struct Scenery {
    @location(0) marks: vec2u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn scenery(@builtin(position) place: vec4f) -> Scenery {
    let depth = farthest_depth(vec2i(place.xy));
    if depth == 0.0 {
        discard;
    }
    let largest_girth = 127u << 17u;
    return Scenery(vec2u(MARK_ID | largest_girth, pack_albedo(vec3f(0.0), 2.0)), max(depth_behind(depth, 0.4), 1e-30));
}
