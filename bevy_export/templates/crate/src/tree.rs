//! Finds an entity's look and names in the hierarchy.

use std::iter::once;

use bevy::{
    ecs::system::SystemParam,
    gltf::{GltfMaterialName, GltfMeshName},
    prelude::*,
};

use crate::Look;

pub struct Names<'a> {
    pub material: Option<&'a str>,
    /// Of the material and the mesh, and of the nodes above them.
    pub all: Vec<&'a str>,
}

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

    /// Nodes count as far up as `root`.
    pub fn names(&self, entity: Entity, root: Entity) -> Names<'_> {
        let (material, mesh) = self.gltf_names.get(entity).unwrap_or_default();
        let material = material.map(|name| name.0.as_str());
        let mut all = Vec::from_iter(material);
        all.extend(mesh.map(|name| name.0.as_str()));
        // A primitive's own `Name` is those two joined, which the file never says.
        let nodes = self.above(entity).take_while(|&node| node != root);
        let nodes = nodes.chain([root]).skip(all.len().min(1));
        all.extend(self.names.iter_many(nodes).map(Name::as_str));
        Names { material, all }
    }
}
