//! Applies a look to the meshes below it, and gives them back what they had when it goes.

use std::sync::Arc;

use bevy::{
    asset::AsAssetId,
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        system::SystemParam,
    },
    light::NotShadowCaster,
    prelude::*,
};

use crate::{
    AnyMaterial, Lines, LookAsset, LookSystems, Outline, OwnMaterials, Unstyled,
    look::Chosen,
    model::Fitting,
    notes::NotesOf,
    shaders::UNPAINTED,
    sources::{Primitives, SourceAssets},
    tree::Tree,
};

pub fn plugin(app: &mut App) {
    let systems = (mark_pending, restyle_pending).chain();
    app.register_type::<SourceMaterial>()
        .add_systems(PostUpdate, systems.in_set(LookSystems::Restyle));
}

/// The material that a mesh had before a look restyled it. Edits to that asset show through.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Deref, DerefMut)]
#[reflect(Component, Debug, Clone)]
pub struct SourceMaterial(pub Handle<StandardMaterial>);

impl AsAssetId for SourceMaterial {
    type Asset = StandardMaterial;

    fn as_asset_id(&self) -> AssetId<StandardMaterial> {
        self.id()
    }
}

/// Its look has an outline somewhere, which must tell this mesh from the scenery.
#[derive(Component)]
pub struct NearInk;

/// Waits for its mesh, material and textures to load.
#[derive(Component)]
struct Pending;

/// How to undo the restyling.
#[derive(Component)]
struct Restyled {
    take_off: fn(&mut EntityWorldMut),
    /// What its material was made from. While that stays the same, so do the game's edits to it.
    fitted: Option<(AnyMaterial, Fitting)>,
    /// The mesh that it came with, and the repaired copy that it has now.
    meshes: Option<[Handle<Mesh>; 2]>,
    /// While the look gives it one: what it had before.
    outline: Option<Option<Outline>>,
    lines: Option<Option<Lines>>,
}

/// The entities below which meshes may now have another look.
#[derive(SystemParam)]
struct Changes<'w, 's> {
    changed: Query<
        'w,
        's,
        Entity,
        Or<(
            Changed<Chosen>,
            Changed<ChildOf>,
            Added<Unstyled>,
            Added<OwnMaterials>,
        )>,
    >,
    looks: RemovedComponents<'w, 's, Chosen>,
    parents: RemovedComponents<'w, 's, ChildOf>,
    unstyled: RemovedComponents<'w, 's, Unstyled>,
    owners: RemovedComponents<'w, 's, OwnMaterials>,
}

fn mark_pending(
    mut commands: Commands,
    mut changes: Changes,
    repainted: Query<
        Entity,
        Or<(
            Changed<MeshMaterial3d<StandardMaterial>>,
            Changed<SourceMaterial>,
            AssetChanged<SourceMaterial>,
            Changed<Mesh3d>,
        )>,
    >,
    restyled: Query<(Entity, &SourceMaterial)>,
    meshes: Query<AnyOf<(&MeshMaterial3d<StandardMaterial>, &SourceMaterial)>, With<Mesh3d>>,
    tree: Tree,
    (mut images, materials): (
        MessageReader<AssetEvent<Image>>,
        Res<Assets<StandardMaterial>>,
    ),
) {
    let mut touched = EntityHashSet::new();
    let roots = (changes.changed.iter())
        .chain(changes.looks.read())
        .chain(changes.parents.read())
        .chain(changes.unstyled.read())
        .chain(changes.owners.read());
    tree.walk(roots, |entity| touched.insert(entity));
    touched.extend(&repainted);
    // A texture that has been loaded again needs a new copy.
    for event in images.read() {
        let is_reloaded =
            |image: &Handle<Image>| image.path().is_some() && event.is_modified(image);
        let shows = |(_, source): &(Entity, &SourceMaterial)| {
            materials.get(&source.0).is_some_and(|each| {
                let maps = [
                    &each.base_color_texture,
                    &each.normal_map_texture,
                    &each.emissive_texture,
                ];
                maps.into_iter().flatten().any(is_reloaded)
            })
        };
        if matches!(event, AssetEvent::Modified { .. }) {
            touched.extend(restyled.iter().filter(shows).map(|(entity, _)| entity));
        }
    }

    for entity in touched {
        match (meshes.get(entity), tree.look_over(entity)) {
            (Ok(_), Some(_)) => {
                commands.entity(entity).try_insert(Pending);
            }
            (Ok((_, Some(_))), None) => {
                commands.entity(entity).queue_silenced(restore);
            }
            _ => {}
        }
    }
}

type Materials<'a> = AnyOf<(&'a MeshMaterial3d<StandardMaterial>, &'a SourceMaterial)>;

/// A `StandardMaterial` that the game has just put on takes the place of the last one.
fn source_of<'a>(
    (given, kept): (
        Option<&'a MeshMaterial3d<StandardMaterial>>,
        Option<&'a SourceMaterial>,
    ),
) -> Option<&'a Handle<StandardMaterial>> {
    given.map(|each| &each.0).or(kept.map(|each| &each.0))
}

