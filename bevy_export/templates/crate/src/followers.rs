//! An entity draws one material, so an outline or a second pass is drawn by a child.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, NoFrustumCulling, RenderLayers, VisibilityRange},
    },
    light::{NotShadowCaster, NotShadowReceiver},
    mesh::{morph::MeshMorphWeights, skinning::SkinnedMesh},
    prelude::*,
};

use crate::LookSystems;

/// Is posed and culled with its parent. As a child, it also moves, hides and despawns with it.
#[derive(Component, Default)]
#[require(NoAutoAabb, NotShadowCaster, Visibility)]
pub struct Follower;

pub fn plugin(app: &mut App) {
    let copies = (
        follow(Aabb::clone),
        follow(RenderLayers::clone),
        follow(SkinnedMesh::clone),
        follow(VisibilityRange::clone),
        follow(|_| NoFrustumCulling),
        follow(|_| NotShadowReceiver),
    );
    app.add_systems(PostUpdate, copies.in_set(LookSystems::Follow))
        // Animation sets the weights late in `PostUpdate`.
        .add_systems(Last, follow(MeshMorphWeights::clone));
}

/// A system that keeps each follower's `C` the same as its parent's.
fn follow<C: Component>(
    copy: fn(&C) -> C,
) -> impl FnMut(Commands, Query<(Entity, &ChildOf, Has<C>), With<Follower>>, Query<Ref<C>>) {
    move |mut commands, followers, owners| {
        for (follower, child_of, has_copy) in &followers {
            match owners.get(child_of.parent()) {
                Ok(original) if original.is_changed() || !has_copy => {
                    commands.entity(follower).try_insert(copy(&original));
                }
                Err(_) if has_copy => {
                    commands.entity(follower).try_remove::<C>();
                }
                _ => {}
            }
        }
    }
}
