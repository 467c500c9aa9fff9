// TwoBand: a lit colour and a tinted shadow, divided by one edge.

/// The artist's correction to N·L. In the map and in the channel, a half is no change.
fn painted_offset(surface: Surface) -> f32 {
    let from_vertices = channel_of(surface.vertex_color, material.threshold_channel, 0.5);
    let painted = threshold_map_at(surface.uv).r + from_vertices - 1.0;
    let corrected = HAS_THRESHOLD_MAP || material.threshold_channel != THRESHOLD_CHANNEL_NONE;
    return select(0.0, 2.0 * painted * material.correction, corrected);
}

fn lit_share(surface: Surface, light: Light, offset: f32) -> f32 {
    let towards_light = facing(surface, light.direction);
    return soft_edge(towards_light, material.threshold - offset, material.softness) * light.visibility;
}

fn shade(surface: Surface) -> vec3f {
    let offset = painted_offset(surface);
    let key = own_light_or(material.light_direction, light_at(surface, 0u));
    let lit = lit_share(surface, key, offset);
    var direct = mix(shade_light(surface, key.color) * material.shadow_tint.rgb, key.color, lit);
    for (var index = 1u; index < light_count(surface); index++) {
        if !is_set(material.light_direction) {
            let light = light_at(surface, index);
            direct += light.color * lit_share(surface, light, offset);
        }
    }
    let channel = material.threshold_channel;
    let colors_are_data = channel != THRESHOLD_CHANNEL_NONE && channel != THRESHOLD_CHANNEL_ALPHA;
    let given = select(surface.albedo, surface.plain_albedo, colors_are_data);
    let albedo = lifted_black(given, material.black_level * mix(0.3, 1.0, lit));
    return select(composite(albedo, vec3f(0.0), direct), vec3f(lit), material.show == SHOW_LIT);
}
