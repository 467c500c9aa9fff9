//! The outline where there are no compute passes: a child draws a strip along each contour and crease.

use std::f32::consts::FRAC_PI_4;

use bevy::{
    ecs::system::SystemParam,
    mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::{
            AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
        },
        renderer::RenderDevice,
    },
    shader::ShaderRef,
};

use super::{Stale, Surface, fellows, instances::FAINTEST_INKED_ALPHA, strips, vertices::Vertices};
use crate::{
    Outline, OutlineUnits,
    cache::{Derived, Pool},
    followers::Follower,
    paint::{Coat, PaintUniform},
    pipeline::PipelineKey,
    sections::OutlineUniform,
    shaders,
    sources::Primitives,
    topology::{Topology, attribute},
    version::OnRemove,
};

const CAP_ERROR_PIXELS: f32 = 0.2;
const MOST_CAP_STEPS: u32 = 12;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<Hull>::default(),
        Derived::<Mesh, Option<Edges>>::plugin,
    ))
    .add_observer(unwrap);
}

/// The child that draws this entity's outline.
#[derive(Component)]
pub struct WrappedBy(Entity);

pub fn wrap_stale(
    mut commands: Commands,
    stale: Query<
        (
            Entity,
            &Outline,
            &Surface,
            &Mesh3d,
            Option<&Primitives>,
            Option<&WrappedBy>,
        ),
        With<Stale>,
    >,
    mut assets: HullAssets,
) {
    for (owner, outline, surface, Mesh3d(mesh), primitives, wrapped_by) in &stale {
        if !assets.prepare(mesh, fellows(mesh, primitives)) {
            continue;
        }
        commands.entity(owner).try_remove::<Stale>();
        match (assets.hull(mesh, outline, surface.coat.clone()), wrapped_by) {
            (Some(hull), Some(&WrappedBy(child))) if commands.get_entity(child).is_ok() => {
                commands.entity(child).try_insert(hull);
            }
            (Some(hull), _) => {
                let child = commands.spawn((Follower, ChildOf(owner), hull)).id();
                commands.entity(owner).try_insert(WrappedBy(child));
            }
            (None, Some(&WrappedBy(child))) => commands.entity(child).try_despawn(),
            (None, None) => {}
        }
    }
}

fn unwrap(
    removed: OnRemove<(Outline, Surface, Mesh3d)>,
    owners: Query<&WrappedBy>,
    mut commands: Commands,
) {
    if let Ok(&WrappedBy(child)) = owners.get(removed.entity) {
        commands.entity(child).try_despawn();
    }
}

/// What all the hulls of one mesh share.
pub struct Edges {
    count: u32,
    table: Handle<Image>,
    /// By the number of steps in a cap.
    strips: HashMap<u32, Handle<Mesh>>,
    hulls: Pool<Hull>,
}

#[derive(SystemParam)]
pub struct HullAssets<'w> {
    /// `None` for a mesh with no triangles to read.
    edges: ResMut<'w, Derived<Mesh, Option<Edges>>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    hulls: ResMut<'w, Assets<Hull>>,
    device: Option<Res<'w, RenderDevice>>,
}

