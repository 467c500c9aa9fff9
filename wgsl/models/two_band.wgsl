// TwoBand: a lit colour and a tinted shadow, divided by one edge.

fn lit_share(surface: Surface, light: Light) -> f32 {
    let towards_light = facing(surface, light.direction);
    return soft_edge(towards_light, material.threshold, material.softness) * light.visibility;
}

fn shade(surface: Surface) -> vec3f {
    let key = own_light_or(material.light_direction, light_at(surface, 0u));
    var direct = key.color * mix(material.shadow_tint.rgb, vec3f(1.0), lit_share(surface, key));
    for (var index = 1u; index < light_count(surface); index++) {
        if !is_set(material.light_direction) {
            let light = light_at(surface, index);
            direct += light.color * lit_share(surface, light);
        }
    }
    return composite(surface.albedo, vec3f(0.0), direct);
}
