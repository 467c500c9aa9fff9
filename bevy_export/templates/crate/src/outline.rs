//! Draws [`Outline`]: a strip of ink along each edge that is a contour or a crease in this view.

use std::f32::consts::FRAC_PI_4;

use bevy::{
    asset::embedded_asset,
    ecs::system::SystemParam,
    mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

use crate::{
    Outline, Step,
    cache::{Derived, Pool},
    edges,
    followers::Follower,
    materials::OutlineUniform,
    paint::{Coat, PaintUniform, Painted, PipelineKey},
    shader,
    topology::Topology,
    version::ShaderBuffer,
};

/// Glass is outlined, but the clear margin of a decal is not.
const FAINTEST_INKED_ALPHA: f32 = 0.1;
const CAP_ERROR_PIXELS: f32 = 0.2;
const MOST_CAP_STEPS: u32 = 12;

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/outline.wgsl");
    app.add_plugins((
        MaterialPlugin::<Ink>::default(),
        Derived::<Mesh, Option<Edges>>::plugin,
        around::<StandardMaterial>,
    ))
    .add_observer(erase);
}

/// Outlines the meshes that are drawn with `M`.
pub fn around<M: Painted>(app: &mut App) {
    let systems = (mark_stale::<M>, ink_stale::<M>).chain();
    app.add_systems(PostUpdate, systems.in_set(Step::Outline));
}

/// Every primitive of the entity's glTF mesh. No line is drawn where they meet.
#[derive(Component)]
pub struct Primitives(pub Vec<Handle<Mesh>>);

/// The child that draws this entity's outline.
#[derive(Component)]
struct InkedBy(Entity);

#[derive(Component)]
struct Stale;

fn mark_stale<M: Painted>(
    mut commands: Commands,
    changed: Query<
        Entity,
        (
            With<Outline>,
            With<MeshMaterial3d<M>>,
            Or<(
                Changed<Outline>,
                Changed<Mesh3d>,
                AssetChanged<Mesh3d>,
                Changed<MeshMaterial3d<M>>,
            )>,
        ),
    >,
) {
    for entity in &changed {
        commands.entity(entity).try_insert(Stale);
    }
}

fn ink_stale<M: Painted>(
    mut commands: Commands,
    owners: Query<(Entity, &Outline, &Mesh3d, &MeshMaterial3d<M>), With<Stale>>,
    extras: Query<(Option<&Primitives>, Option<&InkedBy>)>,
    materials: Res<Assets<M>>,
    mut assets: InkAssets,
) {
    for (owner, outline, Mesh3d(mesh), material) in &owners {
        let (primitives, inked_by) = extras.get(owner).unwrap_or_default();
        let primitives = match primitives {
            Some(Primitives(all)) if all.contains(mesh) => all,
            _ => std::slice::from_ref(mesh),
        };
        let (Some(material), true) = (materials.get(material), assets.prepare(mesh, primitives))
        else {
            continue; // Still loading.
        };
        commands.entity(owner).try_remove::<Stale>();
        match (assets.ink(mesh, outline, material.coat()), inked_by) {
            (Some(ink), Some(&InkedBy(child))) if commands.get_entity(child).is_ok() => {
                commands.entity(child).try_insert(ink);
            }
            (Some(ink), _) => {
                let child = commands.spawn((Follower, ChildOf(owner), ink)).id();
                commands.entity(owner).try_insert(InkedBy(child));
            }
            (None, Some(&InkedBy(child))) => commands.entity(child).try_despawn(),
            (None, None) => {}
        }
    }
}

fn erase(removed: On<Remove, (Outline, Mesh3d)>, owners: Query<&InkedBy>, mut commands: Commands) {
    if let Ok(&InkedBy(child)) = owners.get(removed.entity) {
        commands.entity(child).try_despawn();
    }
}

/// What all the outlines of one mesh share.
struct Edges {
    count: u32,
    half_edges: Handle<ShaderBuffer>,
    vertices: Handle<ShaderBuffer>,
    /// By the number of steps in a cap.
    strips: HashMap<u32, Handle<Mesh>>,
    inks: Pool<Ink>,
}

#[derive(SystemParam)]
struct InkAssets<'w> {
    /// `None` for a mesh with no triangles to read.
    edges: ResMut<'w, Derived<Mesh, Option<Edges>>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    inks: ResMut<'w, Assets<Ink>>,
}

