//! The parts of a look besides its material. Each `Default` is its first use in the exported looks.

// Without the feature, nothing reads their uniforms.
#![cfg_attr(not(feature = "outlines"), allow(dead_code))]

use bevy::{prelude::*, render::render_resource::ShaderType};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Outline>().register_type::<Lines>().register_type::<Ground>();
}

/// Ink round a mesh, and along its creases and contacts. It follows skins and morph targets.
///
/// Put it beside a `Mesh3d` that has one of this crate's materials or a `StandardMaterial`.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Outline {
    __OUTLINE_FIELDS__
}

__OUTLINE_ITEMS__

/// Lines that are found in the image, between and within the meshes that have equal ones.
///
/// Put it beside a `Mesh3d`, as for [`Outline`].
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Lines {
    __LINES_FIELDS__
}

__LINES_ITEMS__

/// An invisible floor at this entity, which shows only the key light's shadow.
///
/// The light needs shadow maps. With `follows_model`, it lies under the meshes below the entity.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone)]
#[require(Transform, Visibility)]
pub struct Ground {
    __GROUND_FIELDS__
}

__GROUND_ITEMS__
