// Bevy's screen-space ambient occlusion.

/// Zero unless the camera has `ScreenSpaceAmbientOcclusion`.
fn bevy_occlusion(pixel: vec2f) -> Term {
    var hidden: Term;
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    if OCCLUDED {
        let sky = textureLoad(bevy_view::screen_space_ambient_occlusion_texture, vec2i(pixel), 0).r;
        // A blended surface is not in the prepass: what was measured there lies behind it.
        hidden.value = select(bevy_hidden_share(sky), 0.0, BEVY_BLENDED || paint.opacity < 1.0);
        if ANTIALIAS {
            hidden.slope = vec2f(dpdx(hidden.value), dpdy(hidden.value));
        }
    }
#endif
    return hidden;
}
