//! Work done once per asset, however many entities use it.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::LookSystems;

/// A `V` made from each asset, kept until that asset changes or is dropped.
#[derive(Resource, Deref, DerefMut)]
pub struct Derived<A: Asset, V: Send + Sync + 'static>(HashMap<AssetId<A>, V>);

impl<A: Asset, V: Send + Sync> Derived<A, V> {
    pub fn plugin(app: &mut App) {
        app.insert_resource(Self(default()))
            .add_systems(PostUpdate, Self::forget.in_set(LookSystems::Forget));
    }

    fn forget(mut cache: ResMut<Self>, mut events: MessageReader<AssetEvent<A>>) {
        for event in events.read() {
            if let AssetEvent::Modified { id }
            | AssetEvent::Removed { id }
            | AssetEvent::Unused { id } = event
            {
                cache.remove(id);
            }
        }
    }
}

/// Lets equal assets share a handle, so that Bevy batches them. It keeps none of them alive.
pub struct Pool<A: Asset>(Vec<(Option<Entity>, AssetId<A>)>);

impl<A: Asset> Default for Pool<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: Asset + PartialEq> Pool<A> {
    /// Assets with different owners are never shared.
    pub fn share(&mut self, assets: &mut Assets<A>, owner: Option<Entity>, asset: A) -> Handle<A> {
        self.0.retain(|&(_, id)| assets.contains(id));
        let mut pooled = self.0.iter();
        let equal = pooled.find(|&&(own, id)| own == owner && assets.get(id) == Some(&asset));
        if let Some(handle) = equal.and_then(|&(_, id)| assets.get_strong_handle(id)) {
            return handle;
        }
        let handle = assets.add(asset);
        self.0.push((owner, handle.id()));
        handle
    }
}

/// Stores `asset` under a handle that only the caller uses. False if it held the same already.
pub fn overwrite<A: Asset + PartialEq>(
    assets: &mut Assets<A>,
    handle: &Handle<A>,
    asset: A,
) -> bool {
    assets.get(handle) != Some(&asset) && assets.insert(handle, asset).is_ok()
}
