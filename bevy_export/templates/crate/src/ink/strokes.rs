//! Traces segments and borders into strokes, draws them, and lays the ink on Bevy's picture.

use bevy::{prelude::*, render::render_resource::*};
use bytemuck::bytes_of;

use super::{
    canvas::{Grid, LIST_HEADER},
    layouts::{self, BLOCK_SIDE, InkPass, MOST_EDGE_GROUPS, WORKGROUP},
    programs::{Raster, Resources, depth_test},
    render_pass::{begin_pass, color_attachment, depth_attachment},
    segments,
    view::{Seen, Stage, View},
};
use crate::version::prepass_depth;

pub fn draw(
    view: &View,
    encoder: &mut CommandEncoder,
    stage: Stage,
    traced: &[Seen],
    region: URect,
) {
    let (canvas, grid) = (view.canvas, Grid::new(view.size));
    let rows = |bytes: u32| {
        [region.min.y, region.height()].map(|rows| u64::from(rows * view.size.x) * u64::from(bytes))
    };
    for (buffer, [first, size]) in [
        (&canvas.candidates, [0, 4 * u64::from(MOST_EDGE_GROUPS)]),
        (&canvas.segments, [0, LIST_HEADER]),
        (&canvas.strokes, [0, LIST_HEADER]),
        (&canvas.borders, [0, LIST_HEADER]),
        // The crowding that follows the blocks' flags carries over to the translucent stage.
        (&canvas.grid, [0, 4 * u64::from(grid.block_count)]),
        (&canvas.crossings, rows(4)),
        (&canvas.ink, rows(8)),
        (&canvas.backing, rows(8)),
    ] {
        encoder.clear_buffer(buffer.get(), first, Some(size));
    }

    // A software driver ends a thread's loops after 65,535 turns, so wide lines need more threads.
    let items = traced
        .iter()
        .map(|each| each.item.shape.expected)
        .sum::<f32>()
        + region.size().element_product() as f32 / 64.0;
    let thread_count =
        view.thread_count(items * (view.reach(traced) / 24.0).clamp(1.0, 4.0).powi(2));
    let to_light = view
        .frame
        .sun
        .map_or(Vec3::Z, |sun| view.rotation.inverse() * *sun);
    let values = InkPass {
        towards_light: [to_light.x, -to_light.y],
        corner: region.min.into(),
        cell_sides: grid.cell_sides,
        first_cells: grid.first_cells,
        thread_count,
        is_translucent: (stage == Stage::Translucent).into(),
    };
    // A uniform's size is a multiple of 16 bytes.
    let uniform = view.gpu.upload(
        BufferUsages::UNIFORM,
        &[bytes_of(&values), &[0; 8]].concat(),
    );
    let resources = view
        .resources()
        .buffer("ink_pass", &uniform)
        .buffer("styles", view.instances.styles.get())
        .buffer("segments", canvas.segments.get())
        .buffer("strokes", canvas.strokes.get())
        .buffer("borders", canvas.borders.get())
        .buffer("grid", canvas.grid.get())
        .buffer("crossings", canvas.crossings.get())
        .buffer("ink", canvas.ink.get())
        .buffer("backing", canvas.backing.get())
        .with("depth_table", canvas.depth())
        .with("marks", canvas.marks());
    trace(
        view,
        encoder,
        traced,
        &resources,
        uvec2(thread_count / WORKGROUP, 1),
        region,
    );
    composite(view, encoder, stage, resources, region);
}

fn trace(
    view: &View,
    encoder: &mut CommandEncoder,
    traced: &[Seen],
    resources: &Resources,
    threads: UVec2,
    region: URect,
) {
    let mut pass = encoder.begin_compute_pass(&ComputePassDescriptor {
        label: Some("ink edges"),
        ..default()
    });
    segments::find(view, &mut pass, traced);
    let has_motion = view
        .prepass
        .is_some_and(|prepass| prepass.motion_vectors.is_some());
    let mut run = |program, steps: &[_]| {
        let variant = view
            .variant(program)
            .with([("ANTIALIAS", view.is_smooth), ("HAS_MOTION", has_motion)]);
        view.gpu.dispatch(&mut pass, &variant, resources, steps);
    };
    run(&layouts::TRACE, &[("trace_segments", threads)]);
    let inks_borders =
        |each: &Seen| each.outline.contact_width > 0.0 || each.outline.cutout_width > 0.0;
    if view.smooths_edges() || traced.iter().any(inks_borders) {
        let searched = uvec2(
            region.width().div_ceil(WORKGROUP),
            region.height().div_ceil(BLOCK_SIDE),
        );
        run(
            &layouts::BORDERS,
            &[("find_borders", searched), ("trace_borders", threads)],
        );
    }
    let steps = [
        ("fog_strokes", threads),
        ("thin_strokes", threads),
        ("draw_strokes", threads),
    ];
    run(
        &layouts::DRAW,
        &steps[usize::from(view.sight.fog.is_none())..],
    );
}

