//! The components that say how a scene is restyled.

use std::sync::Arc;

use bevy::{asset::AsAssetId, prelude::*};
use glob::Pattern;

use crate::{AnyMaterial, Lines, LookMaterial, LookSystems, Outline, tree::Names};

pub fn plugin(app: &mut App) {
    app.init_asset::<LookAsset>()
        .register_asset_reflect::<LookAsset>()
        .register_type::<Look>()
        .register_type::<LookHandle>()
        .register_type::<OwnMaterials>()
        .register_type::<Unstyled>()
        .add_systems(PostUpdate, choose.in_set(LookSystems::Forget));
}

/// Restyles every `StandardMaterial` at or below its entity, now or whenever one is spawned there.
///
/// The meshes keep their colours, textures, alpha modes and sidedness. The default is the first
/// exported look. Changing or replacing it restyles them again, and removing it gives them their
/// old materials back. Of nested looks, the nearest applies.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Look {
    /// Its `paint`, and the three textures beside that, give way to each mesh's own.
    pub material: LookMaterial,
    /// The ink line, if any.
    pub outline: Option<Outline>,
    /// Lines inside the silhouette that are found in the image, if any.
    pub lines: Option<Lines>,
    /// Exceptions by name. One that names a glTF material exactly wins, else the first match.
    pub overrides: Vec<Override>,
    /// Sets [`Paint::smooth_edges`](crate::Paint::smooth_edges) on every mesh.
    pub smooth_edges: bool,
}

/// A [`Look`] as an asset, with any of the crate's materials. Look files load as this.
#[derive(Asset, Reflect, Debug, Clone, PartialEq)]
#[reflect(Debug, Clone)]
pub struct LookAsset {
    /// As [`Look::material`].
    pub material: AnyMaterial,
    /// As [`Look::outline`].
    pub outline: Option<Outline>,
    /// As [`Look::lines`].
    pub lines: Option<Lines>,
    /// As [`Look::overrides`].
    pub overrides: Vec<Override>,
    /// As [`Look::smooth_edges`].
    pub smooth_edges: bool,
}

impl From<Look> for LookAsset {
    // It is the same type if the looks have different models.
    #[allow(clippy::useless_conversion)]
    fn from(look: Look) -> Self {
        Self {
            material: look.material.into(),
            outline: look.outline,
            lines: look.lines,
            overrides: look.overrides,
            smooth_edges: look.smooth_edges,
        }
    }
}

impl LookAsset {
    /// The material and outline for a mesh that goes by these names.
    pub(crate) fn style_for(&self, names: &Names) -> (&AnyMaterial, &Option<Outline>) {
        let mut overrides = self.overrides.iter();
        let is_exact = |each: &&Override| names.material == Some(each.glob.as_str());
        let exact = overrides.clone().find(is_exact);
        match exact.or_else(|| overrides.find(|each| each.matches(&names.all))) {
            Some(found) => (&found.material, &found.outline),
            None => (&self.material, &self.outline),
        }
    }

    pub(crate) fn has_outlines(&self) -> bool {
        self.outline.is_some() || self.overrides.iter().any(|each| each.outline.is_some())
    }
}

/// Restyles as [`Look`] does, from an asset, and again whenever that changes.
///
/// Once it has loaded, it takes the place of a `Look` on the same entity.
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Debug, Clone)]
pub struct LookHandle(pub Handle<LookAsset>);

impl AsAssetId for LookHandle {
    type Asset = LookAsset;

    fn as_asset_id(&self) -> AssetId<LookAsset> {
        self.id()
    }
}

/// Another style for the meshes whose material, mesh or node name matches a glob.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[reflect(Debug, Clone)]
pub struct Override {
    /// A name that holds brackets, as in `Arm[1]`, also matches itself.
    pub glob: String,
    /// Takes the place of the look's own.
    pub material: AnyMaterial,
    /// Takes the place of the look's own.
    pub outline: Option<Outline>,
}

impl Override {
    /// `material` may be any of this crate's materials.
    pub fn new(glob: &str, material: impl Into<AnyMaterial>, outline: Option<Outline>) -> Self {
        Self {
            glob: glob.to_owned(),
            material: material.into(),
            outline,
        }
    }

    fn matches(&self, names: &[&str]) -> bool {
        // The glob crate gives `**` a meaning of its own.
        let mut letters: Vec<_> = self.glob.chars().collect();
        letters.dedup_by(|first, second| *first == '*' && *second == '*');
        let pattern = Pattern::new(&String::from_iter(letters));
        let fits = |name| pattern.as_ref().is_ok_and(|pattern| pattern.matches(name));
        names.iter().any(|&name| name == self.glob || fits(name))
    }
}

/// Keeps a look, a [`Fade`](crate::Fade) or a [`Flash`](crate::Flash) further up from reaching this
/// entity and those below it: an aura, a health bar.
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Unstyled;

/// Beside a look, gives its meshes materials that no other character shares, so that they can be
/// edited in `Assets`. Such edits last until the look or the source material changes.
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct OwnMaterials;

/// The look that an entity has, by either component.
#[derive(Component, Deref)]
pub struct Chosen(Arc<LookAsset>);

fn choose(
    mut commands: Commands,
    changed: Query<Entity, Or<(Changed<Look>, Changed<LookHandle>, AssetChanged<LookHandle>)>>,
    mut lost_looks: RemovedComponents<Look>,
    mut lost_handles: RemovedComponents<LookHandle>,
    choices: Query<(Option<&Look>, Option<&LookHandle>, Option<&Chosen>)>,
    assets: Res<Assets<LookAsset>>,
) {
    for entity in changed
        .iter()
        .chain(lost_looks.read())
        .chain(lost_handles.read())
    {
        let Ok((look, handle, before)) = choices.get(entity) else {
            continue;
        };
        let loaded = handle.and_then(|handle| assets.get(&handle.0)).cloned();
        match loaded.or_else(|| look.cloned().map(LookAsset::from)) {
            Some(look) if before.is_none_or(|before| *before.0 != look) => {
                commands.entity(entity).try_insert(Chosen(Arc::new(look)));
            }
            // While the next look loads, the last one stays.
            None if handle.is_none() => {
                commands.entity(entity).try_remove::<Chosen>();
            }
            _ => {}
        }
    }
}