impl InkAssets<'_> {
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
        for (index, handle) in primitives.iter().enumerate() {
            let (half_edges, vertices) = edges::list(&meshes, &topology, index);
            let edges = (!half_edges.is_empty()).then(|| Edges {
                count: half_edges.len() as u32,
                half_edges: self.buffers.add(half_edges),
                vertices: self.buffers.add(vertices),
                strips: default(),
                inks: default(),
            });
            self.edges.insert(handle.id(), edges);
        }
        true
    }

    /// The components that draw the outline, if there is any to draw.
    fn ink(
        &mut self,
        mesh: &Handle<Mesh>,
        outline: &Outline,
        mut coat: Coat,
    ) -> Option<(Mesh3d, MeshMaterial3d<Ink>)> {
        let edges = self.edges.get_mut(&mesh.id())?.as_mut();
        let edges = edges.filter(|_| outline.width > 0.0)?;
        let cap_steps = cap_steps(outline);
        if !edges.strips.contains_key(&cap_steps) {
            let strips = edges::strips(self.meshes.get(mesh)?, edges.count, cap_steps);
            edges.strips.insert(cap_steps, self.meshes.add(strips));
        }

        let double_sided = coat.paint.cull_mode.is_none();
        if coat.paint.is_blended() {
            coat.paint.alpha_mode = AlphaMode::Mask(FAINTEST_INKED_ALPHA);
        }
        let cut_out = coat.paint.cutoff().is_some();
        let tinted = outline.surface_mix > 0.0 || outline.multiply > 0.0;
        if !cut_out && !tinted && outline.width_map.is_none() {
            coat = default(); // Plain ink is one material, whatever it surrounds.
        }
        let ink = Ink {
            outline: outline.into(),
            width_map: outline.width_map.clone(),
            base_texture: coat.base_texture,
            paint: (&coat.paint).into(),
            cap_steps,
            half_edges: edges.half_edges.clone(),
            vertices: edges.vertices.clone(),
            double_sided,
            cut_out,
        };
        Some((
            Mesh3d(edges.strips[&cap_steps].clone()),
            MeshMaterial3d(edges.inks.share(&mut self.inks, ink)),
        ))
    }
}

/// Enough straight pieces for a quarter disc to look round.
fn cap_steps(outline: &Outline) -> u32 {
    if outline.units != Outline::UNITS_PIXELS {
        return MOST_CAP_STEPS / 2;
    }
    let half_step = (1.0 - CAP_ERROR_PIXELS / outline.width).max(0.0).acos();
    ((FRAC_PI_4 / half_step).ceil() as u32).clamp(2, MOST_CAP_STEPS)
}

#[derive(Asset, AsBindGroup, TypePath, Clone, PartialEq)]
#[bind_group_data(PipelineKey)]
struct Ink {
    #[uniform(0)]
    outline: OutlineUniform,
    #[texture(8)]
    #[sampler(9)]
    width_map: Option<Handle<Image>>,
    #[texture(1)]
    #[sampler(2)]
    base_texture: Option<Handle<Image>>,
    #[uniform(5)]
    paint: PaintUniform,
    #[uniform(6)]
    cap_steps: u32,
    #[storage(3, read_only, visibility(vertex))]
    half_edges: Handle<ShaderBuffer>,
    #[storage(4, read_only, visibility(vertex))]
    vertices: Handle<ShaderBuffer>,
    double_sided: bool,
    cut_out: bool,
}

impl From<&Ink> for PipelineKey {
    fn from(ink: &Ink) -> Self {
        Self {
            cull_mode: None,
            switches: vec![
                ("TEXTURED", ink.base_texture.is_some()),
                ("HAS_WIDTH_MAP", ink.width_map.is_some()),
                ("DOUBLE_SIDED", ink.double_sided),
                ("CUT_OUT", ink.cut_out),
            ],
        }
    }
}

impl Material for Ink {
    fn vertex_shader() -> ShaderRef {
        shader("outline.wgsl")
    }

    fn fragment_shader() -> ShaderRef {
        shader("outline.wgsl")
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
        // The indices run far past the vertices, so every one must fetch the first.
        for buffer in &mut descriptor.vertex.buffers {
            buffer.array_stride = 0;
        }
        descriptor.primitive.topology = PrimitiveTopology::TriangleList;
        descriptor.primitive.strip_index_format = None;
        Ok(())
    }
}
