// Ramp: light through a coloured ramp, with a highlight, a rim and emission.

fn ramp_lit(surface: Surface, light: Light) -> f32 {
    let tone = tones_at(facing(surface, light.direction), 0.0);
    return ramp_share(tone, tones_at(Term(), 0.0), tones_at(Term(1.0, vec2f(0.0)), 0.0)) * light.visibility;
}

/// `low` is 1 for the key light, which alone gives the ramp's first colour, and 0 for the others.
fn ramp_light(surface: Surface, light: Light, low: f32) -> vec3f {
    let diffuse = facing(surface, light.direction);
    let direct = above_floor(tones_at(diffuse, 0.0), tones_at(Term(), 0.0), light.visibility, low);

    let towards_highlight = facing(surface, direction_of(light.direction + surface.to_eye));
    let highlight = specular(towards_highlight, material.specular_amount) * reaching(surface, light);
    let glint = highlight * material.specular_color.rgb * specular_map_at(surface.uv).rgb;

    let towards_eye = facing(surface, surface.to_eye);
    let grazing = powered(Term(1.0 - towards_eye.value, -towards_eye.slope), material.rim_power);
    let edge = soft_edge(product(grazing, positive(diffuse)), material.rim_threshold, 0.0);
    let glow = select(edge * light.visibility, 1.0, material.rim_threshold <= 0.0);

    let color = select(light.color, key_or_ambient(surface, light.color, ramp_lit(surface, light)), low > 0.0);
    return color * direct * shown(material.show, SHOW_DIFFUSE) + light.color * (glint * shown(material.show, SHOW_SPECULAR)
        + glow * material.rim_color.rgb * shown(material.show, SHOW_RIM));
}

fn shade(plain: Surface) -> vec3f {
    var surface = plain;
    if HAS_NORMAL_MAP {
        surface = with_normal_map(plain, normal_map_at(plain.uv).rgb, material.normal_scale);
    }
    let is_unpainted = all(abs(surface.albedo - UNPAINTED) < vec3f(1e-4));
    surface.albedo = mix(surface.albedo, material.unpainted_color.rgb, material.unpainted_color.a * f32(is_unpainted));
    let key = light_at(surface, 0u);
    var direct = ramp_light(surface, key, 1.0);
    for (var index = 1u; index < light_count(surface); index++) {
        direct += ramp_light(surface, light_at(surface, index), 0.0);
    }
    let from_alpha = material.emission_mask == EMISSION_MASK_ALPHA;
    let mask = select(emission_map_at(surface.uv).rgb, vec3f(surface.texture_alpha), from_alpha);
    let glow = surface.albedo * material.emission_color.rgb * material.emission_strength * mask;
    let lit = ramp_lit(surface, key) * saturate(brightest(key.color));
    let ambient = material.ambient_color.rgb * key_or_ambient(surface, vec3f(1.0), lit) * shown(material.show, SHOW_AMBIENT);
    return composite(surface.albedo, ambient, direct) + emit(glow * shown(material.show, SHOW_EMISSION));
}