impl HullAssets<'_> {
    /// Finds the edges of `mesh`, which is one of `primitives`. False until they have all loaded.
    fn prepare(&mut self, mesh: &Handle<Mesh>, primitives: &[Handle<Mesh>]) -> bool {
        if self.edges.contains_key(&mesh.id()) {
            return true;
        }
        let loaded = primitives.iter().map(|handle| self.meshes.get(handle));
        let Some(meshes) = loaded.collect::<Option<Vec<_>>>() else {
            return false;
        };
        let topology = Topology::new(&meshes);
        let vertices: Vec<_> = meshes.iter().map(|mesh| Vertices::of(mesh)).collect();
        let most_rows = self
            .device
            .as_ref()
            .map_or(0, |device| device.limits().max_texture_dimension_2d);
        for (index, handle) in primitives.iter().enumerate() {
            let table = strips::table(&vertices, &topology, index);
            if table.height() > most_rows && most_rows > 0 {
                warn_once!("A mesh is too large for an outline on this device.");
            }
            let edges = (1..=most_rows).contains(&table.height()).then(|| Edges {
                count: topology.spans[index].len() as u32,
                table: self.images.add(table),
                strips: default(),
                hulls: default(),
            });
            self.edges.insert(handle.id(), edges);
        }
        true
    }

    /// The components that draw the outline, if there is any to draw.
    fn hull(
        &mut self,
        mesh: &Handle<Mesh>,
        outline: &Outline,
        mut coat: Coat,
    ) -> Option<(Mesh3d, MeshMaterial3d<Hull>)> {
        let source = self.meshes.get(mesh)?;
        let is_readable = attribute(source, Mesh::ATTRIBUTE_POSITION).is_some();
        if !is_readable {
            warn_once!("Without compute passes, an outline needs its mesh in `MAIN_WORLD` too.");
        }
        let edges = self.edges.get_mut(&mesh.id())?.as_mut();
        let edges = edges.filter(|_| outline.width > 0.0)?;
        let cap_steps = cap_steps(outline);
        if !edges.strips.contains_key(&cap_steps) && is_readable {
            let strips = strips::strips(source, edges.count, cap_steps);
            edges.strips.insert(cap_steps, self.meshes.add(strips));
        }

        let double_sided = coat.paint.cull_mode.is_none();
        if coat.paint.is_blended() {
            coat.paint.alpha_mode = AlphaMode::Mask(FAINTEST_INKED_ALPHA);
        }
        let cut_out = coat.paint.mask().is_some() || coat.paint.fades();
        let tinted = outline.surface_mix > 0.0 || outline.multiply > 0.0;
        if !cut_out && !tinted && outline.width_map.is_none() {
            coat = default(); // Plain ink is one material, whatever it surrounds.
        }
        let hull = Hull {
            stored: Stored {
                outline: outline.into(),
                paint: (&coat.paint).into(),
                cap_steps,
                first_vertex_texel: edges.count,
            },
            width_map: outline.width_map.clone(),
            base_texture: coat.base_texture,
            table: edges.table.clone(),
            switches: [
                ("DOUBLE_SIDED", double_sided),
                ("CUT_OUT", cut_out),
                ("HAS_HOLES", coat.paint.premultiplied),
            ],
        };
        Some((
            Mesh3d(edges.strips.get(&cap_steps)?.clone()),
            MeshMaterial3d(edges.hulls.share(&mut self.hulls, None, hull)),
        ))
    }
}

/// Enough straight pieces for a quarter disc to look round.
fn cap_steps(outline: &Outline) -> u32 {
    if outline.units != OutlineUnits::Pixels {
        return MOST_CAP_STEPS / 2;
    }
    let half_step = (1.0 - CAP_ERROR_PIXELS / outline.width).max(0.0).acos();
    ((FRAC_PI_4 / half_step).ceil() as u32).clamp(2, MOST_CAP_STEPS)
}

#[derive(ShaderType, Clone, PartialEq)]
struct Stored {
    outline: OutlineUniform,
    paint: PaintUniform,
    cap_steps: u32,
    first_vertex_texel: u32,
}

#[derive(Asset, AsBindGroup, TypePath, Clone, PartialEq)]
#[bind_group_data(PipelineKey)]
pub struct Hull {
    #[uniform(0)]
    stored: Stored,
    #[texture(1)]
    #[sampler(2)]
    base_texture: Option<Handle<Image>>,
    #[texture(3, filterable = false)]
    table: Handle<Image>,
    #[texture(8)]
    #[sampler(9)]
    width_map: Option<Handle<Image>>,
    switches: [(&'static str, bool); 3],
}

impl From<&Hull> for PipelineKey {
    fn from(hull: &Hull) -> Self {
        let maps = [
            ("TEXTURED", hull.base_texture.is_some()),
            ("HAS_WIDTH_MAP", hull.width_map.is_some()),
        ];
        Self::plain(maps.into_iter().chain(hull.switches))
    }
}

impl Material for Hull {
    fn vertex_shader() -> ShaderRef {
        shaders::path("ink/hull").into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::path("ink/hull").into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.apply(descriptor);
        // The indices run far past the vertices, so all of them fetch the first.
        descriptor.vertex.buffers[0].array_stride = 0;
        descriptor.primitive.topology = PrimitiveTopology::TriangleList;
        descriptor.primitive.strip_index_format = None;
        Ok(())
    }
}