fn restyle_pending(
    mut commands: Commands,
    pending: Query<(Entity, &Mesh3d, Materials, Option<&Primitives>), With<Pending>>,
    parts: Query<(&Mesh3d, Materials)>,
    owners: Query<(), With<OwnMaterials>>,
    (tree, notes): (Tree, NotesOf),
    mut assets: SourceAssets,
) {
    let mut unpainted = EntityHashMap::new();
    for (entity, Mesh3d(mesh), materials, primitives) in &pending {
        let (Some((root, look)), Some(source)) = (tree.look_over(entity), source_of(materials))
        else {
            commands.entity(entity).try_remove::<Pending>();
            continue;
        };
        let notes = notes.get(entity);
        let Some(mut coat) = assets.coat(source, &notes) else {
            continue;
        };
        if notes.casts_no_shadows {
            commands.entity(entity).try_insert(NotShadowCaster);
        }
        let mut repaired = None;
        if !primitives.is_some_and(|Primitives(all)| all.contains(mesh)) {
            repaired = assets.repaired(mesh);
            if repaired.is_none() {
                continue;
            }
        }

        coat.paint.smooth_edges = look.smooth_edges;
        let is_all_bare = || {
            let mut bare = true;
            tree.walk([root], |each| {
                if let Ok((mesh, materials)) = parts.get(each) {
                    bare &=
                        source_of(materials).is_some_and(|each| assets.is_unpainted(mesh, each));
                }
                bare
            });
            bare
        };
        if *unpainted.entry(root).or_insert_with(is_all_bare) {
            coat.paint.color = UNPAINTED;
        }
        let (material, outline) = look.style_for(&tree.names(entity, root));
        let outfit = Outfit {
            look: Arc::clone(look),
            material: material.clone(),
            outline: outline.clone(),
            source: source.clone(),
            repaired,
            fitting: Fitting {
                source: source.id(),
                owner: owners.contains(root).then_some(root),
                coat,
            },
        };
        commands
            .entity(entity)
            .queue_silenced(|entity: EntityWorldMut| outfit.put_on(entity));
    }
}

struct Outfit {
    look: Arc<LookAsset>,
    material: AnyMaterial,
    outline: Option<Outline>,
    source: Handle<StandardMaterial>,
    repaired: Option<(Handle<Mesh>, Primitives)>,
    fitting: Fitting,
}

impl Outfit {
    fn put_on(self, mut entity: EntityWorldMut) {
        entity.remove::<(Pending, MeshMaterial3d<StandardMaterial>, NearInk)>();
        let model = self.material.as_model();
        let mut undo = entity.take().unwrap_or(Restyled {
            take_off: |_| {},
            fitted: None,
            meshes: None,
            outline: None,
            lines: None,
        });
        if !model.is_on(&entity) {
            (undo.take_off)(&mut entity);
        }
        let is_same =
            |(material, fitting): &(_, _)| *material == self.material && *fitting == self.fitting;
        if !(model.is_on(&entity) && undo.fitted.as_ref().is_some_and(is_same)) {
            undo.take_off = model.put_on(&mut entity, self.fitting.clone());
            undo.fitted = Some((self.material, self.fitting));
        }
        if let Some((mesh, primitives)) = self.repaired {
            let original = entity.get::<Mesh3d>().map(|each| each.0.clone());
            undo.meshes = original
                .filter(|each| *each != mesh)
                .map(|each| [each, mesh.clone()]);
            if undo.meshes.is_some() {
                entity.insert(Mesh3d(mesh));
            }
            entity.insert(primitives);
        }
        lend(&mut entity, self.outline, &mut undo.outline);
        lend(&mut entity, self.look.lines.clone(), &mut undo.lines);
        if self.look.has_outlines() {
            entity.insert(NearInk);
        }
        // Marking it as changed would restyle the mesh again on every frame.
        if entity
            .get()
            .is_none_or(|SourceMaterial(source)| *source != self.source)
        {
            entity.insert(SourceMaterial(self.source));
        }
        entity.insert(undo);
    }
}

/// Gives the entity the look's `C`; or, if the look has none, the one that it had before.
fn lend<C: Component>(
    entity: &mut EntityWorldMut,
    lent: Option<C>,
    before: &mut Option<Option<C>>,
) {
    let wanted = match lent {
        Some(lent) => {
            before.get_or_insert_with(|| entity.take());
            Some(Some(lent))
        }
        None => before.take(),
    };
    match wanted {
        Some(Some(component)) => entity.insert(component),
        Some(None) => entity.remove::<C>(),
        None => entity,
    };
}

fn restore(mut entity: EntityWorldMut) {
    entity.remove::<(Pending, Primitives, NearInk)>();
    if let Some(SourceMaterial(source)) = entity.take() {
        entity.insert_if_new(MeshMaterial3d(source));
    }
    let Some(mut undo) = entity.take::<Restyled>() else {
        return;
    };
    (undo.take_off)(&mut entity);
    lend(&mut entity, None, &mut undo.outline);
    lend(&mut entity, None, &mut undo.lines);
    if let Some([original, copy]) = undo.meshes
        && entity.get() == Some(&Mesh3d(copy))
    {
        entity.insert(Mesh3d(original));
    }
}
