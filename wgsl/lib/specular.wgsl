/// A Blinn-Phong highlight cut to a crisp spot: smoothstep(0.005, 0.01, alignment ^ glossiness²).
fn specular(alignment: Term, glossiness: f32) -> f32 {
    let exponent = glossiness * glossiness;
    let exact = smoothstep(0.005, 0.01, unit_power(alignment.value, exponent));

    // The power is too steep to smooth, so a spot sharper than a pixel is cut from its base instead.
    let root = 1.0 / max(exponent, 1e-6);
    let start = unit_power(0.005, root);
    let end = unit_power(0.01, root);
    let smoothed = soft_edge(alignment, 0.5 * (start + end), 0.0);
    return select(exact, smoothed, 2.0 * pixel_softness(alignment) > end - start);
}

fn blinn_phong(surface: Surface, to_light: vec3f, shininess: f32) -> Term {
    return powered(facing(surface, direction_of(to_light + surface.to_eye)), shininess);
}