fn composite(
    view: &View,
    encoder: &mut CommandEncoder,
    stage: Stage,
    resources: Resources,
    region: URect,
) {
    let picture = view.target.main_texture();
    let source = view
        .canvas
        .sources
        .get(&picture.format())
        .filter(|_| view.samples == 1);
    let resources = resources.with(
        "source",
        source.map_or(&view.image(None).texture_view, |source| &source.1),
    );
    let variant = view
        .variant(&layouts::COMPOSITE)
        .with([("TRANSLUCENT", stage == Stage::Translucent)]);
    let draw_blocks = |encoder: &mut CommandEncoder, attachments, fragment, target, depth| {
        let raster = Raster {
            entry_points: ("vertex", fragment),
            target,
            depth,
            multisample: MultisampleState {
                count: view.samples,
                ..default()
            },
            ..default()
        };
        let mut pass = begin_pass(
            encoder,
            "ink",
            attachments,
            (view.corner, view.size),
            region,
        );
        if view.set_pipeline(&mut pass, &variant, &raster, &resources) {
            let per_row = 6 * view.size.x.div_ceil(BLOCK_SIDE);
            pass.set_index_buffer(
                *view.canvas.block_corners.get().slice(..),
                IndexFormat::Uint32,
            );
            pass.draw_indexed(
                region.min.y / BLOCK_SIDE * per_row..region.max.y.div_ceil(BLOCK_SIDE) * per_row,
                0,
                0..1,
            );
        }
    };

    let (color, depth) = (Some(view.target.get_color_attachment()), view.depth);
    let mut target = ColorTargetState::from(view.target.main_texture_format());
    if let Some((copy, _)) = source {
        // A texel is mixed with its neighbours, so the copy reaches one further.
        let copied = region
            .inflate(1)
            .intersect(URect::from_corners(UVec2::ZERO, view.size));
        let at = |corner: UVec2| Origin3d {
            x: corner.x,
            y: corner.y,
            z: 0,
        };
        encoder.copy_texture_to_texture(
            TexelCopyTextureInfo {
                origin: at(view.corner + copied.min),
                ..picture.as_image_copy()
            },
            TexelCopyTextureInfo {
                origin: at(copied.min),
                ..copy.as_image_copy()
            },
            Extent3d {
                width: copied.width(),
                height: copied.height(),
                depth_or_array_layers: 1,
            },
        );
        draw_blocks(encoder, (color, None), "over_texels", Some(target), None);
    } else {
        target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let attachments = (color, depth_attachment(depth.attachment, false));
        draw_blocks(
            encoder,
            attachments,
            "over_samples",
            Some(target),
            Some(depth_test(depth.format, false)),
        );
    }

    // What is drawn later, and whatever follows motion, then takes the ink for part of the mesh.
    let motion = view
        .prepass
        .and_then(|prepass| prepass.motion_vectors.as_ref());
    let depths = [
        (Some(depth), motion),
        (view.prepass.and_then(prepass_depth), None),
    ];
    for (depth, motion) in depths
        .into_iter()
        .filter_map(|(depth, motion)| Some((depth?, motion)))
    {
        let color = motion.and_then(|motion| color_attachment(&motion.texture.default_view, false));
        let target = motion.map(|motion| motion.texture.texture.format().into());
        let attachments = (color, depth_attachment(depth.attachment, false));
        draw_blocks(
            encoder,
            attachments,
            "depth_and_motion",
            target,
            Some(depth_test(depth.format, true)),
        );
    }
}
