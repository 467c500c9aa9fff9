//! What the crate needs of each of its materials.

use std::fmt::Debug;

use bevy::{prelude::*, reflect::GetTypeRegistration};

use crate::{
    Paint,
    cache::{Derived, Pool},
    companions, effects,
    paint::{Coat, Painted},
    pipeline::PipelineKey,
};

pub fn plugin<M: Model + FromReflect + Reflect + GetTypeRegistration>(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<M>::default(),
        Derived::<StandardMaterial, Pool<M>>::plugin,
        effects::apply_to::<M>,
        companions::add_to::<M>,
    ))
    .register_asset_reflect::<M>();
    #[cfg(feature = "outlines")]
    app.add_plugins(crate::ink::around::<M>);
}

/// One of the crate's materials.
pub trait Model: Painted<Data = PipelineKey> + Debug + PartialEq {
    fn with_coat(&self, coat: Coat) -> Self;
    fn paint_mut(&mut self) -> &mut Paint;
}

/// A mesh's share of a look.
#[derive(Clone, PartialEq)]
pub struct Fitting {
    pub source: AssetId<StandardMaterial>,
    /// The character, if it shares its materials with no other.
    pub owner: Option<Entity>,
    pub coat: Coat,
}

/// A [`Model`] of any type.
pub trait AnyModel {
    /// Gives the function that takes it off again.
    fn put_on(&self, entity: &mut EntityWorldMut, fitting: Fitting) -> fn(&mut EntityWorldMut);
    fn is_on(&self, entity: &EntityWorldMut) -> bool;
}

impl<M: Model> AnyModel for M {
    fn put_on(&self, entity: &mut EntityWorldMut, fitting: Fitting) -> fn(&mut EntityWorldMut) {
        let handle = entity.resource_scope(|entity, mut assets: Mut<Assets<M>>| {
            let mut pools = entity.resource_mut::<Derived<StandardMaterial, Pool<M>>>();
            let pool = pools.entry(fitting.source).or_default();
            pool.share(&mut assets, fitting.owner, self.with_coat(fitting.coat))
        });
        entity.insert(MeshMaterial3d(handle));
        |entity| {
            entity.remove::<MeshMaterial3d<M>>();
        }
    }

    fn is_on(&self, entity: &EntityWorldMut) -> bool {
        entity.contains::<MeshMaterial3d<M>>()
    }
}
