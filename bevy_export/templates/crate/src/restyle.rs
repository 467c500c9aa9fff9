//! Applies [`Look`] to the meshes below it.

use std::fmt::Debug;

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    Look, Outline, Step,
    cache::{Derived, Pool},
    followers::Follower,
    outline::{self, Primitives},
    paint::{Coat, Painted, PipelineKey},
    sources::SourceAssets,
    tree::Tree,
};

/// The colour of a file that has no colours at all.
const UNPAINTED: Srgba = Srgba::rgb(0.96, 0.62, 0.42);
/// Where a blended surface is this opaque, it also hides what is behind it.
const SOLID_ALPHA: f32 = 0.998;

pub fn plugin(app: &mut App) {
    let systems = (mark_pending, restyle_pending).chain();
    app.add_systems(PostUpdate, systems.in_set(Step::Restyle));
}

/// Everything that one of the crate's materials needs.
pub fn model<M: Model>(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<M>::default(),
        Derived::<StandardMaterial, Pool<M>>::plugin,
        outline::around::<M>,
    ));
}

/// One of the crate's materials.
pub trait Model: Painted<Data = PipelineKey> + Debug + PartialEq {
    fn with_coat(&self, coat: Coat) -> Self;
}

/// A [`Model`] of any type.
pub trait AnyModel: Debug + Send + Sync + 'static {
    fn put_on(&self, entity: &mut EntityWorldMut, source: AssetId<StandardMaterial>, coat: Coat);
    fn take_off(&self) -> fn(&mut EntityWorldMut);
    fn is_see_through(&self) -> bool;
}

impl<M: Model> AnyModel for M {
    fn put_on(&self, entity: &mut EntityWorldMut, source: AssetId<StandardMaterial>, coat: Coat) {
        let handle = entity.resource_scope(|entity, mut assets: Mut<Assets<M>>| {
            let mut pools = entity.resource_mut::<Derived<StandardMaterial, Pool<M>>>();
            let pool = pools.entry(source).or_default();
            pool.share(&mut assets, self.with_coat(coat))
        });
        entity.insert(MeshMaterial3d(handle));
    }

    fn take_off(&self) -> fn(&mut EntityWorldMut) {
        |entity| {
            entity.remove::<MeshMaterial3d<M>>();
        }
    }

    fn is_see_through(&self) -> bool {
        self.with_coat(default()).alpha_mode() != AlphaMode::Opaque
    }
}

/// The material that a mesh had before it was restyled.
#[derive(Component)]
struct Source(Handle<StandardMaterial>);

/// Waits for its mesh, material and textures to load.
#[derive(Component)]
struct Pending;

/// How to undo the last restyling.
#[derive(Component)]
struct Restyled {
    take_off: fn(&mut EntityWorldMut),
    /// The child that draws the solid parts of a blended surface.
    core: Option<Entity>,
}

fn mark_pending(
    mut commands: Commands,
    changed_looks: Query<Entity, Changed<Look>>,
    arrivals: Query<
        Entity,
        (
            With<Mesh3d>,
            Or<(Changed<MeshMaterial3d<StandardMaterial>>, Changed<ChildOf>)>,
        ),
    >,
    materials: Query<AnyOf<(&MeshMaterial3d<StandardMaterial>, &Source)>>,
    tree: Tree,
) {
    let below = changed_looks.iter().flat_map(|root| tree.below(root));
    for entity in below.chain(&arrivals) {
        if let (Ok((standard, _)), Some(_)) = (materials.get(entity), tree.look_over(entity)) {
            let mut entity = commands.entity(entity);
            entity.try_insert(Pending);
            if let Some(MeshMaterial3d(handle)) = standard {
                entity.try_insert(Source(handle.clone()));
            }
        }
    }
}

fn restyle_pending(
    mut commands: Commands,
    pending: Query<(Entity, &Mesh3d, &Source, Option<&Primitives>), With<Pending>>,
    parts: Query<(&Mesh3d, &Source)>,
    tree: Tree,
    mut assets: SourceAssets,
) {
    let mut unpainted = HashMap::new();
    for (entity, Mesh3d(mesh), Source(source), primitives) in &pending {
        let (Some((root, look)), Some(mut coat)) = (tree.look_over(entity), assets.coat(source))
        else {
            continue;
        };
        let mut mesh = mesh.clone();
        if !primitives.is_some_and(|Primitives(all)| all.contains(&mesh)) {
            let Some(primitives) = assets.repair(&mut mesh) else {
                continue;
            };
            let repaired = (Mesh3d(mesh.clone()), primitives);
            commands.entity(entity).try_insert(repaired);
        }

        coat.paint.smooth_edges = look.smooth_edges;
        let is_bare = |(mesh, Source(material)): (_, &Source)| assets.is_unpainted(mesh, material);
        let all_bare = || parts.iter_many(tree.below(root)).all(is_bare);
        if *unpainted.entry(root).or_insert_with(all_bare) {
            coat.paint.color = UNPAINTED.into();
        }
        let (model, outline) = look.style_for(&tree.names(entity, root));
        let source = source.id();
        let restyle = move |entity: EntityWorldMut| {
            dress(entity, &*model, outline, mesh, source, coat);
        };
        commands.entity(entity).queue_silenced(restyle);
    }
}

fn dress(
    mut entity: EntityWorldMut,
    model: &dyn AnyModel,
    outline: Option<Outline>,
    mesh: Handle<Mesh>,
    source: AssetId<StandardMaterial>,
    coat: Coat,
) {
    entity.remove::<(Pending, MeshMaterial3d<StandardMaterial>)>();
    if let Some(Restyled { take_off, core }) = entity.take() {
        take_off(&mut entity);
        if outline.is_none() {
            entity.remove::<Outline>();
        }
        entity.world_scope(|world| core.map(|core| world.despawn(core)));
    }

    // Hair, or a whole character, is often marked as blended. Its solid parts are drawn first,
    // with depth, so that it hides what is behind it.
    let mut core = None;
    let may_be_solid = coat.paint.color.alpha >= SOLID_ALPHA && !model.is_see_through();
    if coat.paint.alpha_mode == AlphaMode::Blend && may_be_solid {
        let mut solid = coat.clone();
        solid.paint.alpha_mode = AlphaMode::Mask(SOLID_ALPHA);
        entity.with_children(|children| {
            let mut child = children.spawn((Follower, Mesh3d(mesh)));
            model.put_on(&mut child, source, solid);
            core = Some(child.id());
        });
    }

    model.put_on(&mut entity, source, coat);
    let take_off = model.take_off();
    entity.insert(Restyled { take_off, core });
    if let Some(outline) = outline {
        entity.insert(outline);
    }
}
