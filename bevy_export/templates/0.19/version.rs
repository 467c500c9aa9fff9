//! Items that Bevy moves or renames from one version to the next.

pub use bevy::{mesh::UvChannel, render::storage::ShaderBuffer};
