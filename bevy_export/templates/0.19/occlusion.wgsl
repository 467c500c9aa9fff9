// From 0.19 on, Bevy's occlusion.

fn bevy_hidden_share(sky: f32) -> f32 {
    return 1.0 - sky;
}
