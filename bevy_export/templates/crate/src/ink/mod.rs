//! Draws [`Outline`] and [`Lines`].
//!
//! Compute passes find the edges that show, and ink them between Bevy's opaque and transparent
//! passes. Where there are no compute passes, as on WebGL2, a hull takes their place.

mod canvas;
mod edges;
mod frame;
mod hull;
mod instances;
#[rustfmt::skip]
mod layouts;
mod lines;
mod marks;
mod pool;
mod programs;
mod read_back;
mod render_pass;
mod segments;
mod shape;
mod strips;
mod strokes;
mod vertices;
mod view;
mod view_uniform;

use std::{hash::BuildHasher, sync::Arc};

use bevy::{
    ecs::system::SystemParam,
    platform::hash::FixedHasher,
    prelude::*,
    render::{
        ExtractSchedule, Render, RenderApp, RenderSystems,
        render_resource::{DownlevelFlags, TextureUsages},
        renderer::{RenderAdapter, RenderDevice},
    },
};

use crate::{
    Lines, LookSystems, Outline, SourceMaterial,
    cache::Derived,
    paint::{Coat, Painted},
    restyle::NearInk,
    sources::Primitives,
    version::{self, OnRemove},
};
use read_back::Recovered;
use shape::Shape;
pub use view::{SceneDepth, Stage, record};

/// The most that one of the ink's shaders binds.
const STORAGE_BUFFERS: u32 = 8;

pub struct InkPlugin;

impl Plugin for InkPlugin {
    fn build(&self, app: &mut App) {
        let shaping = (mark_stale, shape_stale)
            .chain()
            .run_if(resource_exists::<Computes>);
        let hulls = (mark_stale, hull::wrap_stale)
            .chain()
            .run_if(not(resource_exists::<Computes>));
        app.add_plugins((
            Derived::<Mesh, Option<Arc<Shape>>>::plugin,
            around::<StandardMaterial>,
            hull::plugin,
            read_back::plugin,
        ))
        .configure_sets(PostUpdate, ReadMaterials.in_set(LookSystems::Outline))
        .add_systems(
            PostUpdate,
            (shaping, hulls)
                .in_set(LookSystems::Outline)
                .after(ReadMaterials),
        )
        .add_systems(Last, share_depth.run_if(resource_exists::<Computes>));
    }

    fn finish(&self, app: &mut App) {
        let Some(render_app) = app
            .get_sub_app_mut(RenderApp)
            .filter(|each| can_compute(each.world()))
        else {
            return;
        };
        let prepare = (instances::prepare, canvas::prepare).chain();
        render_app
            .init_resource::<frame::Frame>()
            .init_resource::<pool::Pool>()
            .init_resource::<programs::Programs>()
            .init_resource::<instances::Instances>()
            .init_resource::<canvas::Canvas>()
            .add_systems(ExtractSchedule, frame::extract)
            .add_systems(Render, prepare.in_set(RenderSystems::PrepareBindGroups));
        version::add_ink_passes(render_app);
        app.insert_resource(Computes);
    }
}

/// Present if the device can run the ink's compute passes.
#[derive(Resource)]
struct Computes;

fn can_compute(world: &World) -> bool {
    let needed = DownlevelFlags::COMPUTE_SHADERS
        | DownlevelFlags::VERTEX_STORAGE
        | DownlevelFlags::FRAGMENT_WRITABLE_STORAGE;
    let flags = world
        .resource::<RenderAdapter>()
        .get_downlevel_capabilities()
        .flags;
    let limits = world.resource::<RenderDevice>().limits();
    flags.contains(needed) && limits.max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
}

/// The ink reads each camera's depth, to know what stands in front of it.
fn share_depth(mut cameras: Query<&mut Camera3d>) {
    let readable = TextureUsages::TEXTURE_BINDING.bits();
    for mut camera in &mut cameras {
        if camera.depth_texture_usages.0 & readable == 0 {
            camera.depth_texture_usages.0 |= readable;
        }
    }
}

