//! Keeps all shapes in a few shared buffers, so that one dispatch can read any number of them.

use std::sync::{Arc, Weak};

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::{Buffer, BufferDescriptor, BufferUsages},
        renderer::{RenderDevice, RenderQueue},
    },
};
use bytemuck::{Pod, cast_slice};

use super::{layouts::VERTEX_MASK, shape::Shape};

/// Counts of vertices, indices, edges and floats of rest poses, in that order.
type Counts = UVec4;
/// The most bytes that one of each takes in any buffer.
const WIDEST: Counts = uvec4(16, 4, 16, 4);

#[derive(Resource, Default)]
pub struct Pool {
    pub buffers: Option<Buffers>,
    slots: HashMap<u64, (Weak<Shape>, Slot)>,
    used: Counts,
    capacity: Counts,
}

/// Where a shape begins in each buffer.
#[derive(Clone, Copy)]
pub struct Slot {
    pub vertex: u32,
    pub index: u32,
    pub edge: u32,
    pub rest: u32,
}

pub struct Buffers {
    pub positions: Buffer,
    pub normals: Buffer,
    pub uvs: Buffer,
    pub colors: Buffer,
    pub shells: Buffer,
    pub indices: Buffer,
    pub edges: Buffer,
    pub rest: Buffer,
}

/// It can serve as anything that the ink binds but a uniform.
pub fn new_buffer(device: &RenderDevice, label: &'static str, size: u64) -> Buffer {
    device.create_buffer(&BufferDescriptor {
        label: Some(label),
        size: size.max(256).next_multiple_of(16),
        usage: BufferUsages::STORAGE
            | BufferUsages::VERTEX
            | BufferUsages::INDEX
            | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// The size of the largest buffer that a shader can bind whole.
// The type of this limit differs between versions of Bevy.
#[allow(clippy::useless_conversion)]
pub fn largest_binding(device: &RenderDevice) -> u64 {
    let limits = device.limits();
    u64::from(limits.max_storage_buffer_binding_size)
        .min(limits.max_buffer_size)
        .min(1 << 31)
        / 16
        * 16
}

fn counts_of(shape: &Shape) -> Counts {
    [
        shape.positions.len(),
        shape.indices.len(),
        shape.edges.len(),
        shape.rest.len(),
    ]
    .map(|count| count as u32)
    .into()
}

impl Pool {
    pub fn slot(&self, shape: &Shape) -> Option<Slot> {
        self.slots.get(&shape.serial).map(|each| each.1)
    }

    /// Uploads those that it lacks. When it is full it starts again, which drops the unused ones.
    pub fn hold<'a>(
        &mut self,
        shapes: impl Iterator<Item = &'a Arc<Shape>> + Clone,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        let mut missing: Vec<_> = shapes
            .clone()
            .filter(|each| self.slot(each).is_none())
            .collect();
        missing.dedup_by_key(|each| each.serial);
        let needed = missing.iter().fold(Counts::ZERO, |sum, each| {
            sum.saturating_add(counts_of(each))
        });
        if self.used.saturating_add(needed).cmpgt(self.capacity).any() {
            let living = self.slots.values().filter_map(|each| each.0.upgrade());
            let living = living.fold(needed, |sum, each| sum.saturating_add(counts_of(&each)));
            let most = (Counts::splat(largest_binding(device) as u32) / WIDEST)
                .min(Counts::MAX.with_x(VERTEX_MASK));
            self.start_again(living.saturating_add(living / 2).min(most), device);
        }
        for shape in shapes {
            if self.slot(shape).is_none() {
                self.add(shape, queue);
            }
        }
        if self.slots.values().all(|each| each.0.strong_count() == 0) {
            *self = Self::default();
        }
    }

    fn start_again(&mut self, capacity: Counts, device: &RenderDevice) {
        let buffer =
            |label, count: u32, bytes: u64| new_buffer(device, label, u64::from(count) * bytes);
        let buffers = Buffers {
            positions: buffer("ink positions", capacity.x, 12),
            normals: buffer("ink normals", capacity.x, 12),
            uvs: buffer("ink UVs", capacity.x, 16),
            colors: buffer("ink vertex colours", capacity.x, 8),
            shells: buffer("ink shells", capacity.x, 4),
            indices: buffer("ink indices", capacity.y, 4),
            edges: buffer("ink edges", capacity.z, 16),
            rest: buffer("ink rest poses", capacity.w, 4),
        };
        *self = Self {
            buffers: Some(buffers),
            capacity,
            ..default()
        };
    }

    fn add(&mut self, shape: &Arc<Shape>, queue: &RenderQueue) {
        let end = self.used.saturating_add(counts_of(shape));
        let Some(buffers) = self
            .buffers
            .as_ref()
            .filter(|_| end.cmple(self.capacity).all())
        else {
            warn_once!(
                "The meshes in view are too large to ink together, so some have no outline."
            );
            return;
        };
        fn write<T: Pod>(queue: &RenderQueue, buffer: &Buffer, first: u32, rows: &[T]) {
            queue.write_buffer(
                buffer,
                u64::from(first) * size_of::<T>() as u64,
                cast_slice(rows),
            );
        }
        let [vertex, index, edge, rest] = self.used.to_array();
        let edges: Vec<_> = shape
            .edges
            .iter()
            .map(|row| row.map(|word| word + vertex))
            .collect();
        write(queue, &buffers.positions, vertex, &shape.positions);
        write(queue, &buffers.normals, vertex, &shape.normals);
        write(queue, &buffers.uvs, vertex, &shape.uvs);
        write(queue, &buffers.colors, vertex, &shape.colors);
        write(queue, &buffers.shells, vertex, &shape.shells);
        write(queue, &buffers.indices, index, &shape.indices);
        write(queue, &buffers.edges, edge, &edges);
        write(queue, &buffers.rest, rest, &shape.rest);
        self.slots.insert(
            shape.serial,
            (
                Arc::downgrade(shape),
                Slot {
                    vertex,
                    index,
                    edge,
                    rest,
                },
            ),
        );
        self.used = end;
    }
}

/// A buffer that is filled anew for each frame, and grows when it must.
#[derive(Default)]
pub struct Scratch(Option<Buffer>);

impl Scratch {
    pub fn reserve(&mut self, device: &RenderDevice, label: &'static str, size: u64) -> &Buffer {
        let most = largest_binding(device);
        self.0.take_if(|buffer| buffer.size() < size.min(most));
        self.0
            .get_or_insert_with(|| new_buffer(device, label, (size + size / 4).min(most)))
    }

    pub fn fill(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
        label: &'static str,
        bytes: &[u8],
    ) {
        queue.write_buffer(self.reserve(device, label, bytes.len() as u64), 0, bytes);
    }

    pub fn get(&self) -> &Buffer {
        self.0
            .as_ref()
            .expect("it is reserved before any pass runs")
    }
}
