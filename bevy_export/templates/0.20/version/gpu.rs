//! Reads Bevy's depth textures, and buffers.

use bevy::{
    core_pipeline::prepass::ViewPrepassTextures,
    prelude::*,
    render::{
        render_resource::Buffer, texture::DepthStencilAttachment, view::ViewDepthStencilTexture,
    },
};

use crate::ink::SceneDepth;

pub fn scene_depth(camera: EntityRef<'_>) -> Option<SceneDepth<'_>> {
    depth_of(&camera.get::<ViewDepthStencilTexture>()?.attachment)
}

pub fn prepass_depth(prepass: &ViewPrepassTextures) -> Option<SceneDepth<'_>> {
    depth_of(prepass.depth.as_ref()?)
}

fn depth_of(depth: &DepthStencilAttachment) -> Option<SceneDepth<'_>> {
    let views = depth.depth_stencil_views();
    Some(SceneDepth {
        texture: views.depth_only_view()?,
        attachment: views.attachment_view(),
        format: depth.texture.texture.format(),
    })
}

pub fn mapped_bytes(buffer: &Buffer) -> Vec<u8> {
    buffer
        .slice(..)
        .get_mapped_range()
        .expect("it has been mapped")
        .to_vec()
}
