//! Begins a render pass over part of a view.

use bevy::{prelude::*, render::render_resource::*};
use wgpu::RenderPass;

/// A pass over `region` of a viewport.
pub fn begin_pass<'a>(
    encoder: &'a mut CommandEncoder,
    label: &'static str,
    (color, depth): (
        Option<RenderPassColorAttachment>,
        Option<RenderPassDepthStencilAttachment>,
    ),
    (corner, size): (UVec2, UVec2),
    region: URect,
) -> RenderPass<'a> {
    let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
        label: Some(label),
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth,
        ..default()
    });
    pass.set_viewport(
        corner.x as f32,
        corner.y as f32,
        size.x as f32,
        size.y as f32,
        0.0,
        1.0,
    );
    pass.set_scissor_rect(
        corner.x + region.min.x,
        corner.y + region.min.y,
        region.width(),
        region.height(),
    );
    pass
}

fn operations<V: Default>(clears: bool) -> Operations<V> {
    Operations {
        load: if clears {
            LoadOp::Clear(default())
        } else {
            LoadOp::Load
        },
        store: StoreOp::Store,
    }
}

pub fn color_attachment(view: &TextureView, clears: bool) -> Option<RenderPassColorAttachment<'_>> {
    Some(RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: operations(clears),
    })
}

pub fn depth_attachment(
    view: &TextureView,
    clears: bool,
) -> Option<RenderPassDepthStencilAttachment<'_>> {
    Some(RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(operations(clears)),
        stencil_ops: None,
    })
}
