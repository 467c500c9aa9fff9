//! What a game does to one character for a moment. Its meshes wear copies of their materials meanwhile.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{LookSystems, cache::overwrite, followers::Follower, model::Model, tree::Tree};

/// The opacity of all at or below its entity, from 0 to 1. Body, line and shadow fade together,
/// and the body does not show its own inside. Nested fades multiply. A `StandardMaterial` fades
/// only under a look.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Fade(pub f32);

impl Default for Fade {
    fn default() -> Self {
        Self(1.0)
    }
}

/// Adds light to all at or below its entity, on the shade side too: a hit. Its alpha is its strength.
/// A `StandardMaterial` flashes only under a look.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Flash(pub Color);

/// The opacity and the added light of each entity that has either.
#[derive(Resource, Default)]
struct Affected(EntityHashMap<(f32, Vec3)>);

/// The material that the mesh will get back, and the copy that it wears.
#[derive(Component)]
struct Copied<M: Model> {
    original: Handle<M>,
    copy: Handle<M>,
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct CopyMaterials;

pub fn plugin(app: &mut App) {
    app.register_type::<Fade>()
        .register_type::<Flash>()
        .init_resource::<Affected>()
        .configure_sets(PostUpdate, CopyMaterials.in_set(LookSystems::Effects))
        .add_systems(
            PostUpdate,
            spread.in_set(LookSystems::Effects).before(CopyMaterials),
        );
}

pub fn apply_to<M: Model>(app: &mut App) {
    let systems = (give_back::<M>, copy::<M>).chain();
    app.add_systems(PostUpdate, systems.in_set(CopyMaterials));
}

fn spread(
    roots: Query<(Entity, AnyOf<(&Fade, &Flash)>)>,
    tree: Tree,
    mut affected: ResMut<Affected>,
) {
    affected.0.clear();
    for (root, (fade, flash)) in &roots {
        let opacity = fade.map_or(1.0, |fade| fade.clamp(0.0, 1.0));
        let light = flash.map_or(Vec3::ZERO, |flash| {
            flash.to_linear().to_vec3() * flash.alpha()
        });
        if opacity == 1.0 && light == Vec3::ZERO {
            continue;
        }
        tree.walk([root], |entity| {
            let is_reached = entity == root || !tree.is_unstyled(entity);
            if is_reached {
                let sums = affected.0.entry(entity).or_insert((1.0, Vec3::ZERO));
                *sums = (sums.0 * opacity, sums.1 + light);
            }
            is_reached
        });
    }
}

fn give_back<M: Model>(
    mut commands: Commands,
    affected: Res<Affected>,
    mut wearers: Query<(Entity, &Copied<M>, Option<&mut MeshMaterial3d<M>>)>,
) {
    for (entity, copied, worn) in &mut wearers {
        // The game or the look may have put another material on since.
        let worn = worn.filter(|worn| worn.0 == copied.copy);
        if worn.is_none() || !affected.0.contains_key(&entity) {
            commands.entity(entity).try_remove::<Copied<M>>();
            if let Some(mut worn) = worn {
                worn.0 = copied.original.clone();
            }
        }
    }
}

fn copy<M: Model>(
    mut commands: Commands,
    affected: Res<Affected>,
    mut meshes: Query<(&mut MeshMaterial3d<M>, Option<&Copied<M>>), Without<Follower>>,
    mut assets: ResMut<Assets<M>>,
) {
    for (&entity, &(opacity, light)) in &affected.0 {
        let Ok((mut worn, copied)) = meshes.get_mut(entity) else {
            continue;
        };
        let original = copied.map_or(&worn.0, |copied| &copied.original).clone();
        let Some(mut material) = assets.get(&original).cloned() else {
            continue;
        };
        let paint = material.paint_mut();
        paint.opacity *= opacity;
        paint.flash += LinearRgba::from_vec3(light);
        if copied.is_none() {
            worn.0 = assets.add(material);
            let copy = worn.0.clone();
            commands
                .entity(entity)
                .try_insert(Copied { original, copy });
        } else if overwrite(&mut assets, &worn.0, material) {
            // News of a changed asset comes a frame later, and the line must not lag.
            worn.set_changed();
        }
    }
}
