//! Work done once per asset, however many entities use it.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::Step;

/// A `V` made from each asset, kept until that asset changes or is dropped.
#[derive(Resource, Deref, DerefMut)]
pub struct Derived<A: Asset, V: Send + Sync + 'static>(HashMap<AssetId<A>, V>);

impl<A: Asset, V: Send + Sync> Derived<A, V> {
    pub fn plugin(app: &mut App) {
        app.insert_resource(Self(default()))
            .add_systems(PostUpdate, Self::forget.in_set(Step::Forget));
    }

    fn forget(mut cache: ResMut<Self>, mut events: MessageReader<AssetEvent<A>>) {
        for event in events.read() {
            if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
                cache.remove(id);
            }
        }
    }
}

/// Lets equal assets share a handle, so that Bevy batches them. It keeps none of them alive.
pub struct Pool<A: Asset>(Vec<AssetId<A>>);

impl<A: Asset> Default for Pool<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: Asset + PartialEq> Pool<A> {
    pub fn share(&mut self, assets: &mut Assets<A>, asset: A) -> Handle<A> {
        self.0.retain(|&id| assets.contains(id));
        let equal = self.0.iter().find(|&&id| assets.get(id) == Some(&asset));
        if let Some(handle) = equal.and_then(|&id| assets.get_strong_handle(id)) {
            return handle;
        }
        let handle = assets.add(asset);
        self.0.push(handle.id());
        handle
    }
}
