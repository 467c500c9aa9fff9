//! Draws the inked meshes again, with one sample to a texel, for the ink to be traced over.

use bevy::{
    mesh::VertexBufferLayout, platform::collections::HashMap, prelude::*,
    render::render_resource::*,
};
use wgpu::RenderPass;

use super::{
    canvas::{DEPTH_FORMAT, MARKS_FORMAT},
    layouts::{INSTANCE_ATTRIBUTES, Instance, MARKS, SCENERY},
    programs::{Raster, Variant, depth_test},
    render_pass::{begin_pass, color_attachment, depth_attachment},
    view::{Seen, Stage, View},
};
use crate::pipeline::{bias_of, depth_bias, texture_switches};

/// The formats of a vertex's buffers, in the order of the shaders' `Vertex`.
const VERTEX_FORMATS: [VertexFormat; 5] = [
    VertexFormat::Float32x3,
    VertexFormat::Float32x3,
    VertexFormat::Float32x4,
    VertexFormat::Unorm16x4,
    VertexFormat::Uint32,
];

pub fn draw(view: &View, encoder: &mut CommandEncoder, stage: Stage, region: URect) {
    let is_solid = stage == Stage::Solid;
    let attachments = (
        color_attachment(view.canvas.marks(), is_solid),
        depth_attachment(view.canvas.depth(), is_solid),
    );
    let mut pass = begin_pass(
        encoder,
        "ink marks",
        attachments,
        (UVec2::ZERO, view.size),
        region,
    );
    let raster = |entry_points| Raster {
        entry_points,
        target: Some(MARKS_FORMAT.into()),
        depth: Some(depth_test(DEPTH_FORMAT, true)),
        ..default()
    };
    if is_solid {
        view.fill(
            &mut pass,
            &view.variant(&SCENERY),
            &raster(("whole_view", "scenery")),
            &view.resources(),
        );
    }
    let is_drawn = |each: &&Seen| match stage {
        Stage::Solid => each.item.solid_from(view.frame).is_some(),
        Stage::Translucent => each.item.translucent_from(view.frame).is_some(),
    };
    let drawn: Vec<_> = view.seen.iter().filter(is_drawn).copied().collect();
    let variant = view.variant(&MARKS).with([("TRANSLUCENT", !is_solid)]);
    draw_meshes(
        view,
        &mut pass,
        &drawn,
        &variant,
        raster(("marks_vertex", "marks_fragment")),
    );
}

/// For a program that has the vertex stage and the switches of `ink/meshes.wgsl`.
pub fn draw_meshes(
    view: &View,
    pass: &mut RenderPass,
    drawn: &[Seen],
    variant: &Variant,
    mut raster: Raster,
) {
    raster.buffers = vertex_layouts();
    let state = |each: &Seen| {
        let coat = &each.item.coat;
        let own = [
            ("CUT_OUT", coat.paint.alpha_mode != AlphaMode::Opaque),
            (
                "LIGHTS_INK",
                coat.tints_ink_when_shaded && each.outline.multiply > 0.0,
            ),
        ];
        (
            (texture_switches(coat), own),
            coat.paint.cull_mode.is_some(),
            each.item.is_flipped(),
            bias_of(&coat.paint),
        )
    };
    let texture = |each: &Seen| each.item.coat.base_texture.as_ref().map(Handle::id);
    let is_instance_of = |first: &Seen, second: &Seen| {
        first.instance + 1 == second.instance
            && first.item.shape.serial == second.item.shape.serial
            && first.place.posed.or(second.place.posed).is_none()
            && (state(first), texture(first)) == (state(second), texture(second))
    };

    let (pool, instances) = (view.pool, view.instances);
    pass.set_bind_group(0, &*view.gpu.bind_group(variant, 0, &view.resources()), &[]);
    pass.set_index_buffer(*pool.indices.slice(..), IndexFormat::Uint32);
    pass.set_vertex_buffer(VERTEX_FORMATS.len() as u32, *instances.rows.get().slice(..));
    let (mut pipelines, mut textures) = (HashMap::new(), HashMap::new());
    for batch in drawn.chunk_by(is_instance_of) {
        let Seen {
            instance,
            item,
            place,
            ..
        } = batch[0];
        let pipeline = pipelines.entry(state(&batch[0])).or_insert_with_key(
            |&((shared, own), culls, is_flipped, (constant, layer))| {
                if let Some(depth) = &mut raster.depth {
                    // With one more layer, it is never behind Bevy's drawing of it.
                    depth.bias = depth_bias((constant, layer + 1));
                }
                raster.primitive.cull_mode = culls.then_some(Face::Back);
                raster.primitive.front_face = if is_flipped {
                    FrontFace::Cw
                } else {
                    FrontFace::Ccw
                };
                view.gpu
                    .render_pipeline(&variant.clone().with(shared).with(own), &raster)
            },
        );
        let Some(pipeline) = pipeline else {
            continue;
        };
        let textures = textures
            .entry(texture(&batch[0]))
            .or_insert_with_key(|&id| {
                let image = view.image(id);
                let resources = view
                    .resources()
                    .with("base_texture", &image.texture_view)
                    .with("base_sampler", &image.sampler);
                view.gpu.bind_group(variant, 1, &resources)
            });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &**textures, &[]);

        let mut buffers = [
            &pool.positions,
            &pool.normals,
            &pool.uvs,
            &pool.colors,
            &pool.shells,
        ]
        .map(|buffer| (buffer, place.slot.vertex));
        if let Some(first) = place.posed {
            buffers[0] = (instances.posed_positions.get(), first);
            buffers[1] = (instances.posed_normals.get(), first);
        }
        for (slot, ((buffer, first), format)) in buffers.into_iter().zip(VERTEX_FORMATS).enumerate()
        {
            pass.set_vertex_buffer(
                slot as u32,
                *buffer.slice(u64::from(first) * format.size()..),
            );
        }
        let indices = place.slot.index..place.slot.index + item.shape.indices.len() as u32;
        pass.draw_indexed(indices, 0, instance..instance + batch.len() as u32);
    }
}

fn vertex_layouts() -> Vec<VertexBufferLayout> {
    let own = VERTEX_FORMATS
        .into_iter()
        .zip(0..)
        .map(|(format, location)| {
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [format])
                .offset_locations_by(location)
        });
    let attribute = |(&offset, shader_location)| VertexAttribute {
        format: VertexFormat::Float32x4,
        offset,
        shader_location,
    };
    let instance = VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: INSTANCE_ATTRIBUTES
            .iter()
            .zip(VERTEX_FORMATS.len() as u32..)
            .map(attribute)
            .collect(),
    };
    own.chain([instance]).collect()
}
