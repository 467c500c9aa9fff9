// Moves one paint to another colour, and keeps its shading.

/// Oklab's lightness, and then its two axes of colour over that. Darkening changes only the first.
fn paint_of(color: vec3f) -> vec3f {
    let cones = color * mat3x3f(
        0.4122214708, 0.5363325363, 0.0514459929,
        0.2119034982, 0.6806995451, 0.1073969566,
        0.0883024619, 0.2817188376, 0.6299787005,
    );
    let lab = pow(max(cones, vec3f(1e-9)), vec3f(1.0 / 3.0)) * mat3x3f(
        0.2104542553, 0.7936177850, -0.0040720468,
        1.9779984951, -2.4285922050, 0.4505937099,
        0.0259040371, 0.7827717662, -0.8086757660,
    );
    return vec3f(lab.x, lab.yz / max(lab.x, DARKEST_HUE));
}

/// Below this lightness, a texture's hues are mostly noise.
const DARKEST_HUE = 0.2;

fn color_of_paint(place: vec3f) -> vec3f {
    let roots = vec3f(place.x, place.yz * max(place.x, DARKEST_HUE)) * mat3x3f(
        1.0, 0.3963377774, 0.2158037573,
        1.0, -0.1055613458, -0.0638541728,
        1.0, -0.0894841775, -1.2914855480,
    );
    return max(roots * roots * roots * mat3x3f(
        4.0767416621, -3.3077115913, 0.2309699292,
        -1.2684380046, 2.6097574011, -0.3413193965,
        -0.0041960863, -0.7034186147, 1.7076147010,
    ), vec3f(0.0));
}

/// Under 1 for the lights and darks of `old`. A strong colour is known by its hue, and a grey by
/// its lightness.
fn paint_distance(own: vec3f, old: vec3f) -> f32 {
    let strength = length(old.yz);
    let lighter = max(own.x, DARKEST_HUE) - max(old.x, DARKEST_HUE);
    let paler = strength - length(own.yz);
    // Artists often turn a paint's darks towards blue, and its lights towards yellow.
    let drift = vec2f(0.0, lighter * strength);
    let drifted = min(hue_difference(own.yz, old.yz + 1.2 * drift), hue_difference(own.yz, old.yz + 2.4 * min(drift, vec2f(0.0))));
    let turned = min(hue_difference(own.yz, old.yz), drifted);
    // They make its lights paler too, but a colour that is both paler and darker is another paint.
    let palest = mix(0.42, 0.54, smoothstep(-0.1, 0.05, lighter)) * strength;
    let reach = vec3f(0.2 + 1.1 * min(strength, 0.3), 0.02 + palest, 0.02 + 0.18 * strength);
    return length(vec3f(lighter, paler, turned) / reach);
}

fn hue_difference(first: vec2f, second: vec2f) -> f32 {
    return sqrt(max(2.0 * (length(first) * length(second) - dot(first, second)), 0.0));
}

/// `own` stands to `old` as the result does to `fresh`. Lighter parts stop short of white.
fn moved_paint(own: vec3f, old: vec3f, fresh: vec3f) -> vec3f {
    let gain = (fresh.x + 0.1) / (old.x + 0.1);
    let slope = select(gain, min(gain, (1.0 - fresh.x) / max(1.0 - old.x, 1e-3)), own.x > old.x);
    let strength = min((length(own.yz) + 0.05) / (length(old.yz) + 0.05), 1.2);
    return vec3f(max(fresh.x + slope * (own.x - old.x), 0.0), fresh.yz * strength);
}

/// The result so far, and its distance. The nearest pair wins, so two colours can change places.
fn recolored(so_far: vec4f, color: vec3f, old: vec3f, fresh: vec3f, tolerance: f32) -> vec4f {
    let own = paint_of(color);
    let apart = paint_distance(own, paint_of(old)) / max(tolerance, 1e-3);
    let moved = color_of_paint(moved_paint(own, paint_of(old), paint_of(fresh)));
    let share = 1.0 - smoothstep(0.9, 1.1, apart);
    return select(so_far, vec4f(mix(color, moved, share), apart), apart < so_far.w);
}
