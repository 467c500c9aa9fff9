// Grows the hair map into a shadow. Each point of hair becomes a wedge that points down, so the gaps
// between strands fill, and the shadow is one shape that touches its hair.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
/// For each cell, the wedge's length as a share of the cell.
@group(1) @binding(2) var<storage> lengths: array<f32>;

/// A wedge's half width over its length.
const SPREAD = 0.7;

fn covered_at(uv: vec2f) -> f32 {
    return textureSampleLevel(source, bilinear, uv, 0.0).r;
}

/// Halves the map, through a tent that hides its stairs.
@fragment
fn smooth_map(in: Varyings) -> @location(0) vec4f {
    let step = 1.0 / vec2f(textureDimensions(source));
    let across = vec2f(step.x, -step.y);
    return vec4f(0.25 * (covered_at(in.uv + step) + covered_at(in.uv - step) + covered_at(in.uv + across) + covered_at(in.uv - across)));
}

/// Adds STRIDE of the wedge's STRIDES. Each step is four times the last, which leaves no gaps.
@fragment
fn sweep(in: Varyings) -> @location(0) vec4f {
    let cell = floor(in.uv * f32(COLUMNS));
    let length = lengths[u32(cell.y) * COLUMNS + u32(cell.x)] * f32(STRIDE) / f32(STRIDES * COLUMNS);
    let inner = (cell.xyxy + vec4f(0.02, 0.02, 0.98, 0.98)) / f32(COLUMNS);
    var covered = covered_at(in.uv);
    for (var count = -3; count <= 3; count++) {
        let side = f32(count) / 3.0;
        let offset = length * vec2f(SPREAD * side, 1.0 - abs(side));
        covered = max(covered, covered_at(clamp(in.uv - offset, inner.xy, inner.zw)));
    }
    return vec4f(covered);
}
