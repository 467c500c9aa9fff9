/// Where a point moves to before it asks whether it is in shadow, so that the filter does not find
/// the point's own surface. Off the surface and along it towards the eye is open air, so the point
/// stays inside a room, which a step towards the light would leave through a thin wall.
fn shadow_offset(normals: mat2x3f, to_light: vec3f, to_eye: vec3f, texel: f32) -> vec3f {
    let cosine = dot(normals[1], to_light);
    let sine = sqrt(saturate(1.0 - cosine * cosine));
    let normal = normals[0] * sign(dot(normals[0], normals[1]));
    let along = to_eye * dot(normal, normal) - normal * dot(normal, to_eye);
    return texel * (normal * (0.2 + 0.8 * sine) + 0.7 * along * inverseSqrt(max(dot(along, along), 0.02)));
}

/// How far towards the light it moves as well, on a curved mesh.
///
/// The model's own normals decide where its lit side ends, so it must not find itself: not on the
/// facets that the smooth normal bends past the terminator, and not round the
/// back, where a low threshold still shows it lit. `towards_light` is N·L for the smooth
/// normal and for the facet's own.
fn shadow_lift(towards_light: vec2f, facet: f32, curve_radius: f32) -> f32 {
    let least = min(towards_light.x, towards_light.y);
    let sag = facet * facet / (8.0 * max(curve_radius, 1e-18));
    let past_facets = min(2.5 * facet, 6.0 * sag / max(least, 1e-3)) * (1.0 - smoothstep(0.1, 0.6, least));
    // A mesh with no curves gives its whole radius, and a flat face turns away all at once.
    let behind = select(max(-towards_light.x, 0.0), f32(towards_light.x < 0.0), facet == 0.0);
    return past_facets + 2.4 * curve_radius * behind;
}

/// A filtered shadow cut at its middle, to an edge that is one pixel wide. `slope` is how much
/// `filtered` changes across the pixel, or zero for no smoothing.
fn crisp_shadow(filtered: f32, slope: vec2f) -> f32 {
    let share = saturate(0.5 + (filtered - 0.499) / max(length(slope), 1e-6));
    return select(share, round(filtered), filtered == round(filtered));
}

/// A light's visibility to a material that takes only `share` of cast shadows.
fn received(light: Light, share: f32) -> f32 {
    return mix(1.0, light.visibility, share);
}
