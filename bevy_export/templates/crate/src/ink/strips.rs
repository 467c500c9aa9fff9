//! A mesh's half-edges, laid out for the hull's vertex shader, which reads them from a texture.

use bevy::{
    asset::RenderAssetUsages,
    mesh::Indices,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use super::{edges::is_hard, layouts::BEVY_TABLE_WIDTH, vertices::Vertices};
use crate::topology::{Topology, next};

/// The half-edges of `meshes[own]`, and then their vertices, some of which are its neighbours'.
pub fn table(vertices: &[Vertices], topology: &Topology, own: usize) -> Image {
    let (mut rows, mut numbers) = (Vec::new(), HashMap::new());
    let mut number = |edge: usize, beside: usize| {
        let start = topology.starts[edge];
        let count = numbers.len() as f32;
        *numbers
            .entry((start.mesh, start.vertex))
            .or_insert_with(|| {
                // Another mesh's morph targets are out of reach, so its vertex moves with the seam.
                let morphs_as =
                    topology.starts[if start.mesh == own { edge } else { beside }].vertex;
                let (mesh, vertex) = (&vertices[start.mesh], start.vertex);
                let position = start.position.extend(morphs_as as f32);
                rows.extend([
                    position,
                    mesh.joints(vertex),
                    mesh.weights(vertex),
                    mesh.color(vertex),
                    mesh.uvs(vertex),
                ]);
                count
            })
    };
    // Its start, the far vertex of the face across it, whether it is open, and whether it is hard.
    let half_edge = |edge| match topology.twins[edge] {
        Some(twin) => {
            let is_hard = is_hard(topology, vertices, edge, twin);
            vec4(
                number(edge, edge),
                number(next(next(twin)), edge),
                0.0,
                is_hard.into(),
            )
        }
        None => vec4(number(edge, edge), 0.0, 1.0, 0.0),
    };
    let mut texels: Vec<_> = topology.spans[own].clone().map(half_edge).collect();
    texels.extend(rows);

    let height = (texels.len() as u32).div_ceil(BEVY_TABLE_WIDTH);
    texels.resize((BEVY_TABLE_WIDTH * height) as usize, Vec4::ZERO);
    let size = Extent3d {
        width: BEVY_TABLE_WIDTH,
        height,
        depth_or_array_layers: 1,
    };
    let bytes = texels
        .iter()
        .flat_map(Vec4::to_array)
        .flat_map(f32::to_le_bytes)
        .collect();
    Image::new(
        size,
        TextureDimension::D2,
        bytes,
        TextureFormat::Rgba32Float,
        RenderAssetUsages::RENDER_WORLD,
    )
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
