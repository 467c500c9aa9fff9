//! What differs from one version of Bevy to the next.

use bevy::prelude::*;

pub use bevy::{pbr::UvChannel, render::storage::ShaderStorageBuffer as ShaderBuffer};

pub fn plugin(_: &mut App) {}
