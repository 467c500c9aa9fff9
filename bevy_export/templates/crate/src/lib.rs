#![doc = include_str!("../README.md")]
// Bevy's queries are written as types, so they trip this lint by design.
#![allow(clippy::type_complexity)]

__BLOOM_MODULE__
mod cache;
#[rustfmt::skip]
mod defaults;
mod edges;
__EMBEDDED_MODULE__
mod followers;
mod images;
mod look;
mod materials;
mod normals;
mod outline;
mod paint;
mod restyle;
mod sources;
mod topology;
mod tree;
mod version;

use bevy::{
    asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*, shader::ShaderRef,
};

__BLOOM_EXPORT__
pub use look::{Look, Override};
pub use materials::*;
pub use paint::Paint;

/// Draws this crate's materials, [`Look`] and [`Outline`]. Add it after `DefaultPlugins`.
pub struct LookPlugin;

impl Plugin for LookPlugin {
    fn build(&self, app: &mut App) {
        // Between the spawning of scenes and Bevy's own work, so no frame shows a mesh unstyled.
        let steps = (Step::Forget, Step::Restyle, Step::Outline, Step::Follow)
            .chain()
            .before(AssetEventSystems)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate);
        app.configure_sets(PostUpdate, steps).add_plugins((
            followers::plugin,
            materials::plugin,
            outline::plugin,
            restyle::plugin,
            sources::plugin,
            version::plugin,
        ));
        __EMBEDDED_PLUGIN__
    }
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
enum Step {
    Forget,
    Restyle,
    Outline,
    Follow,
}

/// One of the embedded files in `src/shaders`.
fn shader(file: &str) -> ShaderRef {
    let crate_name = env!("CARGO_CRATE_NAME");
    ShaderRef::Path(format!("embedded://{crate_name}/shaders/{file}").into())
}
