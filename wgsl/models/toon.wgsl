// Toon: banded diffuse light with a crisp highlight and a rim.

fn toon_light(surface: Surface, light: Light, to_eye: vec3f) -> vec3f {
    let diffuse = lambert(surface, light);
    let band = banded(diffuse, material.band_count);
    let towards_highlight = facing(surface, direction_of(light.direction + to_eye));
    let highlight = specular(scaled(towards_highlight, band), material.glossiness);
    let glow = rim(facing(surface, to_eye), diffuse, material.rim_amount, material.rim_threshold);
    let added = material.specular_color.rgb * highlight + material.rim_color.rgb * glow;
    return light.color * material.light_color.rgb * (band + added);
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
    return composite(surface.albedo, material.ambient_color.rgb, direct);
}
