//! Draws [`Lines`]: finds borders in the meshes' depths, normals and numbers, and inks them.

use bevy::{
    prelude::*,
    render::{
        render_resource::{encase::UniformBuffer, *},
        renderer::RenderDevice,
    },
};
use wgpu::RenderPass;

use super::{
    canvas::{DEPTH_FORMAT, new_texture},
    layouts::{GEOMETRY, LINES},
    marks::draw_meshes,
    programs::{Raster, depth_test},
    render_pass::{begin_pass, color_attachment, depth_attachment},
    view::{Seen, View},
};
use crate::{Lines, sections::LinesUniform};

const GEOMETRY_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
const STEP_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Smooth lines are found at this many times the view's size.
const FINE: u32 = 2;
/// In pixels: further than the search for borders can reach.
const MARGIN: f32 = 12.0;

pub struct LineTextures {
    /// How many times the canvas's size the first two are.
    scale: u32,
    depth: TextureView,
    geometry: TextureView,
    borders: TextureView,
    distances: TextureView,
}

pub fn textures(device: &RenderDevice, size: UVec2) -> LineTextures {
    let scale = (device.limits().max_texture_dimension_2d / size.max_element()).clamp(1, FINE);
    LineTextures {
        scale,
        depth: new_texture(device, "lines depth", scale * size, DEPTH_FORMAT).1,
        geometry: new_texture(device, "lines geometry", scale * size, GEOMETRY_FORMAT).1,
        borders: new_texture(device, "lines borders", size, STEP_FORMAT).1,
        distances: new_texture(device, "lines distances", size, STEP_FORMAT).1,
    }
}

pub fn draw(view: &View, encoder: &mut CommandEncoder) {
    let mut groups: Vec<(Lines, Vec<Seen>)> = Vec::new();
    for &each in view
        .seen
        .iter()
        .filter(|each| each.item.lined_from().is_some())
    {
        let Some(mut lines) = each.item.lines.clone().filter(|lines| lines.width > 0.0) else {
            continue;
        };
        lines.color.alpha *= each.item.coat.paint.opacity.min(1.0);
        match groups.iter_mut().find(|group| group.0 == lines) {
            Some(group) => group.1.push(each),
            None => groups.push((lines, vec![each])),
        }
    }
    for (lines, drawn) in groups {
        if let (Some(textures), Some(region)) = (&view.canvas.lines, view.region(&drawn, MARGIN)) {
            draw_group(view, encoder, textures, (&lines, &drawn), region);
        }
    }
}

fn draw_group(
    view: &View,
    encoder: &mut CommandEncoder,
    textures: &LineTextures,
    (lines, drawn): (&Lines, &[Seen]),
    region: URect,
) {
    let scale = if view.is_smooth { textures.scale } else { 1 };
    let scaled = URect {
        min: region.min * scale,
        max: region.max * scale,
    };
    let variant = |program| view.variant(program).with_number("TEXELS_PER_PIXEL", scale);

    let attachments = (
        color_attachment(&textures.geometry, true),
        depth_attachment(&textures.depth, true),
    );
    let mut pass = begin_pass(
        encoder,
        "lines geometry",
        attachments,
        (UVec2::ZERO, scale * view.size),
        scaled,
    );
    let raster = Raster {
        entry_points: ("geometry_vertex", "geometry_fragment"),
        target: Some(GEOMETRY_FORMAT.into()),
        depth: Some(depth_test(DEPTH_FORMAT, true)),
        ..default()
    };
    draw_meshes(view, &mut pass, drawn, &variant(&GEOMETRY), raster);
    drop(pass);

    let mut values = UniformBuffer::new(Vec::new());
    values
        .write(&LinesUniform::from(lines))
        .expect("a vector grows to fit");
    let uniform = view.gpu.upload(BufferUsages::UNIFORM, values.as_ref());
    let variant = variant(&LINES).with([("ANTIALIAS", view.is_smooth)]);
    let step = |pass: &mut RenderPass, fragment, source, target, count| {
        let raster = Raster {
            entry_points: ("whole_view", fragment),
            target: Some(target),
            multisample: MultisampleState { count, ..default() },
            ..default()
        };
        let resources = view
            .resources()
            .buffer("effect", &uniform)
            .with("geometry", &textures.geometry);
        view.fill(pass, &variant, &raster, &resources.with("source", source));
    };
    for (fragment, source, target) in [
        ("mark", &textures.distances, &textures.borders),
        ("search_rows", &textures.borders, &textures.distances),
    ] {
        let attachments = (color_attachment(target, true), None);
        let mut pass = begin_pass(
            encoder,
            "lines",
            attachments,
            (UVec2::ZERO, view.size),
            region,
        );
        step(&mut pass, fragment, source, STEP_FORMAT.into(), 1);
    }

    let attachments = (Some(view.target.get_color_attachment()), None);
    let mut pass = begin_pass(
        encoder,
        "lines",
        attachments,
        (view.corner, view.size),
        region,
    );
    let target = ColorTargetState {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..view.target.main_texture_format().into()
    };
    step(
        &mut pass,
        "ink_lines",
        &textures.distances,
        target,
        view.samples,
    );
}
