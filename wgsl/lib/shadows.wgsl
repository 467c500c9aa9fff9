/// How far towards the light a point moves before it asks whether it is in shadow.
///
/// The model's own normals decide where its lit side ends, so it must not find itself: not through
/// rounding, not on the facets that the smooth normal bends past the terminator, and not round the
/// back, where a low threshold still shows it lit. `towards_light` is N·L for the smooth
/// normal and for the facet's own.
fn shadow_lift(towards_light: vec2f, facet: f32, curve_radius: f32, pixel: f32) -> f32 {
    let least = min(towards_light.x, towards_light.y);
    let sag = facet * facet / (8.0 * max(curve_radius, 1e-18));
    let past_facets = min(2.5 * facet, 6.0 * sag / max(least, 1e-3)) * (1.0 - smoothstep(0.1, 0.6, least));
    // A mesh with no curves gives its whole radius, and a flat face turns away all at once.
    let behind = select(max(-towards_light.x, 0.0), f32(towards_light.x < 0.0), facet == 0.0);
    return 1.5 * pixel + past_facets + 2.4 * curve_radius * behind;
}

/// A filtered shadow cut at its middle, to an edge that is one pixel wide. `slope` is how much
/// `filtered` changes across the pixel, or zero for no smoothing.
fn crisp_shadow(filtered: f32, slope: vec2f) -> f32 {
    let share = saturate(0.5 + (filtered - 0.499) / max(length(slope), 1e-6));
    return select(share, round(filtered), filtered == round(filtered));
}
