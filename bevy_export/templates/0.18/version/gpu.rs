//! Reads Bevy's depth textures, and buffers.

use bevy::{
    core_pipeline::prepass::ViewPrepassTextures,
    prelude::*,
    render::{render_resource::Buffer, view::ViewDepthTexture},
};

use crate::ink::SceneDepth;

pub fn scene_depth(camera: EntityRef<'_>) -> Option<SceneDepth<'_>> {
    let depth = camera.get::<ViewDepthTexture>()?;
    Some(SceneDepth {
        texture: depth.view(),
        attachment: depth.view(),
        format: depth.texture.format(),
    })
}

pub fn prepass_depth(prepass: &ViewPrepassTextures) -> Option<SceneDepth<'_>> {
    let depth = &prepass.depth.as_ref()?.texture;
    Some(SceneDepth {
        texture: &depth.default_view,
        attachment: &depth.default_view,
        format: depth.texture.format(),
    })
}

pub fn mapped_bytes(buffer: &Buffer) -> Vec<u8> {
    buffer.slice(..).get_mapped_range().to_vec()
}
