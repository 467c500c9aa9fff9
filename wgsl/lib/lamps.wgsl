/// Inverse-square light that fades to nothing at its range, as glTF recommends.
fn distance_falloff(squared_distance: f32, inverse_range: f32) -> f32 {
    let reached = min(squared_distance * inverse_range * inverse_range, 1.0);
    return (1.0 - reached * reached) / max(squared_distance, 1e-20);
}

/// 1 inside a spot light's inner cone and 0 outside its outer one, given their cosines.
fn cone_falloff(cosine: f32, inner: f32, outer: f32) -> f32 {
    let inside = saturate((cosine - outer) / max(inner - outer, 1e-4));
    return inside * inside;
}

/// A lamp's colour times its `falloff`. With `bands`, its brightness comes in that many steps up to
/// white, evenly spaced to the eye, and never exceeds white.
fn lamp_light(color: vec3f, falloff: Term, bands: u32) -> vec3f {
    let power = brightest(color);
    let level = sqrt(max(power * falloff.value, 1e-12));
    let stepped = banded(Term(level, falloff.slope * power * 0.5 / level), bands);
    return select(color * falloff.value, color * stepped * stepped / max(power, 1e-20), bands > 0u);
}

/// What lights the shade side: the scene's ambient light if it has any, and else `otherwise`.
fn shade_light(surface: Surface, otherwise: vec3f) -> vec3f {
    return select(otherwise, surface.ambient.rgb, surface.ambient.a > 0.0);
}

/// What lights the lit side: the key light, made up by the ambient light where that is brighter.
fn lit_light(surface: Surface, key_color: vec3f) -> vec3f {
    let lacking = saturate(1.0 - brightest(key_color) / max(brightest(surface.ambient.rgb), 1e-20));
    return select(key_color, key_color + surface.ambient.rgb * lacking, surface.ambient.a > 0.0);
}

/// The key light's colour where it falls, and the ambient light where it does not.
fn key_or_ambient(surface: Surface, key_color: vec3f, lit: f32) -> vec3f {
    return select(key_color, mix(surface.ambient.rgb, lit_light(surface, key_color), lit), surface.ambient.a > 0.0);
}

/// How far a ramp's `tone` has risen from its first colour to its last.
fn ramp_share(tone: vec3f, first: vec3f, last: vec3f) -> f32 {
    return saturate(dot(tone - first, last - first) / max(dot(last - first, last - first), 1e-12));
}
