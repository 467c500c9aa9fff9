//! Embeds the files in `src/shaders`, and holds the numbers that Rust shares with them.

use bevy::{
    asset::{AssetPath, embedded_asset},
    prelude::*,
};

/// Where a blended surface is this opaque, it also hides what is behind it.
pub const SOLID_ALPHA: f32 = __SOLID_ALPHA__;
/// The definition with which Bevy asks a material to leave its blending to a later pass.
pub const SORTS_BY_PIXEL: &str = "__SORTS_BY_PIXEL__";
pub const RAMP_CELLS: u32 = __RAMP_CELLS__;
/// The colour of a file that has no colours at all.
pub const UNPAINTED: LinearRgba = LinearRgba::new(__UNPAINTED__);

pub fn plugin(app: &mut App) {
    __SHADERS__
    #[cfg(feature = "outlines")]
    {
        __INK_SHADERS__
    }
}

pub fn path(stem: &str) -> AssetPath<'static> {
    let crate_name = env!("CARGO_CRATE_NAME");
    format!("embedded://{crate_name}/shaders/{stem}.__SUFFIX__").into()
}
