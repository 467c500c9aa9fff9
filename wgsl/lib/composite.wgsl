/// The final colour. Ambient light counts once, however many lights make up `direct`.
fn composite(albedo: vec3f, ambient: vec3f, direct: vec3f) -> vec3f {
    return albedo * (ambient + direct);
}

/// 1 if a term is part of what the `show` parameter asks for. Its first choice is "all".
fn shown(show: u32, term: u32) -> f32 {
    return f32(show == 0u || show == term);
}

/// (diffuse + specular) × edge, or one of them for a `show` of 1, 2 or 3.
fn tones(diffuse: vec3f, glint: vec3f, edge: vec3f, show: u32) -> vec3f {
    let lit = diffuse * shown(show, 1u) + glint * shown(show, 2u) + f32(show == 3u);
    return lit * mix(vec3f(1.0), edge, shown(show, 3u));
}

/// A ramp's colour where it is `lit`, and its first colour elsewhere. With `low` at 0 that
/// first colour is taken off, so that the shade counts only once among several lights.
fn above_floor(tone: vec3f, first_tone: vec3f, lit: f32, low: f32) -> vec3f {
    return max(mix(first_tone, tone, lit) - first_tone * (1.0 - low), vec3f(0.0));
}
