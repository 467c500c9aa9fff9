//! The ink's own copy of a mesh: its vertices, faces and edges, in the forms that the shaders read.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    edges::{Edge, find_edges, shell_words},
    layouts::FLAT,
    vertices::Vertices,
};
use crate::{
    bounds::Bounds,
    topology::{Corner, Topology, next},
    version::morph_targets,
};

const INFLUENCES: u32 = 4;

#[derive(Default)]
pub struct Shape {
    /// No other shape has it.
    pub serial: u64,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 4]>,
    pub colors: Vec<[u16; 4]>,
    pub shells: Vec<u32>,
    pub indices: Vec<u32>,
    /// An edge's two vertices, then the third of its face and of the face across it.
    pub edges: Vec<[u32; 4]>,
    /// About how many of the edges are drawn from one side.
    pub expected: f32,
    /// The rows that posing reads, if it has a skin or morph targets.
    pub rest: Vec<f32>,
    pub influence_count: u32,
    /// How far each morph target moves any vertex.
    pub morph_reaches: Vec<f32>,
    pub bounds: Option<Bounds>,
    /// Of the vertices that each joint moves.
    pub joint_bounds: Vec<Option<Bounds>>,
}

/// For each of the meshes, which are the parts of one surface. `None` for one with no triangles.
pub fn shapes(meshes: &[&Mesh], images: &Assets<Image>) -> Vec<Option<Arc<Shape>>> {
    let topology = Topology::new(meshes);
    let vertices: Vec<_> = meshes.iter().map(|mesh| Vertices::of(mesh)).collect();
    let edges = find_edges(&topology, &vertices);
    let whole = Whole {
        shells: shell_words(&topology, &edges),
        morphs: meshes
            .iter()
            .map(|mesh| morph_targets(mesh, images))
            .collect(),
        topology,
        vertices,
        edges,
    };
    let shape =
        |part: usize| (!whole.topology.spans[part].is_empty()).then(|| Arc::new(whole.shape(part)));
    (0..meshes.len()).map(shape).collect()
}

struct Whole<'a> {
    topology: Topology,
    vertices: Vec<Vertices<'a>>,
    /// By mesh, target and vertex: how the position and the normal move.
    morphs: Vec<Vec<Vec<[Vec3; 2]>>>,
    edges: Vec<Edge>,
    shells: Vec<u32>,
}

impl Whole<'_> {
    /// It also holds the vertices of other parts that lie across its borders.
    fn shape(&self, part: usize) -> Shape {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let mut shape = Shape {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            influence_count: INFLUENCES * u32::from(self.vertices[part].is_skinned()),
            morph_reaches: vec![0.0; self.morphs[part].len()],
            ..default()
        };
        let mut numbers = HashMap::new();
        let mut number = |shape: &mut Shape, edge: usize| {
            let corner = self.topology.starts[edge];
            *numbers
                .entry((corner.mesh, corner.vertex))
                .or_insert_with(|| {
                    self.add_vertex(shape, corner, self.shells[edge / 3]);
                    shape.positions.len() as u32 - 1
                })
        };
        let span = self.topology.spans[part].clone();
        for edge in span.clone() {
            let index = number(&mut shape, edge);
            shape.indices.push(index);
        }
        let first = self.edges.partition_point(|edge| edge.own < span.start);
        for edge in self.edges[first..]
            .iter()
            .take_while(|edge| edge.own < span.end)
        {
            shape.expected += edge.chance();
            if shape.deforms() || edge.is_feature() || edge.bend > FLAT {
                let (own, other) = (edge.own, self.topology.twins[edge.own].unwrap_or(edge.own));
                let corners = [own, next(own), next(next(own)), next(next(other))];
                let mut row = corners.map(|corner| number(&mut shape, corner));
                row[0] |= edge.flags;
                shape.edges.push(row);
            }
        }
        shape
    }

    fn add_vertex(&self, shape: &mut Shape, corner: Corner, shell: u32) {
        let (source, vertex, position) =
            (&self.vertices[corner.mesh], corner.vertex, corner.position);
        let normal = source.normal(vertex).to_array();
        let color = source.color(vertex).clamp(Vec4::ZERO, Vec4::ONE) * f32::from(u16::MAX);
        shape.positions.push(position.into());
        shape.normals.push(normal);
        shape.uvs.push(source.uvs(vertex).into());
        shape.colors.push(color.round().as_u16vec4().into());
        shape.shells.push(shell);
        include(&mut shape.bounds, position);
        if !shape.deforms() {
            return;
        }

        let no_tangent = [0.0; 4];
        shape
            .rest
            .extend(position.to_array().iter().chain(&normal).chain(&no_tangent));
        if shape.influence_count > 0 {
            let (joints, weights) = (
                source.joints(vertex).to_array(),
                source.weights(vertex).to_array(),
            );
            // A joint with no weight may be any number at all.
            let used =
                std::array::from_fn::<_, 4, _>(
                    |at| if weights[at] == 0.0 { 0.0 } else { joints[at] },
                );
            shape.rest.extend(used.iter().chain(&weights));
            for (joint, _) in joints.into_iter().zip(weights).filter(|each| each.1 != 0.0) {
                let count = shape.joint_bounds.len().max(joint as usize + 1);
                shape.joint_bounds.resize(count, None);
                include(&mut shape.joint_bounds[joint as usize], position);
            }
        }
        for (target, reach) in shape.morph_reaches.iter_mut().enumerate() {
            let moves = self.morphs[corner.mesh]
                .get(target)
                .and_then(|all| all.get(vertex));
            let moves = moves.copied().unwrap_or_default();
            *reach = reach.max(moves[0].length());
            shape.rest.extend(moves.iter().flat_map(Vec3::to_array));
        }
    }
}

impl Shape {
    pub fn deforms(&self) -> bool {
        self.influence_count > 0 || !self.morph_reaches.is_empty()
    }
}

fn include(bounds: &mut Option<Bounds>, point: Vec3) {
    let point = Bounds::round(point.into(), Vec3A::ZERO);
    *bounds = Some(bounds.unwrap_or(point).merged(point));
}
