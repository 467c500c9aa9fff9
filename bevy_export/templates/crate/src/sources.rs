//! Reads a scene's own assets, and copies those that need mending. The originals never change.

use bevy::{ecs::system::SystemParam, mesh::VertexAttributeValues, prelude::*};

use crate::{
    cache::Derived,
    images::with_mipmaps,
    normals,
    outline::Primitives,
    paint::{Coat, Painted},
    topology::attribute,
};

/// Rounding moves the sum of a vertex's skin weights by less than this.
const WEIGHT_TOLERANCE: f32 = 1e-4;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        Derived::<Mesh, Option<Handle<Mesh>>>::plugin,
        Derived::<Image, Option<Handle<Image>>>::plugin,
    ));
}

#[derive(SystemParam)]
pub struct SourceAssets<'w> {
    server: Res<'w, AssetServer>,
    materials: Res<'w, Assets<StandardMaterial>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    /// `None` where the original needs no change.
    repaired: ResMut<'w, Derived<Mesh, Option<Handle<Mesh>>>>,
    mipmapped: ResMut<'w, Derived<Image, Option<Handle<Image>>>>,
}

impl SourceAssets<'_> {
    /// `None` until the material and its textures have loaded.
    pub fn coat(&mut self, material: &Handle<StandardMaterial>) -> Option<Coat> {
        let mut coat = self.materials.get(material)?.coat();
        let slots = [
            &mut coat.base_texture,
            &mut coat.normal_texture,
            &mut coat.emission_texture,
        ];
        let textures = slots.into_iter().flatten();
        // An image that came from no file may be redrawn, and a copy would go stale.
        for texture in textures.filter(|texture| texture.path().is_some()) {
            if !self.mipmapped.contains_key(&texture.id()) {
                let copy = with_mipmaps(self.images.get(&*texture)?);
                let copy = copy.map(|image| self.images.add(image));
                self.mipmapped.insert(texture.id(), copy);
            }
            if let Some(copy) = &self.mipmapped[&texture.id()] {
                *texture = copy.clone();
            }
        }
        Some(coat)
    }

    /// Swaps `mesh` for its repaired copy, if it needs one. `None` until it has loaded.
    pub fn repair(&mut self, mesh: &mut Handle<Mesh>) -> Option<Primitives> {
        let Some(primitives) = self.primitives_of(mesh) else {
            return Some(Primitives(vec![mesh.clone()]));
        };
        if !self.repaired.contains_key(&mesh.id()) {
            let loaded = primitives.iter().map(|handle| self.meshes.get(handle));
            let copies = repaired(&loaded.collect::<Option<Vec<_>>>()?);
            for (original, copy) in primitives.iter().zip(copies) {
                let copy = copy.map(|mesh| self.meshes.add(mesh));
                self.repaired.insert(original.id(), copy);
            }
        }
        let latest = |original: &Handle<Mesh>| {
            let copy = self.repaired.get(&original.id()).and_then(Option::as_ref);
            copy.unwrap_or(original).clone()
        };
        let primitives = primitives.iter().map(latest).collect();
        *mesh = latest(mesh);
        Some(Primitives(primitives))
    }

    /// All the primitives of the glTF mesh that this is one of.
    fn primitives_of(&self, mesh: &Handle<Mesh>) -> Option<Vec<Handle<Mesh>>> {
        let path = mesh.path()?;
        let (whole, _) = path.label()?.split_once("/Primitive")?;
        let sibling = |index| {
            let label = format!("{whole}/Primitive{index}");
            self.server.get_handle(path.clone().with_label(label))
        };
        let all: Vec<_> = (0..).map_while(sibling).collect();
        all.contains(mesh).then_some(all)
    }

    pub fn is_unpainted(&self, mesh: &Mesh3d, material: &Handle<StandardMaterial>) -> bool {
        let label = material.path().and_then(|path| path.label());
        let colors = |mesh| attribute(mesh, Mesh::ATTRIBUTE_COLOR);
        label.is_some_and(|label| label.starts_with("DefaultMaterial"))
            && self.meshes.get(mesh).and_then(colors).is_none()
    }
}

/// For each primitive of one glTF mesh: a copy, if its normals or skin weights need mending.
fn repaired(primitives: &[&Mesh]) -> Vec<Option<Mesh>> {
    let mut copies = normals::smoothed(primitives);
    for (copy, &mesh) in copies.iter_mut().zip(primitives) {
        if has_stray_weights(mesh) {
            let copy = copy.get_or_insert_with(|| mesh.clone());
            copy.normalize_joint_weights();
        }
    }
    copies
}

/// Some exporters leave weights that do not sum to 1, which stretches the skin.
fn has_stray_weights(mesh: &Mesh) -> bool {
    let strays = |weights: &[f32; 4]| (weights.iter().sum::<f32>() - 1.0).abs() > WEIGHT_TOLERANCE;
    match attribute(mesh, Mesh::ATTRIBUTE_JOINT_WEIGHT) {
        Some(VertexAttributeValues::Float32x4(all)) => all.iter().any(strays),
        _ => false,
    }
}
