//! Reads a scene's own assets, and copies those that need mending. The originals never change.

use bevy::{ecs::system::SystemParam, mesh::VertexAttributeValues, prelude::*};

use crate::{
    cache::Derived,
    images::{self, Alpha},
    normals,
    notes::Notes,
    paint::{Coat, Painted},
    topology::attribute,
};

/// Rounding moves the sum of a vertex's skin weights by less than this.
const WEIGHT_TOLERANCE: f32 = 1e-4;
const MOST_COPIES: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        Derived::<Mesh, Option<Handle<Mesh>>>::plugin,
        Derived::<Image, ImageCopies>::plugin,
    ));
}

/// Every primitive of the entity's glTF mesh. No line is drawn where they meet.
#[derive(Component)]
pub struct Primitives(pub Vec<Handle<Mesh>>);

struct ImageCopies {
    has_holes: bool,
    fades_out: Option<bool>,
    /// By what they were made for: the alpha, and whether they have mipmaps.
    copies: Vec<((Alpha, bool), Option<Handle<Image>>)>,
}

#[derive(SystemParam)]
pub struct SourceAssets<'w> {
    server: Res<'w, AssetServer>,
    materials: Res<'w, Assets<StandardMaterial>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    /// `None` where the original needs no change.
    repaired: ResMut<'w, Derived<Mesh, Option<Handle<Mesh>>>>,
    prepared: ResMut<'w, Derived<Image, ImageCopies>>,
}

impl SourceAssets<'_> {
    /// `None` until the material and its textures have loaded.
    pub fn coat(&mut self, material: &Handle<StandardMaterial>, notes: &Notes) -> Option<Coat> {
        let mut coat = self.materials.get(material)?.coat();
        let paint = &mut coat.paint;
        notes.apply(paint);
        let alpha = match paint.mask() {
            Some(cutoff) if cutoff > 0.0 => Alpha::Cutoff(cutoff / paint.color.alpha.max(1e-6)),
            _ if paint.alpha_mode == AlphaMode::Blend => Alpha::Opacity,
            _ => Alpha::Data,
        };
        let original = coat.base_texture.as_ref().map(Handle::id);
        // Bevy takes an avatar's MToon materials for unlit ones.
        let extension = material.path().and_then(|path| path.path().extension());
        paint.unlit &= !extension.is_some_and(|each| each.eq_ignore_ascii_case("vrm"));
        paint.premultiplied = self.prepare(&mut coat.base_texture, alpha, notes)?;
        if let Some(id) = original.filter(|_| paint.premultiplied && alpha == Alpha::Opacity)
            && let (Some(known), Some(image)) = (self.prepared.get_mut(&id), self.images.get(id))
        {
            paint.fades_out = *known
                .fades_out
                .get_or_insert_with(|| images::fades_out(image));
        }
        self.prepare(&mut coat.normal_texture, Alpha::Data, notes)?;
        self.prepare(&mut coat.emission_texture, Alpha::Data, notes)?;
        Some(coat)
    }

    /// Swaps a texture for its copy, and says if that is premultiplied. `None` until it has loaded.
    fn prepare(
        &mut self,
        slot: &mut Option<Handle<Image>>,
        alpha: Alpha,
        notes: &Notes,
    ) -> Option<bool> {
        // An image that came from no file may be redrawn, and a copy would go stale.
        let Some(texture) = slot.as_mut().filter(|texture| texture.path().is_some()) else {
            return Some(false);
        };
        let Some(image) = self.images.get(&*texture) else {
            // One that is only in the render world has loaded, and cannot be read.
            return self.server.is_loaded(&*texture).then_some(false);
        };
        let known = self
            .prepared
            .entry(texture.id())
            .or_insert_with(|| ImageCopies {
                has_holes: images::has_holes(image),
                fades_out: None,
                copies: Vec::new(),
            });
        let alpha = if known.has_holes { alpha } else { Alpha::Data };
        let key = (alpha, notes.mipmaps.unwrap_or(images::wants_mipmaps(image)));
        // A game that animates a cutoff must not get a new copy for each frame.
        let is_alike = |&&((other, mipmaps), _): &&((Alpha, bool), _)| {
            let both_cut = matches!((alpha, other), (Alpha::Cutoff(_), Alpha::Cutoff(_)));
            mipmaps == key.1 && (other == alpha || (both_cut && known.copies.len() >= MOST_COPIES))
        };
        let copy = match known.copies.iter().find(is_alike) {
            Some((_, copy)) => copy.clone(),
            None => {
                let copy = images::prepared(image, alpha, key.1).map(|copy| self.images.add(copy));
                known.copies.push((key, copy.clone()));
                copy
            }
        };
        Some(copy.is_some_and(|copy| {
            *texture = copy;
            alpha != Alpha::Data
        }))
    }

    /// The mesh, or a repaired copy if it needs one, and its fellows. `None` until they have loaded.
    pub fn repaired(&mut self, mesh: &Handle<Mesh>) -> Option<(Handle<Mesh>, Primitives)> {
        let Some(primitives) = self.primitives_of(mesh) else {
            return Some((mesh.clone(), Primitives(vec![mesh.clone()])));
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
        Some((
            latest(mesh),
            Primitives(primitives.iter().map(latest).collect()),
        ))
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
