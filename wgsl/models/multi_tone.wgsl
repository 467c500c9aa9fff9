// MultiTone: diffuse light, highlight and edge, each read from a ramp.

/// `low` is 1 for the key light, which alone gives the ramps' first tones, and 0 for the others.
fn multi_tone_light(surface: Surface, light: Light, low: f32) -> vec3f {
    let diffuse = diffuse_tones_at(facing(surface, light.direction), 0.0);
    let glint = specular_tones_at(blinn_phong(surface, light.direction, material.shininess), 0.0);
    let measured = facing(surface, select(surface.to_eye, light.direction, material.edge_source == EDGE_SOURCE_LIGHT));
    let lit = ramp_share(diffuse, diffuse_tones_at(Term(), 0.0), diffuse_tones_at(Term(1.0, vec2f(0.0)), 0.0));
    let color = select(light.color, key_or_ambient(surface, light.color, lit * light.visibility), low > 0.0);
    return color * tones(
        surface.albedo * above_floor(diffuse, diffuse_tones_at(Term(), 0.0), light.visibility, low),
        above_floor(glint, specular_tones_at(Term(), 0.0), reaching(surface, light), low),
        edge_tones_at(measured, 0.0),
        material.show,
    );
}

fn shade(surface: Surface) -> vec3f {
    var color = multi_tone_light(surface, light_at(surface, 0u), 1.0);
    for (var index = 1u; index < light_count(surface); index++) {
        color += multi_tone_light(surface, light_at(surface, index), 0.0);
    }
    return color;
}
