//! Which triangles touch, judged by position, so that seams in UVs or normals do not count.

use std::{
    f32::consts::{PI, TAU},
    ops::Range,
};

use bevy::{
    mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues},
    platform::collections::HashMap,
    prelude::*,
};

/// Positions are welded on a grid with this many cells along the mesh's diagonal.
const GRID_CELLS: f64 = (1 << 21) as f64;
/// In radians. Faces round an edge that are closer than this lie on each other.
const SAME_ANGLE: f32 = 2e-3;
/// Comparing every two faces on an edge would take quadratic time, so they are paired in groups.
const MOST_FACES: usize = 8;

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
    /// The same for corners whose positions differ only by rounding.
    pub place: u32,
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
        weld(&mut starts);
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
            place: 0,
        })
    };
    vertices.into_iter().map(corner).collect()
}

fn weld(corners: &mut [Corner]) {
    let positions = || corners.iter().map(|corner| corner.position);
    let low = positions().fold(Vec3::INFINITY, Vec3::min);
    let high = positions().fold(Vec3::NEG_INFINITY, Vec3::max);
    let scale = GRID_CELLS / f64::from(low.distance(high)).max(1e-30);
    let mut places = HashMap::new();
    for corner in corners {
        // An uneven offset keeps cell borders off round numbers, where seams usually lie.
        let cell = (corner.position.as_dvec3() * scale + 0.382)
            .floor()
            .as_i64vec3();
        let count = places.len() as u32;
        corner.place = *places.entry(cell).or_insert(count);
    }
}

fn find_twins(starts: &[Corner]) -> Vec<Option<usize>> {
    let is_forward = |edge: usize| starts[edge].place < starts[next(edge)].place;
    let mut edges: Vec<_> = (0..starts.len())
        .filter_map(|edge| {
            let [start, end, far] = [edge, next(edge), next(next(edge))].map(|at| starts[at].place);
            let collapsed = start == end || end == far || far == start;
            (!collapsed).then_some(((start.min(end), start.max(end)), edge))
        })
        .collect();
    edges.sort_unstable();

    let mut twins = vec![None; starts.len()];
    let mut pair = |first: usize, second: usize| {
        if twins[first].is_none() && twins[second].is_none() {
            (twins[first], twins[second]) = (Some(second), Some(first));
        }
    };
    for run in edges.chunk_by(|(first, _), (second, _)| first == second) {
        match *run {
            [_] => {}
            [(_, first), (_, second)] if is_forward(first) != is_forward(second) => {
                pair(first, second)
            }
            _ => {
                let all = run.iter().map(|&(_, edge)| edge);
                let (forward, backward): (Vec<_>, Vec<_>) = all.partition(|&edge| is_forward(edge));
                let size = if run.len() <= MOST_FACES {
                    MOST_FACES
                } else {
                    MOST_FACES / 2
                };
                for (forward, backward) in forward.chunks(size).zip(backward.chunks(size)) {
                    for (_, first, second) in best_pairs(starts, forward, backward) {
                        pair(first, second);
                    }
                }
            }
        }
    }
    twins
}

/// Where three faces or more share an edge: each pair that could continue each other, best first.
fn best_pairs(
    starts: &[Corner],
    forward: &[usize],
    backward: &[usize],
) -> Vec<(f32, usize, usize)> {
    let origin = starts[forward[0]].position;
    let axis = (starts[next(forward[0])].position - origin).normalize_or_zero();
    let spoke = |edge: usize| axis.cross(starts[next(next(edge))].position - origin);
    // The wedge from a face's back round to another face. Two that touch have none between them.
    let wedge = |first: usize, second: usize| {
        let (from, to) = (spoke(second), spoke(first));
        (axis.dot(from.cross(to)).atan2(from.dot(to)) - SAME_ANGLE).rem_euclid(TAU) + SAME_ANGLE
    };
    // Where solids touch, the next face behind each one closes the wedge, and belongs with it.
    let is_unblocked = |&first: &usize| {
        let nearest = |all: &[usize]| {
            all.iter()
                .map(|&each| wedge(first, each))
                .fold(f32::INFINITY, f32::min)
        };
        nearest(forward) >= nearest(backward) - 2.0 * SAME_ANGLE
    };
    let are_solids = forward.len() == backward.len() && forward.iter().all(is_unblocked);
    let vertex = |edge: usize| (starts[edge].mesh, starts[edge].vertex);
    let rank = |edge: usize| {
        forward
            .iter()
            .chain(backward)
            .filter(|&&each| each < edge)
            .count() as f32
    };

    let cost = |first: usize, second: usize| {
        let wedge = wedge(first, second);
        // Anywhere else, as at a fin or where cards cross, the smoothest continuation is the best.
        let bend = if are_solids {
            wedge
        } else {
            (wedge - PI).abs()
        };
        // Faces that share their vertices were modelled as one surface, unless one is the other's back.
        let shared = vertex(first) == vertex(next(second)) && vertex(second) == vertex(next(first));
        let bonus = 2.0 * TAU * f32::from(shared && wedge < TAU - SAME_ANGLE);
        (
            bend - bonus + SAME_ANGLE * (rank(first) + rank(second)),
            first,
            second,
        )
    };
    let pairs = forward
        .iter()
        .flat_map(|&first| backward.iter().map(move |&second| (first, second)));
    let mut pairs: Vec<_> = pairs.map(|(first, second)| cost(first, second)).collect();
    pairs.sort_by(|first, second| first.0.total_cmp(&second.0));
    pairs
}
