// From 0.19 on, Bevy's distance fog.

fn bevy_fogged(color: vec4f, position: vec3f, pixel: vec2f) -> vec4f {
#ifdef DISTANCE_FOG
    let eye = bevy_view::view.world_position;
    return bevy_functions::apply_fog(bevy_view::fog, color, position, eye, pixel);
#else
    return color;
#endif
}
