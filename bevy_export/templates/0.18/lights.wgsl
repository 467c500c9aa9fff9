// Bevy 0.18's lights and shadow maps.

fn bevy_cluster(at: BevyFragment) -> u32 {
    return bevy_clusters::fragment_cluster_index(at.pixel, at.view_z, bevy_is_orthographic());
}

fn bevy_lamp(id: u32) -> bevy_view_types::ClusterableObject {
    return bevy_view::clusterable_objects.data[id];
}

fn bevy_sun_shadow(id: u32, at: BevyFragment) -> f32 {
    return bevy_shadows::fetch_directional_shadow(id, at.position, at.normal, at.view_z);
}

fn bevy_point_shadow(id: u32, at: BevyFragment) -> f32 {
    return bevy_shadows::fetch_point_shadow(id, at.position, at.normal);
}

fn bevy_spot_shadow(id: u32, at: BevyFragment) -> f32 {
    let near = bevy_lamp(id).shadow_map_near_z;
    return bevy_shadows::fetch_spot_shadow(id, at.position, at.normal, near);
}
