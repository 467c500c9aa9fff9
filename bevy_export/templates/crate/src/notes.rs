//! What Bevy's loader drops, which wgtoon's copy of a model repeats in each material's `extras`.

#[cfg(feature = "gltf")]
use bevy::gltf::GltfMaterialExtras;
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::Paint;

/// One step in MToon's order of drawing outweighs this much distance, in world units.
const DEPTH_PER_STEP: f32 = 2.0;

#[derive(Default)]
#[cfg_attr(feature = "gltf", derive(serde::Deserialize), serde(default))]
pub struct Notes {
    /// Whether the textures want mipmaps, which Bevy's samplers do not always tell.
    pub mipmaps: Option<bool>,
    pub casts_no_shadows: bool,
    layer: u32,
    normal_scale: Option<f32>,
    draw_order: Option<f32>,
    writes_depth: bool,
    ignores_vertex_colors: bool,
}

impl Notes {
    pub fn apply(&self, paint: &mut Paint) {
        paint.normal_scale = self.normal_scale.unwrap_or(1.0);
        paint.layer = self.layer;
        paint.keeps_order = self.draw_order.is_some();
        paint.depth_bias += DEPTH_PER_STEP * self.draw_order.unwrap_or(0.0);
        paint.writes_depth = self.writes_depth;
        paint.ignores_vertex_colors = self.ignores_vertex_colors;
    }
}

#[cfg(feature = "gltf")]
#[derive(SystemParam)]
pub struct NotesOf<'w, 's>(Query<'w, 's, &'static GltfMaterialExtras>);

#[cfg(feature = "gltf")]
impl NotesOf<'_, '_> {
    pub fn get(&self, entity: Entity) -> Notes {
        #[derive(serde::Deserialize)]
        struct Extras {
            wgtoon: Notes,
        }
        let text = self.0.get(entity).ok();
        let extras = text.and_then(|text| serde_json::from_str::<Extras>(&text.value).ok());
        extras.map(|extras| extras.wgtoon).unwrap_or_default()
    }
}

#[cfg(not(feature = "gltf"))]
#[derive(SystemParam)]
pub struct NotesOf;

#[cfg(not(feature = "gltf"))]
impl NotesOf {
    pub fn get(&self, _: Entity) -> Notes {
        default()
    }
}
