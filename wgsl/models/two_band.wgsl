// TwoBand: a lit colour and a tinted shadow, divided by one edge.

fn lit_share(surface: Surface, light: Light, offset: f32) -> f32 {
    let towards_light = facing(surface, light.direction);
    return soft_edge(towards_light, material.threshold - offset, material.softness) * light.visibility;
}

fn shade(surface: Surface) -> vec3f {
    let offset = painted_offset(surface, threshold_map_at(surface.uv).r, HAS_THRESHOLD_MAP, material.threshold_channel, material.correction);
    let key = own_light_or(material.light_direction, light_at(surface, 0u));
    let lit = lit_share(surface, key, offset);
    var direct = mix(shade_light(surface, key.color) * material.shadow_tint.rgb, lit_light(surface, key.color), lit);
    for (var index = 1u; index < light_count(surface); index++) {
        if !is_set(material.light_direction) {
            let light = light_at(surface, index);
            direct += light.color * lit_share(surface, light, offset);
        }
    }
    let given = albedo_apart_from(surface, material.threshold_channel);
    let albedo = lifted_black(given, material.black_level * mix(0.3, 1.0, lit));
    return select(composite(albedo, vec3f(0.0), direct), vec3f(lit), material.show == SHOW_LIT);
}
