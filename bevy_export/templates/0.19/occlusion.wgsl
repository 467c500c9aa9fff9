// Bevy 0.19's occlusion.

fn bevy_hidden_share(sky: f32) -> f32 {
    return 1.0 - sky;
}
