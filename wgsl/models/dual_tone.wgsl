// DualTone: two levels each of diffuse light, highlight and edge, set by thresholds.

/// Whether a term that is never below zero is above its threshold.
fn dual_tone_above(term: Term, threshold: f32, visible: f32) -> f32 {
    return select(soft_edge(term, threshold, 0.0) * visible, 1.0, threshold < 0.0);
}

/// `low` is 1 for the key light, which alone gives the minimum tones, and 0 for the others.
fn dual_tone_light(surface: Surface, light: Light, low: f32) -> vec3f {
    let towards_light = facing(surface, light.direction);
    let lit = dual_tone_above(towards_light, material.diffuse_threshold, light.visibility);
    let diffuse = mix(material.diffuse_min * low, material.diffuse_max, lit);

    let highlight = blinn_phong(surface, light.direction, material.shininess);
    let glints = dual_tone_above(highlight, material.specular_threshold, reaching(surface, light));
    let glint = mix(material.specular_min * low, material.specular_max, glints);

    let measured = facing(surface, select(surface.to_eye, light.direction, material.edge_source == EDGE_SOURCE_LIGHT));
    let inside = select(soft_edge(measured, material.edge_threshold, 0.0), 1.0, material.edge_threshold <= 0.0);
    let color = select(light.color, key_or_ambient(surface, light.color, lit), low > 0.0);
    return color * tones(surface.albedo * diffuse, vec3f(glint), vec3f(material.edge_value * inside), material.show);
}

fn shade(surface: Surface) -> vec3f {
    var color = dual_tone_light(surface, light_at(surface, 0u), 1.0);
    for (var index = 1u; index < light_count(surface); index++) {
        color += dual_tone_light(surface, light_at(surface, index), 0.0);
    }
    return color;
}
