//! Which triangles touch, judged by position, so that seams in UVs or normals do not count.

use std::ops::Range;

use bevy::{
    mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};

/// Positions are welded on a grid with this many cells along the mesh's longest side.
const GRID_CELLS: f32 = ((1 << 21) - 2) as f32;

/// The triangles of several meshes as one surface.
///
/// Half-edge `3 * face + corner` runs from that corner of the face to the next.
pub struct Topology {
    /// The half-edges of each mesh.
    pub spans: Vec<Range<usize>>,
    /// Where each half-edge starts.
    pub starts: Vec<Corner>,
    /// The half-edge that runs back along each one, in a neighbouring face.
    pub twins: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub mesh: usize,
    pub vertex: usize,
    pub position: Vec3,
}

/// The following half-edge of the same face.
pub fn next(edge: usize) -> usize {
    edge - edge % 3 + (edge + 1) % 3
}

impl Topology {
    pub fn new(meshes: &[&Mesh]) -> Self {
        let mut starts = Vec::new();
        let mut spans = Vec::new();
        for (index, mesh) in meshes.iter().enumerate() {
            let first = starts.len();
            starts.extend(corners(index, mesh).unwrap_or_default());
            spans.push(first..starts.len());
        }
        let twins = find_twins(&starts);
        Self {
            spans,
            starts,
            twins,
        }
    }
}

/// `None` also if the mesh's data has left the main world.
pub fn attribute(mesh: &Mesh, which: MeshVertexAttribute) -> Option<&VertexAttributeValues> {
    mesh.try_attribute(which).ok()
}

/// Three per triangle, or `None` if the mesh has no triangles that can be read.
fn corners(index: usize, mesh: &Mesh) -> Option<Vec<Corner>> {
    let positions = attribute(mesh, Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let listed: Vec<_> = match mesh.try_indices() {
        Ok(indices) => indices.iter().collect(),
        Err(_) => (0..positions.len()).collect(),
    };
    let vertices = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => listed[..listed.len() / 3 * 3].to_vec(),
        PrimitiveTopology::TriangleStrip => (2..listed.len())
            .flat_map(|at| [at - 2, at - 1 + at % 2, at - at % 2].map(|at| listed[at]))
            .collect(),
        _ => return None,
    };
    let corner = |vertex| {
        positions.get(vertex).map(|&position| Corner {
            mesh: index,
            vertex,
            position: Vec3::from_array(position),
        })
    };
    vertices.into_iter().map(corner).collect()
}

fn find_twins(starts: &[Corner]) -> Vec<Option<usize>> {
    let positions = || starts.iter().map(|corner| corner.position);
    let low = positions().fold(Vec3::INFINITY, Vec3::min);
    let high = positions().fold(Vec3::NEG_INFINITY, Vec3::max);
    let scale = GRID_CELLS / (high - low).max_element().max(1e-30);
    // An uneven offset keeps cell borders off the planes of symmetry, where seams usually lie.
    let cells: Vec<_> = positions()
        .map(|position| ((position - low) * scale + 0.382).as_uvec3().to_array())
        .collect();

    let mut edges: Vec<_> = (0..starts.len())
        .filter_map(|edge| {
            let [start, end, far] = [edge, next(edge), next(next(edge))].map(|at| cells[at]);
            let collapsed = start == end || end == far || far == start;
            (!collapsed).then_some(([start.min(end), start.max(end)], start > end, edge))
        })
        .collect();
    edges.sort_unstable();

    // Each edge is a run of forward half-edges and then backward ones: pair them from the ends in.
    let mut twins = vec![None; starts.len()];
    for run in edges.chunk_by(|(first, ..), (second, ..)| first == second) {
        for (&(_, way, edge), &(_, other_way, other)) in run.iter().zip(run.iter().rev()) {
            twins[edge] = (way != other_way).then_some(other);
        }
    }
    twins
}
