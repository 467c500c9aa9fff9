//! Finds an entity's look and names in the hierarchy.

use std::iter::once;

#[cfg(feature = "gltf")]
use bevy::gltf::{GltfMaterialName, GltfMeshName};
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{Unstyled, look::Chosen};

pub struct Names<'a> {
    pub material: Option<&'a str>,
    /// Of the material and the mesh, and of the nodes above them.
    pub all: Vec<&'a str>,
}

#[derive(SystemParam)]
pub struct Tree<'w, 's> {
    looks: Query<'w, 's, &'static Chosen>,
    unstyled: Query<'w, 's, (), With<Unstyled>>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    #[cfg(feature = "gltf")]
    gltf_names: Query<'w, 's, AnyOf<(&'static GltfMaterialName, &'static GltfMeshName)>>,
}

impl Tree<'_, '_> {
    /// Visits the roots and all below them, but nothing below an entity for which it gets false.
    pub fn walk(
        &self,
        roots: impl IntoIterator<Item = Entity>,
        mut visit: impl FnMut(Entity) -> bool,
    ) {
        let mut waiting = Vec::from_iter(roots);
        while let Some(entity) = waiting.pop() {
            if visit(entity) {
                waiting.extend(self.children.get(entity).into_iter().flatten());
            }
        }
    }

    pub fn is_unstyled(&self, entity: Entity) -> bool {
        self.unstyled.contains(entity)
    }

    fn above(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        once(entity).chain(self.parents.iter_ancestors(entity))
    }

    pub fn look_over(&self, entity: Entity) -> Option<(Entity, &Chosen)> {
        let mut styled = self
            .above(entity)
            .take_while(|&each| !self.is_unstyled(each));
        styled.find_map(|each| Some((each, self.looks.get(each).ok()?)))
    }

    /// Nodes count as far up as `root`.
    pub fn names(&self, entity: Entity, root: Entity) -> Names<'_> {
        let [material, mesh] = self.gltf_names(entity);
        let mut all: Vec<_> = material.into_iter().chain(mesh).collect();
        // A primitive's own `Name` is those two joined, which the file never says.
        let nodes = self.above(entity).take_while(|&node| node != root);
        let nodes = nodes.chain([root]).skip(all.len().min(1));
        all.extend(nodes.filter_map(|node| Some(self.names.get(node).ok()?.as_str())));
        Names { material, all }
    }

    #[cfg(feature = "gltf")]
    fn gltf_names(&self, entity: Entity) -> [Option<&str>; 2] {
        let (material, mesh) = self.gltf_names.get(entity).unwrap_or_default();
        [material.map(|name| &*name.0), mesh.map(|name| &*name.0)]
    }

    #[cfg(not(feature = "gltf"))]
    fn gltf_names(&self, _: Entity) -> [Option<&str>; 2] {
        [None; 2]
    }
}
