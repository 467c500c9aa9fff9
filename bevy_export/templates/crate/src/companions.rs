//! Gives a see-through mesh a child that draws its solid part, or the depth of its fading front.

use bevy::{camera::primitives::Aabb, platform::collections::HashMap, prelude::*};

use crate::{
    LookSystems, Part, cache::overwrite, effects::CopyMaterials, followers::Follower, model::Model,
    version::OnRemove,
};

/// A fading mesh's depth must be drawn before the colours of all parts of its character, which
/// Bevy orders by their distances. It goes this many of the largest part's radii further back.
const RADII_AHEAD: f32 = 3.0;

#[derive(Component)]
struct Companion<M: Model> {
    child: Entity,
    /// The material of the mesh, and that of the child.
    materials: (AssetId<M>, Handle<M>),
}

pub fn add_to<M: Model>(app: &mut App) {
    let system = accompany::<M>.in_set(LookSystems::Effects);
    app.add_systems(PostUpdate, system.after(CopyMaterials))
        .add_observer(dismiss::<M>);
}

fn accompany<M: Model>(
    mut commands: Commands,
    changed: Query<
        (Entity, &Mesh3d, &MeshMaterial3d<M>, Option<&Companion<M>>),
        (
            Without<Follower>,
            Or<(
                Changed<Mesh3d>,
                Changed<MeshMaterial3d<M>>,
                AssetChanged<MeshMaterial3d<M>>,
                Added<Aabb>,
            )>,
        ),
    >,
    companions: Query<&Companion<M>>,
    sizes: Query<(&Aabb, &GlobalTransform, &MeshMaterial3d<M>), With<Companion<M>>>,
    own_size: Query<(&Aabb, &GlobalTransform)>,
    mut assets: ResMut<Assets<M>>,
) {
    let radius = |bounds: &Aabb, place: &GlobalTransform| place.radius_vec3a(bounds.half_extents);
    let mut shared = None;
    let mut largest = None;
    for (entity, mesh, MeshMaterial3d(handle), before) in &changed {
        let Some((material, part)) = assets
            .get(handle)
            .and_then(|each| Some((each, part_of(each)?)))
        else {
            if let Some(before) = before {
                commands.entity(before.child).try_despawn();
                commands.entity(entity).try_remove::<Companion<M>>();
            }
            continue;
        };
        let mut material = material.clone();
        material.paint_mut().part = part;
        if part == Part::Depth {
            let largest = largest.get_or_insert_with(|| {
                let is_fading = |handle| assets.get(handle).and_then(part_of) == Some(Part::Depth);
                let old = sizes.iter().filter(|each| is_fading(each.2));
                let new = changed.iter().filter(|each| is_fading(each.2));
                let new = new.filter_map(|each| own_size.get(each.0).ok());
                let all = old.map(|each| (each.0, each.1)).chain(new);
                all.map(|(bounds, place)| radius(bounds, place))
                    .fold(0.0, f32::max)
            });
            material.paint_mut().depth_bias -= RADII_AHEAD * *largest + 0.01;
        }

        // Meshes that share a material share its companion's, so that Bevy still batches them.
        let shared: &mut HashMap<_, _> = shared.get_or_insert_with(|| {
            companions
                .iter()
                .map(|each| each.materials.clone())
                .collect()
        });
        let own = shared
            .entry(handle.id())
            .or_insert_with(|| assets.add(material.clone()));
        overwrite(&mut assets, own, material);
        let drawn = (mesh.clone(), MeshMaterial3d(own.clone()));
        let child = match before.filter(|before| commands.get_entity(before.child).is_ok()) {
            Some(before) => commands.entity(before.child).try_insert(drawn).id(),
            None => commands.spawn((Follower, ChildOf(entity), drawn)).id(),
        };
        let materials = (handle.id(), own.clone());
        commands
            .entity(entity)
            .try_insert(Companion { child, materials });
    }
}

fn part_of<M: Model>(material: &M) -> Option<Part> {
    let paint = material.coat().paint;
    match (paint.fades(), paint.is_blended()) {
        (true, false) => Some(Part::Depth),
        (true, true) => paint.has_solid_part().then_some(Part::Depth),
        (false, _) => (paint.has_solid_part() && !paint.keeps_order).then_some(Part::Solid),
    }
}

fn dismiss<M: Model>(
    removed: OnRemove<MeshMaterial3d<M>>,
    owners: Query<&Companion<M>>,
    mut commands: Commands,
) {
    if let Ok(companion) = owners.get(removed.entity) {
        commands.entity(companion.child).try_despawn();
        commands.entity(removed.entity).try_remove::<Companion<M>>();
    }
}
