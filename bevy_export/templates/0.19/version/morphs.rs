//! Reads morph targets and their weights.

use bevy::{
    ecs::system::SystemParam,
    mesh::morph::{MeshMorphWeights, MorphAttributes},
    prelude::*,
};

/// By target and vertex: how the position and the normal move.
pub fn morph_targets(mesh: &Mesh, _: &Assets<Image>) -> Vec<Vec<[Vec3; 2]>> {
    let Ok(all) = mesh.try_morph_targets() else {
        return Vec::new();
    };
    let moves = |vertex: &MorphAttributes| [vertex.position, vertex.normal];
    let targets = all.chunks_exact(mesh.count_vertices().max(1));
    targets
        .map(|target| target.iter().map(moves).collect())
        .collect()
}

#[derive(SystemParam)]
pub struct MorphWeightsOf<'w, 's>(
    Query<'w, 's, &'static MeshMorphWeights>,
    Query<'w, 's, &'static MorphWeights>,
);

impl MorphWeightsOf<'_, '_> {
    pub fn get(&self, entity: Entity) -> &[f32] {
        match self.0.get(entity) {
            Ok(MeshMorphWeights::Value { weights }) => weights,
            Ok(&MeshMorphWeights::Reference(node)) => {
                self.1.get(node).map_or(&[], MorphWeights::weights)
            }
            Err(_) => &[],
        }
    }
}
