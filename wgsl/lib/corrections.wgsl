// An artist's corrections to the edge of the shade. A `channel` is as `channel_of` takes it.

/// What is added to N·L. In the map and in the vertex colour, a half is no change.
fn painted_offset(surface: Surface, from_map: f32, has_map: bool, channel: u32, strength: f32) -> f32 {
    let painted = from_map + channel_of(surface.vertex_color, channel, 0.5) - 1.0;
    return select(0.0, 2.0 * painted * strength, has_map || channel != 0u);
}

/// The albedo, without the vertex colour if its red, green or blue holds data.
fn albedo_apart_from(surface: Surface, channel: u32) -> vec3f {
    return select(surface.albedo, surface.plain_albedo, channel % 4u != 0u);
}
