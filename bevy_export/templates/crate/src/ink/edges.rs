//! The edges of a mesh that can ever be inked, and the shells that they lie on.

use std::f32::consts::PI;

use bevy::{math::DVec3, platform::collections::HashMap, prelude::*};

use super::{layouts::*, vertices::Vertices};
use crate::topology::{Topology, next};

pub struct Edge {
    /// The half-edge that lists it. A border between two meshes is listed for each.
    pub own: usize,
    /// The `EDGE_` flags.
    pub flags: u32,
    /// In radians.
    pub bend: f32,
}

impl Edge {
    fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// Any other edge shows only if the mesh bends there.
    pub fn is_feature(&self) -> bool {
        self.has(EDGE_OPEN | EDGE_SEAM)
    }

    /// From a random side, an edge is on the contour with a chance of its bend over half a turn.
    pub fn chance(&self) -> f32 {
        if self.is_feature() {
            1.0
        } else {
            self.bend / PI
        }
    }
}

/// Each face's cross product.
fn spans(topology: &Topology) -> Vec<DVec3> {
    let (faces, _) = topology.starts.as_chunks();
    let span = |face: &[_; 3]| {
        let [a, b, c] = face.map(|corner: crate::topology::Corner| corner.position.as_dvec3());
        (b - a).cross(c - a)
    };
    faces.iter().map(span).collect()
}

/// Whether the two faces along a half-edge have different normals at either end.
pub fn is_hard(topology: &Topology, vertices: &[Vertices], edge: usize, twin: usize) -> bool {
    let normal = |at: usize| vertices[topology.starts[at].mesh].normal(topology.starts[at].vertex);
    let differs = |first: Vec3, second| first != second && first.dot(second) < SAME_NORMAL;
    differs(normal(edge), normal(next(twin))) || differs(normal(next(edge)), normal(twin))
}

pub fn find_edges(topology: &Topology, vertices: &[Vertices]) -> Vec<Edge> {
    let starts = &topology.starts;
    let normals: Vec<_> = spans(topology)
        .iter()
        .map(|span| span.normalize_or_zero().as_vec3())
        .collect();
    let paint = |at: usize| {
        let (mesh, vertex) = (&vertices[starts[at].mesh], starts[at].vertex);
        (mesh.uvs(vertex), mesh.color(vertex))
    };
    let listed = |own: usize| {
        let Some(twin) = topology.twins[own] else {
            return Some(Edge {
                own,
                flags: EDGE_OPEN,
                bend: 0.0,
            });
        };
        let is_border = starts[own].mesh != starts[twin].mesh;
        (is_border || twin > own).then(|| {
            let is_hard = is_hard(topology, vertices, own, twin);
            let is_seam = paint(own) != paint(next(twin)) || paint(next(own)) != paint(twin);
            let flags = EDGE_HARD * u32::from(is_hard)
                + EDGE_SEAM * u32::from(is_hard || is_seam || is_border)
                + EDGE_BORDER * u32::from(is_border);
            // The chord keeps small angles, which a cosine would round away.
            let chord = normals[own / 3].distance(normals[twin / 3]);
            Edge {
                own,
                flags,
                bend: 2.0 * (0.5 * chord).min(1.0).asin(),
            }
        })
    };
    let mut edges: Vec<_> = (0..starts.len()).filter_map(listed).collect();

    let is_line =
        |edge: &Edge| edge.has(EDGE_OPEN) || (edge.has(EDGE_HARD) && edge.bend > LEAST_CREASE);
    let ends = |edge: &Edge| [edge.own, next(edge.own)].map(|at| starts[at].place as usize);
    let mut lines_at = vec![0_u32; starts.len()];
    for place in edges.iter().filter(|edge| is_line(edge)).flat_map(ends) {
        lines_at[place] += 1;
    }
    for edge in edges.iter_mut().filter(|edge| is_line(edge)) {
        let [start, end] = ends(edge).map(|place| u32::from(lines_at[place] == 1));
        edge.flags |= start * EDGE_LOOSE_START + end * EDGE_LOOSE_END;
    }
    edges
}

