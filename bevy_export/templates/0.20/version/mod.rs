//! What differs from one version of Bevy to the next.

#[cfg(feature = "outlines")]
mod gpu;
#[cfg(feature = "outlines")]
mod morphs;
#[cfg(feature = "outlines")]
mod passes;

use bevy::{mesh::morph::MeshMorphWeights, prelude::*};

pub use bevy::mesh::UvChannel;
#[cfg(feature = "outlines")]
pub use {gpu::*, morphs::*, passes::*};

pub type OnRemove<'w, 't, B> = On<'w, 't, Remove<B>>;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, refresh_morphs);
}

/// Bevy 0.20.1 finds a mesh's morph weights only on a frame when it moves while already in view.
/// A mesh that stood still would not morph, though its outline would.
fn refresh_morphs(mut morphing: Query<&mut GlobalTransform, With<MeshMorphWeights>>) {
    for mut transform in &mut morphing {
        transform.set_changed();
    }
}
