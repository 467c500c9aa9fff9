// Bevy's order-independent transparency.

#ifdef OIT_ENABLED
fn bevy_sort(position: vec4f, color: vec4f) {
    bevy_oit::oit_draw(position, color);
}
#endif
