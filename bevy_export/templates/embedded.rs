//! The look's ramps and textures. Their handles are constants, so that `Default` can name them.

use bevy::{
    asset::uuid_handle,
    __IMAGE_IMPORTS__
    prelude::*,
};

__HANDLES__

pub fn plugin(app: &mut App) {
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let mut add = |handle: Handle<Image>, image| {
        let added = images.insert(&handle, image);
        added.expect("a UUID handle is always valid");
    };
    __INSERTIONS__
}

__LOADERS__
