// Toon: banded diffuse light with a crisp highlight and a rim.

fn toon_light(surface: Surface, light: Light, to_eye: vec3f) -> vec3f {
    let diffuse = facing(surface, light.direction);
    let band = banded(diffuse, material.band_count);
    let towards_highlight = facing(surface, direction_of(light.direction + to_eye));
    let highlight = specular(scaled(towards_highlight, band), material.glossiness);
    let glow = rim(facing(surface, to_eye), diffuse, material.rim_amount, material.rim_threshold);
    let lit = band * shown(material.show, SHOW_DIFFUSE)
        + material.specular_color.rgb * highlight * shown(material.show, SHOW_SPECULAR)
        + material.rim_color.rgb * glow * shown(material.show, SHOW_RIM);
    return light.color * material.light_color.rgb * lit * light.visibility;
}

fn shade(surface: Surface) -> vec3f {
    let pinned_eye = direction_of(material.camera_position - surface.position);
    let to_eye = select(surface.to_eye, pinned_eye, is_set(material.camera_position));

    let key = own_light_or(material.light_direction, light_at(surface, 0u));
    var direct = toon_light(surface, key, to_eye);
    for (var index = 1u; index < light_count(surface); index++) {
        if !is_set(material.light_direction) {
            direct += toon_light(surface, light_at(surface, index), to_eye);
        }
    }
    let lit = banded(facing(surface, key.direction), material.band_count) * key.visibility * saturate(brightest(key.color));
    let ambient = material.ambient_color.rgb * key_or_ambient(surface, vec3f(1.0), lit) * shown(material.show, SHOW_AMBIENT);
    return composite(surface.albedo, ambient, direct);
}
