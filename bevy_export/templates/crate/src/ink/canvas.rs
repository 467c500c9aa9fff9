//! The textures and lists that inking works in. Cameras draw in turn, so they share one set.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        view::{ExtractedView, ViewTarget},
    },
};
use bytemuck::cast_slice;

use super::{
    frame::Frame,
    layouts::*,
    lines::{self, LineTextures},
    pool::{Scratch, largest_binding},
    segments::wanted_segments,
};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const MARKS_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
/// The bytes of the count before a list's items.
pub const LIST_HEADER: u64 = 8;

#[derive(Resource, Default)]
pub struct Canvas {
    /// Zero while nothing is inked.
    pub size: UVec2,
    textures: Option<[TextureView; 2]>,
    /// Copies of the picture, by format, for cameras without `Msaa`.
    pub sources: HashMap<TextureFormat, (Texture, TextureView)>,
    pub lines: Option<LineTextures>,
    pub block_corners: Scratch,
    pub candidates: Scratch,
    pub segments: Scratch,
    pub strokes: Scratch,
    pub borders: Scratch,
    pub grid: Scratch,
    pub crossings: Scratch,
    pub ink: Scratch,
    pub backing: Scratch,
    pub segment_capacity: u32,
}

impl Canvas {
    pub fn depth(&self) -> &TextureView {
        &self
            .textures
            .as_ref()
            .expect("it is prepared before any pass runs")[0]
    }

    pub fn marks(&self) -> &TextureView {
        &self
            .textures
            .as_ref()
            .expect("it is prepared before any pass runs")[1]
    }
}

pub fn new_texture(
    device: &RenderDevice,
    label: &'static str,
    size: UVec2,
    format: TextureFormat,
) -> (Texture, TextureView) {
    let copied = if format.is_depth_stencil_format() {
        TextureUsages::empty()
    } else {
        TextureUsages::COPY_DST
    };
    let texture = device.create_texture(&TextureDescriptor {
        label: Some(label),
        size: Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copied,
        view_formats: &[],
    });
    let view = texture.create_view(&default());
    (texture, view)
}

/// How a view is divided: into blocks that are composited, and cells in which crowding is measured.
pub struct Grid {
    pub block_count: u32,
    pub cell_sides: [f32; 2],
    pub first_cells: [u32; 2],
    pub length: u32,
}

impl Grid {
    pub fn new(size: UVec2) -> Self {
        let fine = (CELL_SHARE * size.y as f32).max(LEAST_CELL);
        let cell_sides = [fine, COARSE_CELL * fine];
        let block_count = size.map(|side| side.div_ceil(BLOCK_SIDE)).element_product();
        let cells =
            cell_sides.map(|side| ((size.as_vec2() / side).as_uvec2() + 4).element_product());
        let first_cells = [block_count, block_count + cells[0]];
        Self {
            block_count,
            cell_sides,
            first_cells,
            length: first_cells[1] + cells[1],
        }
    }
}

/// The buffers hold whole blocks.
fn texels_in_blocks(size: UVec2) -> u64 {
    u64::from(Grid::new(size).block_count) * u64::from(BLOCK_SIDE.pow(2))
}

pub fn prepare(
    frame: Res<Frame>,
    mut canvas: ResMut<Canvas>,
    views: Query<(Entity, &ExtractedView, &ViewTarget, &Msaa)>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let views: Vec<_> = views
        .iter()
        .filter(|view| frame.cameras.contains_key(&view.0))
        .collect();
    let sizes = views.iter().map(|view| view.1.viewport.zw());
    let Some(size) = sizes.clone().reduce(UVec2::max) else {
        return;
    };
    let texels = texels_in_blocks(size);
    if 8 * texels > largest_binding(&device) {
        warn_once!("A view of {size} pixels is too large for this device to ink.");
        *canvas = default();
        return;
    }
    // Clearing a larger texture than the views need would cost time on every frame.
    if size.cmpgt(canvas.size).any() || 2 * texels < texels_in_blocks(canvas.size) {
        let formats = [("ink depth", DEPTH_FORMAT), ("ink marks", MARKS_FORMAT)];
        *canvas = Canvas {
            size,
            textures: Some(
                formats.map(|(label, format)| new_texture(&device, label, size, format).1),
            ),
            ..default()
        };
        let blocks = 0..Grid::new(size).block_count;
        let corners: Vec<_> = blocks
            .map(|block| [0, 1, 2, 2, 1, 3].map(|corner| 4 * block + corner))
            .collect();
        canvas
            .block_corners
            .fill(&device, &queue, "ink blocks", cast_slice(&corners));
    }
    let size = canvas.size;
    for (_, _, target, _) in views.iter().filter(|view| view.3.samples() == 1) {
        let format = target.main_texture().format();
        canvas
            .sources
            .entry(format)
            .or_insert_with(|| new_texture(&device, "ink source", size, format));
    }
    if canvas.lines.is_none() && frame.items.iter().any(|item| item.lines.is_some()) {
        canvas.lines = Some(lines::textures(&device, size));
    }

    let edges = frame.items.iter().map(|item| item.shape.edges.len()).sum();
    let segments = wanted_segments(
        edges,
        frame.items.iter().map(|item| item.shape.expected).sum(),
    );
    canvas.segment_capacity = segments.min(MOST_SEGMENTS);
    let segments = u64::from(canvas.segment_capacity) + 1;
    let strokes = (segments + texels / 8).min(MOST_STROKES.into());
    let grid = sizes.map(|size| Grid::new(size).length).max().unwrap_or(0);
    canvas.candidates.reserve(
        &device,
        "ink candidates",
        4 * u64::from(MOST_EDGE_GROUPS) + 8 * segments,
    );
    canvas.segments.reserve(
        &device,
        "ink segments",
        LIST_HEADER + size_of::<Segment>() as u64 * segments,
    );
    canvas.strokes.reserve(
        &device,
        "ink strokes",
        LIST_HEADER + size_of::<Stroke>() as u64 * strokes,
    );
    canvas
        .borders
        .reserve(&device, "ink borders", LIST_HEADER + 2 * texels);
    canvas
        .grid
        .reserve(&device, "ink grid", 4 * u64::from(grid));
    canvas
        .crossings
        .reserve(&device, "ink crossings", 4 * texels);
    canvas.ink.reserve(&device, "ink", 8 * texels);
    canvas.backing.reserve(&device, "ink backing", 8 * texels);
}
