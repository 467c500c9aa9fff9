// From 0.19 on, Bevy's morph targets.

fn bevy_morph_offset(vertex: u32, instance: u32) -> vec3f {
    var offset = vec3f(0.0);
#ifdef MORPH_TARGETS
    for (var each = 0u; each < bevy_morph::layer_count(instance); each++) {
        let weight = bevy_morph::weight_at(each, instance);
        if weight != 0.0 {
            offset += weight * bevy_morph::morph_position(vertex, each, instance);
        }
    }
#endif
    return offset;
}
