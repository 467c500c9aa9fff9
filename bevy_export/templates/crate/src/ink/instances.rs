//! What all cameras share in a frame: a row for each item, the styles, and the posed vertices.

use bevy::{
    prelude::*,
    render::{
        render_resource::{BufferUsages, Face, ShaderType, encase::StorageBuffer},
        renderer::RenderQueue,
    },
};
use bytemuck::cast_slice;

use super::{
    frame::{Frame, Item, rows},
    layouts::{self, *},
    pool::{Pool, Scratch, Slot, largest_binding},
    programs::{GpuParam, Resources, Variant},
};
use crate::{Paint, sections::OutlineUniform, shaders::SOLID_ALPHA, version::UvChannel};

/// Glass is outlined, but the clear margin of a decal is not.
pub const FAINTEST_INKED_ALPHA: f32 = 0.1;
pub const MOST_WORKGROUPS: usize = 65535;

#[derive(Resource, Default)]
pub struct Instances {
    /// For each of the frame's items. `None` if it cannot be drawn.
    pub places: Vec<Option<Place>>,
    pub rows: Scratch,
    pub styles: Scratch,
    pub posed_positions: Scratch,
    pub posed_normals: Scratch,
    palette: Scratch,
    no_tangents: Scratch,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub slot: Slot,
    /// Its first vertex among the posed ones.
    pub posed: Option<u32>,
}

/// The shaders' `InkStyle`.
#[derive(ShaderType)]
struct InkStyle {
    /// The first is the opacity.
    style: Vec4,
    outline: OutlineUniform,
}

impl Item {
    /// Whether the faces that Bevy draws run clockwise.
    pub fn is_flipped(&self) -> bool {
        self.coat
            .paint
            .cull_mode
            .map_or(self.is_mirrored, |culled| culled == Face::Front)
    }

    pub fn is_see_through(&self) -> bool {
        self.coat.paint.is_blended() || self.coat.paint.fades()
    }

    fn is_smoke(&self, frame: &Frame) -> bool {
        self.coat.paint.fades_out && frame.styles[self.style].0.cutout_width > 0.0
    }

    /// The alpha from which it hides what is behind it. `None` if it never does.
    pub fn solid_from(&self, frame: &Frame) -> Option<f32> {
        let paint = &self.coat.paint;
        let has_solid = !paint.is_blended() || (paint.has_solid_part() && !paint.keeps_order);
        from_alpha(paint, SOLID_ALPHA)
            .filter(|_| has_solid && !paint.fades() && !self.is_smoke(frame))
    }

    /// The alpha from which it is inked after blending. A texture's own edge is at half its alpha.
    pub fn translucent_from(&self, frame: &Frame) -> Option<f32> {
        let paint = &self.coat.paint;
        let has_edge =
            self.coat.base_texture.is_some() && frame.styles[self.style].0.cutout_width > 0.0;
        let alpha = FAINTEST_INKED_ALPHA.max(0.5 * paint.color.alpha * f32::from(has_edge));
        from_alpha(paint, alpha).filter(|_| self.is_see_through() && !self.is_smoke(frame))
    }

    /// The alpha from which it has `Lines`.
    pub fn lined_from(&self) -> Option<f32> {
        from_alpha(&self.coat.paint, 0.5)
    }
}

fn from_alpha(paint: &Paint, alpha: f32) -> Option<f32> {
    match paint.is_blended() {
        true => (paint.color.alpha >= alpha).then_some(alpha),
        false => Some(paint.cutoff()),
    }
}

