//! Fetches from the GPU the meshes that were loaded for the render world alone.

use std::sync::{Arc, Mutex};

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, MeshVertexAttribute, VertexAttributeValues as Values},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        mesh::{RenderMesh, RenderMeshBufferInfo, allocator::MeshAllocator},
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};
use bytemuck::{AnyBitPattern, pod_read_unaligned};

use crate::topology::attribute;

const ATTRIBUTES: [MeshVertexAttribute; 7] = [
    Mesh::ATTRIBUTE_POSITION,
    Mesh::ATTRIBUTE_NORMAL,
    Mesh::ATTRIBUTE_UV_0,
    Mesh::ATTRIBUTE_UV_1,
    Mesh::ATTRIBUTE_COLOR,
    Mesh::ATTRIBUTE_JOINT_INDEX,
    Mesh::ATTRIBUTE_JOINT_WEIGHT,
];

#[derive(Default)]
struct Mail {
    requests: Vec<AssetId<Mesh>>,
    replies: Vec<(AssetId<Mesh>, Mesh)>,
}

/// Both worlds hold it.
#[derive(Resource, Default, Clone)]
struct Mailbox(Arc<Mutex<Mail>>);

#[derive(Resource)]
pub struct Recovered {
    mailbox: Mailbox,
    asked: HashSet<AssetId<Mesh>>,
    meshes: HashMap<AssetId<Mesh>, Mesh>,
}

pub fn plugin(app: &mut App) {
    let mailbox = Mailbox::default();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .insert_resource(mailbox.clone())
            .add_systems(Render, fetch.in_set(RenderSystems::Cleanup));
    }
    app.insert_resource(Recovered {
        mailbox,
        asked: default(),
        meshes: default(),
    });
}

impl Recovered {
    /// The meshes with their vertices. `None` until all have loaded, or come back from the GPU.
    pub fn readable<'a>(
        &'a mut self,
        handles: &[Handle<Mesh>],
        assets: &'a Assets<Mesh>,
    ) -> Option<Vec<&'a Mesh>> {
        let is_gone = |mesh: &Mesh| {
            mesh.asset_usage == RenderAssetUsages::RENDER_WORLD
                && attribute(mesh, Mesh::ATTRIBUTE_POSITION).is_none()
        };
        let mut mail = self.mailbox.0.lock().unwrap();
        self.meshes.extend(mail.replies.drain(..));
        let gone = handles
            .iter()
            .map(Handle::id)
            .filter(|&id| assets.get(id).is_some_and(is_gone));
        mail.requests
            .extend(gone.filter(|&id| self.asked.insert(id)));
        let own = |handle| assets.get(handle).filter(|mesh| !is_gone(mesh));
        handles
            .iter()
            .map(|handle| own(handle).or(self.meshes.get(&handle.id())))
            .collect()
    }

    pub fn release(&mut self, handles: &[Handle<Mesh>]) {
        for id in handles.iter().map(Handle::id) {
            self.asked.remove(&id);
            self.meshes.remove(&id);
        }
    }
}

fn fetch(
    mailbox: Res<Mailbox>,
    meshes: Res<RenderAssets<RenderMesh>>,
    allocator: Res<MeshAllocator>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let requests = std::mem::take(&mut mailbox.0.lock().unwrap().requests);
    for id in requests {
        let (Some(mesh), Some(vertices)) = (meshes.get(id), allocator.mesh_vertex_slice(&id))
        else {
            mailbox.0.lock().unwrap().requests.push(id);
            continue;
        };
        let mut parts = vec![(
            vertices,
            mesh.layout.0.layout().array_stride,
            mesh.vertex_count,
        )];
        if let (
            RenderMeshBufferInfo::Indexed {
                count,
                index_format,
            },
            Some(indices),
        ) = (&mesh.buffer_info, allocator.mesh_index_slice(&id))
        {
            parts.push((indices, index_format.byte_size() as u64, *count));
        }
        let sizes: Vec<_> = parts
            .iter()
            .map(|(_, stride, count)| (stride * u64::from(*count)).next_multiple_of(4))
            .collect();
        let copy = device.create_buffer(&BufferDescriptor {
            label: Some("mesh for ink"),
            size: sizes.iter().sum(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&default());
        for (((slice, stride, _), &size), at) in parts.iter().zip(&sizes).zip([0, sizes[0]]) {
            encoder.copy_buffer_to_buffer(
                slice.buffer,
                u64::from(slice.range.start) * stride,
                &copy,
                at,
                size,
            );
        }
        queue.submit([encoder.finish()]);

        let (mailbox, mesh, mapped) = (mailbox.clone(), mesh.clone(), copy.clone());
        copy.slice(..).map_async(MapMode::Read, move |result| {
            if result.is_ok() {
                let decoded = decoded(&mesh, &crate::version::mapped_bytes(&mapped));
                mailbox.0.lock().unwrap().replies.push((id, decoded));
            }
        });
    }
}

fn column<T: AnyBitPattern>(rows: &[u8], stride: usize, offset: u64) -> Vec<T> {
    rows.chunks_exact(stride)
        .map(|row| pod_read_unaligned(&row[offset as usize..][..size_of::<T>()]))
        .collect()
}

/// `bytes` are its vertices and then its indices.
fn decoded(source: &RenderMesh, bytes: &[u8]) -> Mesh {
    let (ids, layout) = (source.layout.0.attribute_ids(), source.layout.0.layout());
    let stride = layout.array_stride as usize;
    let (vertices, indices) = bytes.split_at(stride * source.vertex_count as usize);
    let mut mesh = Mesh::new(source.primitive_topology(), default());
    for (id, stored) in ids.iter().zip(&layout.attributes) {
        let Some(&which) = ATTRIBUTES
            .iter()
            .find(|each| each.id == *id && each.format == stored.format)
        else {
            continue;
        };
        let values = match stored.format {
            VertexFormat::Float32x2 => Values::Float32x2(column(vertices, stride, stored.offset)),
            VertexFormat::Float32x3 => Values::Float32x3(column(vertices, stride, stored.offset)),
            VertexFormat::Float32x4 => Values::Float32x4(column(vertices, stride, stored.offset)),
            _ => Values::Uint16x4(column(vertices, stride, stored.offset)),
        };
        mesh.insert_attribute(which, values);
    }
    if let RenderMeshBufferInfo::Indexed {
        count,
        index_format,
    } = source.buffer_info
    {
        let first = |size: usize| &indices[..size * count as usize];
        mesh.insert_indices(match index_format {
            IndexFormat::Uint16 => Indices::U16(column(first(2), 2, 0)),
            IndexFormat::Uint32 => Indices::U32(column(first(4), 4, 0)),
        });
    }
    mesh
}