#[derive(Clone)]
struct Shell {
    area: f64,
    span: DVec3,
    bounds: (Vec3, Vec3),
    facet_edges: u32,
    shared_edges: u32,
}

impl Shell {
    fn word(&self, number: usize) -> u32 {
        // Area over length: small for a speck, a strand or a rope, however long.
        let girth = self.area / f64::from(self.bounds.0.distance(self.bounds.1)).max(1e-30);
        let girth = (64.0 * (girth.log2() + 64.0)).round() as u32;
        let is_card = 0.5 * self.span.length() > f64::from(CARD_FLATNESS) * self.area;
        let is_faceted = self.facet_edges >= FEWEST_FACET_EDGES
            && self.facet_edges as f32 > FACET_SHARE * self.shared_edges as f32;
        (number as u32 & SHELL_NUMBER)
            | (SHELL_CARD * u32::from(is_card))
            | (SHELL_FACETED * u32::from(is_faceted))
            | (girth.min(u32::MAX >> SHELL_GIRTH_SHIFT) << SHELL_GIRTH_SHIFT)
    }
}

/// For each face, the `SHELL_` fields of the connected piece that it belongs to.
pub fn shell_words(topology: &Topology, edges: &[Edge]) -> Vec<u32> {
    let (shell_of, count) = connected_faces(topology);
    let empty = Shell {
        area: 0.0,
        span: DVec3::ZERO,
        bounds: (Vec3::INFINITY, Vec3::NEG_INFINITY),
        facet_edges: 0,
        shared_edges: 0,
    };
    let mut shells = vec![empty; count];
    for (face, span) in spans(topology).into_iter().enumerate() {
        let shell = &mut shells[shell_of[face]];
        shell.area += 0.5 * span.length();
        shell.span += span;
        for corner in &topology.starts[3 * face..3 * face + 3] {
            shell.bounds = (
                shell.bounds.0.min(corner.position),
                shell.bounds.1.max(corner.position),
            );
        }
    }
    for edge in edges {
        let shell = &mut shells[shell_of[edge.own / 3]];
        shell.facet_edges += u32::from(edge.has(EDGE_HARD) && edge.bend < STEEPEST_FACET);
        shell.shared_edges += u32::from(!edge.has(EDGE_OPEN));
    }
    let words: Vec<_> = shells
        .iter()
        .enumerate()
        .map(|(number, shell)| shell.word(number))
        .collect();
    shell_of.into_iter().map(|shell| words[shell]).collect()
}

/// Numbers the groups of faces that share a vertex or an edge, and counts them.
fn connected_faces(topology: &Topology) -> (Vec<usize>, usize) {
    fn root(parents: &mut [usize], mut face: usize) -> usize {
        while parents[face] != face {
            parents[face] = parents[parents[face]];
            face = parents[face];
        }
        face
    }
    let mut parents = Vec::from_iter(0..topology.starts.len() / 3);
    let mut first_uses = HashMap::new();
    for (edge, corner) in topology.starts.iter().enumerate() {
        let first_use = *first_uses
            .entry((corner.mesh, corner.vertex))
            .or_insert(edge);
        for other in [Some(first_use), topology.twins[edge]]
            .into_iter()
            .flatten()
        {
            let (own, other) = (root(&mut parents, edge / 3), root(&mut parents, other / 3));
            parents[own.max(other)] = own.min(other);
        }
    }
    // A root is the first face of its group, so it is numbered before the others ask.
    let (mut numbers, mut count) = (Vec::with_capacity(parents.len()), 0);
    for face in 0..parents.len() {
        let root = root(&mut parents, face);
        numbers.push(if root == face { count } else { numbers[root] });
        count += usize::from(root == face);
    }
    (numbers, count)
}
