// Bevy's camera.

fn bevy_is_orthographic() -> bool {
    return bevy_view::view.clip_from_view[3].w == 1.0;
}

fn bevy_lens() -> Lens {
    let back = vec4f(normalize(bevy_view::view.world_from_view[2].xyz), 0.0);
    let viewport = bevy_view::view.viewport.zw;
    return Lens(
        bevy_view::view.clip_from_world,
        select(vec4f(bevy_view::view.world_position, 1.0), back, bevy_is_orthographic()),
        viewport,
        2.0 / (bevy_view::view.clip_from_view[1].y * viewport.y),
    );
}
