// Patterns that cover a given share of the paper. They are fixed to the image, as printed tone is,
// so a turning model changes only how thick they are, and nothing shimmers.

/// How much of a pixel lies within `reach` pixels, when its centre is `away`.
fn within(away: f32, reach: f32, smoothing: f32) -> f32 {
    let covered = saturate(reach - away + 0.5) - saturate(-reach - away + 0.5);
    return mix(f32(away < reach), covered, smoothing);
}

fn turned(pixel: vec2f, degrees: f32) -> vec2f {
    let turn = cos_sin(degrees);
    return mat2x2f(turn.x, turn.y, -turn.y, turn.x) * pixel;
}

/// A GPU's own may be off by 5e-4, which moves a pattern half a pixel across a picture.
fn cos_sin(degrees: f32) -> vec2f {
    // Taylor series of an eighth of the angle, which is then doubled three times.
    let x = radians(degrees - 360.0 * round(degrees / 360.0)) / 8.0;
    let xx = x * x;
    var turn = vec2f(
        1.0 - xx / 2.0 * (1.0 - xx / 12.0 * (1.0 - xx / 30.0)),
        x * (1.0 - xx / 6.0 * (1.0 - xx / 20.0 * (1.0 - xx / 42.0))),
    );
    for (var doubling = 0; doubling < 3; doubling++) {
        turn = vec2f(turn.x * turn.x - turn.y * turn.y, 2.0 * turn.x * turn.y);
    }
    return turn;
}

fn hatching(across: f32, spacing: f32, cover: f32, smoothing: f32) -> f32 {
    let away = abs(fract(across / spacing) - 0.5) * spacing;
    let reach = 0.5 * cover * spacing;
    return min(within(away, reach, smoothing) + within(spacing - away, reach, smoothing), 1.0);
}

/// A second set of lines joins the first once that covers a third of the paper.
fn cross_hatching(at: vec2f, spacing: f32, cover: f32, smoothing: f32) -> f32 {
    let second = max(cover - 1.0 / 3.0, 0.0) * 1.5;
    let first = hatching(at.y, spacing, min(cover, 1.0 / 3.0), smoothing);
    return mix(first, 1.0, hatching(at.x, spacing, second, smoothing));
}

/// Dots of ink on paper up to a half; beyond it, dots of paper in ink.
fn halftone(at: vec2f, spacing: f32, cover: f32, smoothing: f32) -> f32 {
    let dark = cover > 0.5;
    let away = length(fract(at / spacing + select(0.0, 0.5, dark)) - 0.5) * spacing;
    let radius = spacing * sqrt(min(cover, 1.0 - cover) / radians(180.0));
    let spot = within(away, radius, smoothing) * saturate(2.0 * radius);
    return select(spot, 1.0 - spot, dark);
}

/// Scattered dots, each of which grows in at its own tone.
fn stipple(at: vec2f, spacing: f32, cover: f32, smoothing: f32) -> f32 {
    let cell = 0.5 * spacing;
    let nearest = floor(at / cell - 0.5);
    var ink = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let home = nearest + vec2f(f32(corner & 1u), f32(corner >> 1u));
        let chance = scatter(vec2i(home));
        let radius = 0.55 * cell * saturate(8.0 * (1.3 * cover - chance.z));
        let away = distance(at, (home + 0.15 + 0.7 * chance.xy) * cell);
        ink = max(ink, within(away, radius, smoothing) * saturate(2.0 * radius));
    }
    return ink;
}

/// Three steady numbers in 0..1. Integer arithmetic gives the same ones on every GPU.
fn scatter(cell: vec2i) -> vec3f {
    var bits = u32(cell.x) * 0x9e3779b1u + u32(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec3f((vec3u(bits) >> vec3u(2u, 12u, 22u)) & vec3u(1023u)) / 1024.0;
}