type IsInked = Or<(With<Outline>, With<Lines>, With<NearInk>)>;

/// What the ink needs to know of an entity's material, whatever its type.
#[derive(Component, PartialEq)]
struct Surface {
    coat: Coat,
    /// Tells it from the file's other materials.
    number: u32,
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
struct ReadMaterials;

/// Inks the meshes that are drawn with `M`.
pub fn around<M: Painted>(app: &mut App) {
    app.add_systems(PostUpdate, read_materials::<M>.in_set(ReadMaterials))
        .add_observer(
            |removed: OnRemove<MeshMaterial3d<M>>, mut commands: Commands| {
                commands.entity(removed.entity).try_remove::<Surface>();
            },
        );
}

fn read_materials<M: Painted>(
    mut commands: Commands,
    changed: Query<
        (
            Entity,
            &MeshMaterial3d<M>,
            Option<&SourceMaterial>,
            Option<&Surface>,
        ),
        (
            IsInked,
            Or<(
                Without<Surface>,
                Changed<Outline>,
                Changed<Lines>,
                Changed<MeshMaterial3d<M>>,
                AssetChanged<MeshMaterial3d<M>>,
            )>,
        ),
    >,
    materials: Res<Assets<M>>,
) {
    for (entity, handle, source, before) in &changed {
        let id = source.map_or(handle.id().untyped(), |source| source.id().untyped());
        let surface = materials.get(handle).map(|material| Surface {
            coat: material.coat(),
            number: FixedHasher.hash_one(id) as u32,
        });
        match surface {
            Some(surface) if before != Some(&surface) => {
                commands.entity(entity).try_insert(surface)
            }
            None if before.is_some() => commands.entity(entity).try_remove::<Surface>(),
            _ => continue,
        };
    }
}

/// Its edges have yet to be found, or found again.
#[derive(Component)]
struct Stale;

#[derive(Component)]
struct Shaped(Arc<Shape>);

fn mark_stale(
    mut commands: Commands,
    changed: Query<
        Entity,
        (
            IsInked,
            With<Surface>,
            Or<(
                Changed<Surface>,
                Changed<Outline>,
                Changed<Lines>,
                Changed<Mesh3d>,
                AssetChanged<Mesh3d>,
            )>,
        ),
    >,
) {
    for entity in &changed {
        commands.entity(entity).try_insert(Stale);
    }
}

/// The meshes that are joined to this one, itself included.
fn fellows<'a>(mesh: &'a Handle<Mesh>, primitives: Option<&'a Primitives>) -> &'a [Handle<Mesh>] {
    match primitives {
        Some(Primitives(all)) if all.contains(mesh) => all,
        _ => std::slice::from_ref(mesh),
    }
}

#[derive(SystemParam)]
struct Sources<'w> {
    meshes: Res<'w, Assets<Mesh>>,
    images: Res<'w, Assets<Image>>,
    recovered: ResMut<'w, Recovered>,
}

fn shape_stale(
    mut commands: Commands,
    stale: Query<(Entity, &Mesh3d, Option<&Primitives>), With<Stale>>,
    mut shapes: ResMut<Derived<Mesh, Option<Arc<Shape>>>>,
    mut sources: Sources,
) {
    for (entity, Mesh3d(mesh), primitives) in &stale {
        if !shapes.contains_key(&mesh.id()) {
            let fellows = fellows(mesh, primitives);
            let Some(meshes) = sources.recovered.readable(fellows, &sources.meshes) else {
                continue;
            };
            let found = shape::shapes(&meshes, &sources.images);
            shapes.extend(fellows.iter().map(Handle::id).zip(found));
            sources.recovered.release(fellows);
        }
        let mut entity = commands.entity(entity);
        match &shapes[&mesh.id()] {
            Some(shape) => entity
                .try_remove::<Stale>()
                .try_insert(Shaped(shape.clone())),
            None => entity.try_remove::<(Stale, Shaped)>(),
        };
    }
}
