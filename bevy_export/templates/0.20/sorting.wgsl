// Bevy 0.20's order-independent transparency takes premultiplied colours.

#ifdef OIT_ENABLED
fn bevy_sort(position: vec4f, color: vec4f) {
    bevy_oit::oit_draw(position, vec4f(color.rgb * color.a, color.a));
}
#endif
