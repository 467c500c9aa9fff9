// Bevy 0.18's occlusion is faint, and 0.025 in the open. This brings it to about 0.19's strength.

fn bevy_hidden_share(sky: f32) -> f32 {
    return saturate(3.0 * (0.975 - sky));
}
