//! The component that restyles a scene.

use std::sync::Arc;

use bevy::prelude::*;
use glob::Pattern;

use crate::{Outline, restyle::AnyModel, tree::Names};

/// Restyles every `StandardMaterial` at or below its entity, now or whenever one is spawned there.
///
/// The meshes keep their colours, textures, alpha modes and sidedness. The default is the exported
/// look; changing a field restyles them again. Of nested looks, the nearest applies.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Look {
    /// Its `paint`, and the three textures beside that, give way to each mesh's own.
    pub material: crate::__MATERIAL__,
    /// The ink line, if any.
    pub outline: Option<Outline>,
    /// Exceptions by name. One that names a glTF material exactly wins, else the first match.
    #[reflect(ignore)]
    pub overrides: Vec<Override>,
    /// Sets [`Paint::smooth_edges`](crate::Paint::smooth_edges) on every mesh.
    pub smooth_edges: bool,
}

impl Look {
    /// The material and outline for a mesh that goes by these names.
    pub(crate) fn style_for(&self, names: &Names) -> (Arc<dyn AnyModel>, Option<Outline>) {
        let mut overrides = self.overrides.iter();
        let is_exact = |each: &&Override| names.material == Some(each.name.as_str());
        let exact = overrides.clone().find(is_exact);
        match exact.or_else(|| overrides.find(|each| each.matches(&names.all))) {
            Some(found) => (found.material.clone(), found.outline.clone()),
            None => (Arc::new(self.material.clone()), self.outline.clone()),
        }
    }
}

/// Another style for the meshes whose material, mesh or node name matches a glob.
#[derive(Debug, Clone)]
pub struct Override {
    name: String,
    glob: Option<Pattern>,
    material: Arc<dyn AnyModel>,
    outline: Option<Outline>,
}

impl Override {
    /// `material` may be any of this crate's materials.
    pub fn new(glob: &str, material: impl AnyModel, outline: Option<Outline>) -> Self {
        Self {
            name: glob.to_owned(),
            glob: Pattern::new(glob).ok(),
            material: Arc::new(material),
            outline,
        }
    }

    /// A name that holds brackets, as in `Arm[1]`, also matches itself.
    fn matches(&self, names: &[&str]) -> bool {
        let fits = |name| self.glob.as_ref().is_some_and(|glob| glob.matches(name));
        names.iter().any(|&name| name == self.name || fits(name))
    }
}
