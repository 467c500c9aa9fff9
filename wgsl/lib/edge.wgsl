// Lighting terms, and the anti-aliased edges cut from them.

/// A value that knows how much it changes from one pixel to the next.
struct Term {
    value: f32,
    slope: vec2f,
}

/// Above rounding noise and far below anything visible: a face that lies exactly on a threshold
/// falls to one side as a whole.
const TIE_BREAK = 3e-5;
const HARD_EDGE_WIDTH = 3e-6f;

/// The cosine between the normal and `direction`.
fn facing(surface: Surface, direction: vec3f) -> Term {
    let slope = vec2f(dot(surface.normal_dx, direction), dot(surface.normal_dy, direction));
    return Term(dot(surface.normal, direction), slope);
}

fn scaled(term: Term, factor: f32) -> Term {
    return Term(term.value * factor, term.slope * factor);
}

fn added(first: Term, second: Term) -> Term {
    return Term(first.value + second.value, first.slope + second.slope);
}

fn product(first: Term, second: Term) -> Term {
    return Term(first.value * second.value, first.slope * second.value + second.slope * first.value);
}

fn positive(term: Term) -> Term {
    return scaled(term, f32(term.value > 0.0));
}

fn powered(term: Term, exponent: f32) -> Term {
    let power = unit_power(term.value, exponent);
    return Term(power, term.slope * min(exponent * power / max(term.value, 1e-6), 1e6));
}

/// Times a light's visibility. On a cast shadow's edge the pixel holds both ends of the term.
fn shadowed(term: Term, visibility: f32) -> Term {
    let spread = 2.0 * min(visibility, 1.0 - visibility) * term.value;
    return Term(term.value * visibility, term.slope * visibility + vec2f(spread, 0.0));
}

/// 1 where a light falls on the surface at all.
fn reaching(surface: Surface, light: Light) -> f32 {
    return soft_edge(facing(surface, light.direction), 0.0, 0.0) * light.visibility;
}

/// Half the width of the smoothstep that is as steep as a one-pixel box filter.
fn pixel_softness(term: Term) -> f32 {
    // The cap keeps slivers at a silhouette, where normals turn at once, in their own band.
    return min(0.75 * length(term.slope), 0.25);
}

/// smoothstep(threshold - softness, threshold + softness, term), never sharper than a pixel.
fn soft_edge(term: Term, threshold: f32, softness: f32) -> f32 {
    let half_width = max(max(softness, pixel_softness(term)), HARD_EDGE_WIDTH);
    let past = term.value - (threshold + max(TIE_BREAK - softness, 0.0));
    return select(smoothstep(-half_width, half_width, past), step(0.0, past), half_width == HARD_EDGE_WIDTH);
}
