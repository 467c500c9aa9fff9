//! What differs from one version of Bevy to the next.

use bevy::{mesh::morph::MeshMorphWeights, prelude::*};

pub use bevy::{mesh::UvChannel, render::storage::ShaderBuffer};

pub fn plugin(app: &mut App) {
    app.add_systems(Last, refresh_morphs);
}

/// Bevy 0.19.1 finds a mesh's morph weights only on a frame when it moves while already in view.
/// A mesh that stood still would not morph, or would morph without its outline.
fn refresh_morphs(mut morphing: Query<&mut GlobalTransform, With<MeshMorphWeights>>) {
    for mut transform in &mut morphing {
        transform.set_changed();
    }
}
