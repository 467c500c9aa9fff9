//! Finds an entity's look and names in the hierarchy.

use std::iter::once;

use bevy::{
    ecs::system::SystemParam,
    gltf::{GltfMaterialName, GltfMeshName},
    prelude::*,
};

use crate::Look;

#[derive(SystemParam)]
pub struct Tree<'w, 's> {
    looks: Query<'w, 's, (Entity, &'static Look)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    gltf_names: Query<'w, 's, AnyOf<(&'static GltfMaterialName, &'static GltfMeshName)>>,
}

impl Tree<'_, '_> {
    pub fn below(&self, root: Entity) -> impl Iterator<Item = Entity> {
        once(root).chain(self.children.iter_descendants(root))
    }

    fn above(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        once(entity).chain(self.parents.iter_ancestors(entity))
    }

    pub fn look_over(&self, entity: Entity) -> Option<(Entity, &Look)> {
        self.looks.iter_many(self.above(entity)).next()
    }

    /// Of an entity's material and mesh, and of the nodes from it up to `root`.
    pub fn names(&self, entity: Entity, root: Entity) -> Vec<&str> {
        let (material, mesh) = self.gltf_names.get(entity).unwrap_or_default();
        let mut names = Vec::new();
        names.extend(material.map(|name| name.0.as_str()));
        names.extend(mesh.map(|name| name.0.as_str()));
        // A primitive's own `Name` is those two joined, which the file never says.
        let nodes = self.above(entity).take_while(|&node| node != root);
        let nodes = nodes.chain([root]).skip(names.len().min(1));
        names.extend(self.names.iter_many(nodes).map(Name::as_str));
        names
    }
}
