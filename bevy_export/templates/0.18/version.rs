//! Items that Bevy moves or renames from one version to the next.

pub use bevy::{pbr::UvChannel, render::storage::ShaderStorageBuffer as ShaderBuffer};
