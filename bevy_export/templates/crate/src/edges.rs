//! A mesh's edges, laid out for the outline's vertex shader.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, VertexAttributeValues as Values},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::ShaderType,
};

use crate::topology::{Topology, attribute, next};

// As in the outline's shader.
const OPEN_BORDER: u32 = u32::MAX;
const HARD_EDGE: u32 = 1 << 31;

/// Two faces whose normals differ by more than this, where they meet, make a hard edge.
const SAME_NORMAL_DEGREES: f32 = 10.0;

#[derive(ShaderType, Default)]
pub struct Vertex {
    position: Vec3,
    /// The vertex of the mesh whose morph targets move this one.
    morphs_as: u32,
    joints: UVec4,
    weights: Vec4,
    color: Vec4,
    /// Both sets.
    uvs: Vec4,
}

impl Vertex {
    fn read(mesh: &Mesh, index: usize, position: Vec3) -> Self {
        let floats = |which| match attribute(mesh, which)? {
            Values::Float32x2(all) => all.get(index).map(|&[x, y]| vec4(x, y, 0.0, 0.0)),
            Values::Float32x4(all) => all.get(index).copied().map(Vec4::from),
            _ => None,
        };
        let joints = match attribute(mesh, Mesh::ATTRIBUTE_JOINT_INDEX) {
            Some(Values::Uint16x4(all)) => all.get(index).map(|each| each.map(u32::from).into()),
            _ => None,
        };
        let uv = |which| floats(which).unwrap_or_default().xy();
        Self {
            position,
            morphs_as: index as u32,
            joints: joints.unwrap_or_default(),
            weights: floats(Mesh::ATTRIBUTE_JOINT_WEIGHT).unwrap_or_default(),
            color: floats(Mesh::ATTRIBUTE_COLOR).unwrap_or(Vec4::ONE),
            uvs: (uv(Mesh::ATTRIBUTE_UV_0), uv(Mesh::ATTRIBUTE_UV_1)).into(),
        }
    }
}

#[derive(ShaderType)]
pub struct HalfEdge {
    start: u32,
    /// The far vertex of the face across the edge, perhaps with `HARD_EDGE`; or `OPEN_BORDER`.
    opposite: u32,
}

/// The half-edges of `meshes[own]` and their vertices, some of which belong to its neighbours.
pub fn list(meshes: &[&Mesh], topology: &Topology, own: usize) -> (Vec<HalfEdge>, Vec<Vertex>) {
    let mut vertices = Vec::new();
    let mut numbers = HashMap::new();
    let mut number = |edge: usize, beside: usize| {
        let start = topology.starts[edge];
        *numbers
            .entry((start.mesh, start.vertex))
            .or_insert_with(|| {
                let mut vertex = Vertex::read(meshes[start.mesh], start.vertex, start.position);
                // Another mesh's morph targets are out of reach, so its vertex moves with the seam.
                if start.mesh != own {
                    vertex.morphs_as = topology.starts[beside].vertex as u32;
                }
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
    };
    let normal = |edge: usize| {
        let start = topology.starts[edge];
        let all = attribute(meshes[start.mesh], Mesh::ATTRIBUTE_NORMAL)?.as_float3()?;
        Vec3::from(*all.get(start.vertex)?).try_normalize()
    };
    let disagree = |first, second| {
        let both = normal(first).zip(normal(second));
        both.is_some_and(|(a, b)| a.dot(b) < SAME_NORMAL_DEGREES.to_radians().cos())
    };

    let half_edge = |edge| HalfEdge {
        start: number(edge, edge),
        opposite: topology.twins[edge].map_or(OPEN_BORDER, |twin| {
            let hard = disagree(edge, next(twin)) || disagree(next(edge), twin);
            number(next(next(twin)), edge) | if hard { HARD_EDGE } else { 0 }
        }),
    };
    let half_edges = topology.spans[own].clone().map(half_edge).collect();
    (half_edges, vertices)
}

/// A strip per half-edge, with a quarter disc of `cap_steps` pieces at each end.
///
/// Its indices only number the strips' corners: the shader reads no vertex buffer. It keeps the
/// vertices of `mesh` so that Bevy binds the same skin and morph targets.
pub fn strips(mesh: &Mesh, half_edges: u32, cap_steps: u32) -> Mesh {
    let corners = 2 * (cap_steps + 1);
    let indices = (0..half_edges)
        .flat_map(|edge| edge * corners..(edge + 1) * corners - 2)
        .flat_map(|first| first..first + 3);
    let mut strips = mesh.clone();
    strips.insert_indices(Indices::U32(indices.collect()));
    strips.asset_usage = RenderAssetUsages::RENDER_WORLD;
    strips
}
