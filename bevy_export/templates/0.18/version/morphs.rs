//! Reads morph targets and their weights.

use bevy::{ecs::system::SystemParam, mesh::morph::MeshMorphWeights, prelude::*};

/// By target and vertex: how the position and the normal move.
pub fn morph_targets(mesh: &Mesh, images: &Assets<Image>) -> Vec<Vec<[Vec3; 2]>> {
    let image = mesh
        .try_morph_targets()
        .ok()
        .and_then(|handle| images.get(handle));
    let Some((image, data)) = image.and_then(|image| Some((image, image.data.as_ref()?))) else {
        return Vec::new();
    };
    // A layer holds each vertex's position, normal and tangent, and then some padding.
    let moves = |vertex: &[u8]| {
        bytemuck::pod_read_unaligned::<[[f32; 3]; 2]>(&vertex[..24]).map(Vec3::from)
    };
    let layers = data.chunks_exact(4 * image.size().element_product().max(1) as usize);
    layers
        .map(|layer| layer.chunks_exact(36).map(moves).collect())
        .collect()
}

#[derive(SystemParam)]
pub struct MorphWeightsOf<'w, 's>(Query<'w, 's, &'static MeshMorphWeights>);

impl MorphWeightsOf<'_, '_> {
    pub fn get(&self, entity: Entity) -> &[f32] {
        self.0.get(entity).map_or(&[], MeshMorphWeights::weights)
    }
}
