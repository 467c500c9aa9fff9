//! What differs from one version of Bevy to the next.

#[cfg(feature = "outlines")]
mod gpu;
#[cfg(feature = "outlines")]
mod morphs;
#[cfg(feature = "outlines")]
mod passes;

use bevy::prelude::*;

pub use bevy::pbr::UvChannel;
#[cfg(feature = "outlines")]
pub use {gpu::*, morphs::*, passes::*};

pub type OnRemove<'w, 't, B> = On<'w, 't, Remove, B>;

pub fn plugin(_: &mut App) {}
