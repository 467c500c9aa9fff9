#![doc = include_str!("../README.md")]
// Bevy's queries are written as types, so they trip this lint by design.
#![allow(clippy::type_complexity)]

__BLOOM_MODULE__
mod bounds;
mod cache;
mod companions;
#[rustfmt::skip]
mod defaults;
mod effects;
__EMBEDDED_MODULE__
#[cfg(feature = "look_files")]
mod files;
mod followers;
mod ground;
mod images;
#[cfg(feature = "outlines")]
mod ink;
mod look;
#[rustfmt::skip]
mod materials;
mod model;
mod normals;
mod notes;
mod paint;
mod pipeline;
mod ramps;
mod restyle;
#[rustfmt::skip]
mod sections;
#[rustfmt::skip]
mod shaders;
mod sources;
mod topology;
mod tree;
mod version;

use bevy::{asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*};

__BLOOM_EXPORT__
pub use effects::{Fade, Flash};
pub use look::{Look, LookAsset, LookHandle, Override, OwnMaterials, Unstyled};
pub use materials::*;
pub use paint::{Paint, Part};
pub use ramps::ramp;
pub use restyle::SourceMaterial;
pub use sections::*;

/// Draws this crate's materials, [`Look`] and [`Outline`]. Add it after `DefaultPlugins`.
pub struct LookPlugin;

impl Plugin for LookPlugin {
    fn build(&self, app: &mut App) {
        use LookSystems::*;
        // Between the spawning of scenes and Bevy's own work, so no frame shows a mesh unstyled.
        let steps = (Forget, Restyle, Effects, Outline, Follow)
            .chain()
            .before(AssetEventSystems)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate);
        // The shaders come first, since a material's plugin may start to load them at once.
        app.configure_sets(PostUpdate, steps).add_plugins((
            shaders::plugin,
            effects::plugin,
            followers::plugin,
            ground::plugin,
            look::plugin,
            materials::plugin,
            restyle::plugin,
            sections::plugin,
            sources::plugin,
            version::plugin,
        ));
        __EMBEDDED_PLUGIN__
        #[cfg(feature = "look_files")]
        app.init_asset_loader::<files::LookLoader>();
        #[cfg(feature = "outlines")]
        app.add_plugins(ink::InkPlugin);
    }
}

/// The crate's work in `PostUpdate`, in order. It ends before transforms and visibility spread.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LookSystems {
    /// Drops what was made from assets that have changed.
    Forget,
    /// Gives meshes their look's materials, or takes them away again.
    Restyle,
    /// Applies [`Fade`] and [`Flash`].
    Effects,
    /// Prepares the edges of meshes that have an [`Outline`] or [`Lines`].
    Outline,
    /// Keeps the children that draw a second pass in step with their parents.
    Follow,
}
