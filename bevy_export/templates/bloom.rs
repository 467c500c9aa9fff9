//! The look's glow, as near as Bevy's bloom comes to it.

// A derived number may happen to lie near a famous one.
#![allow(clippy::approx_constant)]

use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};

/// Put this on a camera, beside `Tonemapping::None`. It turns `Hdr` on.
///
/// Whatever is brighter than white glows, and pixels beyond the glow keep their colours.
pub fn bloom() -> Bloom {
    Bloom {
        intensity: __INTENSITY__,
        low_frequency_boost: __BOOST__,
        low_frequency_boost_curvature: 0.99,
        high_pass_frequency: __HIGH_PASS__,
        prefilter: BloomPrefilter {
            threshold: __THRESHOLD__,
            threshold_softness: 0.0,
        },
        composite_mode: BloomCompositeMode::Additive,
        ..Bloom::NATURAL
    }
}
