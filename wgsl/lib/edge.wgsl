// Lighting terms, and the anti-aliased edges cut from them.

/// A value that knows how much it changes from one pixel to the next.
struct Term {
    value: f32,
    slope: vec2f,
}

/// Above rounding noise and far below anything visible: a face that lies exactly on a threshold
/// falls to one side as a whole.
const TIE_BREAK = 3e-5;

/// The cosine between the normal and `direction`.
fn facing(surface: Surface, direction: vec3f) -> Term {
    let slope = vec2f(dot(surface.normal_dx, direction), dot(surface.normal_dy, direction));
    return Term(dot(surface.normal, direction), slope);
}

fn scaled(term: Term, factor: f32) -> Term {
    return Term(term.value * factor, term.slope * factor);
}

/// N·L times visibility. It stays negative on the far side, so that the terminator can be smoothed.
fn lambert(surface: Surface, light: Light) -> Term {
    return scaled(facing(surface, light.direction), light.visibility);
}

/// Half the width of the smoothstep that is as steep as a one-pixel box filter.
fn pixel_softness(term: Term) -> f32 {
    // The cap keeps slivers at a silhouette, where normals turn at once, in their own band.
    return min(0.75 * length(term.slope), 0.25);
}

/// smoothstep(threshold - softness, threshold + softness, term), never sharper than a pixel.
fn soft_edge(term: Term, threshold: f32, softness: f32) -> f32 {
    let half_width = max(max(softness, pixel_softness(term)), 0.1 * TIE_BREAK);
    let tie = max(TIE_BREAK - softness, 0.0);
    return smoothstep(-half_width, half_width, term.value - threshold - tie);
}