pub fn prepare(
    frame: Res<Frame>,
    mut pool: ResMut<Pool>,
    mut instances: ResMut<Instances>,
    gpu: GpuParam,
    queue: Res<RenderQueue>,
) {
    let (gpu, instances) = (gpu.get(), &mut *instances);
    pool.hold(
        frame.items.iter().map(|item| &item.shape),
        gpu.device,
        &queue,
    );
    let Some(buffers) = &pool.buffers else {
        *instances = default();
        return;
    };
    if frame.items.is_empty() {
        return;
    }

    let (mut runs, mut posed_count) = (Vec::new(), 0);
    let most_posed = largest_binding(gpu.device) / 12;
    let place = |item: &Item| {
        let slot = pool.slot(&item.shape)?;
        let Some((first_weight, is_skinned)) = item.pose else {
            return Some(Place { slot, posed: None });
        };
        let (shape, first) = (&item.shape, posed_count);
        let count = shape.positions.len() as u32;
        posed_count = Some(first + count).filter(|&end| u64::from(end) <= most_posed)?;
        runs.extend((0..count).step_by(RUN_LENGTH as usize).map(|skipped| Run {
            first_vertex: first + skipped,
            vertex_count: (count - skipped).min(RUN_LENGTH),
            first_row: slot.rest + skipped * (shape.rest.len() as u32 / count),
            influence_count: shape.influence_count,
            target_count: shape.morph_reaches.len() as u32,
            first_weight,
            skinned: is_skinned.into(),
        }));
        Some(Place {
            slot,
            posed: Some(first),
        })
    };
    instances.places = frame.items.iter().map(place).collect();

    let items = frame.items.iter().zip(&instances.places);
    let rows: Vec<_> = items
        .map(|(item, place)| row_of(item, *place, &frame))
        .collect();
    let style = |(outline, opacity): &(_, f32)| InkStyle {
        style: Vec4::X * opacity,
        outline: OutlineUniform::from(outline),
    };
    let mut styles = StorageBuffer::new(Vec::new());
    styles
        .write(&Vec::from_iter(frame.styles.iter().map(style)))
        .expect("a vector grows to fit");
    instances
        .rows
        .fill(gpu.device, &queue, "ink instances", cast_slice(&rows));
    instances
        .styles
        .fill(gpu.device, &queue, "ink styles", styles.as_ref());
    instances
        .palette
        .fill(gpu.device, &queue, "ink joints", cast_slice(&frame.palette));

    let size = 12 * u64::from(posed_count);
    let resources = Resources::default()
        .buffer("rest", &buffers.rest)
        .buffer("palette", instances.palette.get())
        .buffer(
            "positions",
            instances
                .posed_positions
                .reserve(gpu.device, "ink posed positions", size),
        )
        .buffer(
            "normals",
            instances
                .posed_normals
                .reserve(gpu.device, "ink posed normals", size),
        )
        .buffer(
            "tangents",
            instances.no_tangents.reserve(gpu.device, "ink tangents", 0),
        );
    let mut is_posed = true;
    for runs in runs.chunks(MOST_WORKGROUPS) {
        let listed = gpu.upload(BufferUsages::STORAGE, cast_slice(runs));
        let mut encoder = gpu.device.create_command_encoder(&default());
        is_posed &= gpu.dispatch(
            &mut encoder.begin_compute_pass(&default()),
            &Variant::new(&layouts::POSE, 1),
            &resources.clone().buffer("runs", &listed),
            &[("pose", uvec2(runs.len() as u32, 1))],
        );
        queue.submit([encoder.finish()]);
    }
    for place in instances.places.iter_mut().filter(|_| !is_posed) {
        place.take_if(|place| place.posed.is_some());
    }
}

fn row_of(item: &Item, place: Option<Place>, frame: &Frame) -> Instance {
    let (paint, [x, y, z]) = (&item.coat.paint, rows(&item.matrix));
    let uv = Mat3::from(paint.uv_transform);
    let flags = INSTANCE_TEXTURED * u32::from(item.coat.base_texture.is_some())
        + INSTANCE_HAS_HOLES * u32::from(paint.alpha_mode != AlphaMode::Opaque);
    let cutoffs = [
        item.solid_from(frame),
        item.translucent_from(frame),
        item.lined_from(),
        None,
    ];
    Instance {
        x,
        y,
        z,
        tint: paint.color.to_f32_array(),
        ids: [
            (1 + item.node % MOST_NODES) as f32,
            (item.material % MOST_PAINTS) as f32,
            item.style as f32,
            item.scale,
        ],
        flags: flags as f32,
        uv_x: uv
            .row(0)
            .extend(f32::from(paint.base_channel == UvChannel::Uv1))
            .into(),
        uv_y: uv.row(1).extend(0.0).into(),
        cutoffs: cutoffs.map(Option::unwrap_or_default),
        position_shift: place
            .and_then(|place| Some(place.posed?.wrapping_sub(place.slot.vertex)))
            .unwrap_or(0),
        ..default()
    }
}
