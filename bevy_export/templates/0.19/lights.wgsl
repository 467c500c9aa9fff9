// From 0.19 on, Bevy's lights and shadow maps.

fn bevy_cluster(at: BevyFragment) -> u32 {
    return bevy_clusters::view_fragment_cluster_index(at.pixel, at.view_z, bevy_is_orthographic());
}

fn bevy_lamp(id: u32) -> bevy_view_types::ClusteredLight {
    return bevy_view::clustered_lights.data[id];
}

fn bevy_sun_shadow(id: u32, at: BevyFragment) -> f32 {
    return bevy_shadows::fetch_directional_shadow(id, at.position, at.normal, at.view_z, at.pixel);
}

fn bevy_point_shadow(id: u32, at: BevyFragment) -> f32 {
    return bevy_shadows::fetch_point_shadow(id, at.position, at.normal, at.pixel);
}

fn bevy_spot_shadow(id: u32, at: BevyFragment) -> f32 {
    let near = bevy_lamp(id).shadow_map_near_z;
    return bevy_shadows::fetch_spot_shadow(id, at.position, at.normal, near, at.pixel);
}
