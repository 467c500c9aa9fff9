//! What differs from one version of Bevy to the next.

use bevy::{mesh::morph::MeshMorphWeights, prelude::*};

pub use bevy::mesh::UvChannel;
#[cfg(feature = "outlines")]
pub use for_ink::*;

pub type OnRemove<'w, 't, B> = On<'w, 't, Remove, B>;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, refresh_morphs);
}

/// Bevy 0.19.1 finds a mesh's morph weights only on a frame when it moves while already in view.
/// A mesh that stood still would not morph, though its outline would.
fn refresh_morphs(mut morphing: Query<&mut GlobalTransform, With<MeshMorphWeights>>) {
    for mut transform in &mut morphing {
        transform.set_changed();
    }
}

#[cfg(feature = "outlines")]
mod for_ink {
    use bevy::{
        core_pipeline::{
            Core3d, Core3dSystems,
            core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
            oit::resolve::node::oit_resolve,
            prepass::ViewPrepassTextures,
        },
        ecs::system::SystemParam,
        mesh::morph::{MeshMorphWeights, MorphAttributes},
        pbr::main_transmissive_pass_3d,
        prelude::*,
        render::{
            render_resource::Buffer,
            renderer::{CurrentView, RenderContext},
            view::ViewDepthTexture,
        },
    };

    use crate::ink::{SceneDepth, Stage, record};

    pub fn add_ink_passes(render_app: &mut SubApp) {
        let pass = |stage| {
            move |world: &World, view: Res<CurrentView>, mut context: RenderContext| {
                record(world, view.0, stage, context.command_encoder());
            }
        };
        let solid = pass(Stage::Solid)
            .after(main_opaque_pass_3d)
            .before(main_transmissive_pass_3d);
        let translucent = pass(Stage::Translucent)
            .after(main_transparent_pass_3d)
            .after(oit_resolve);
        render_app.add_systems(Core3d, (solid, translucent).in_set(Core3dSystems::MainPass));
    }

    pub fn scene_depth(camera: EntityRef<'_>) -> Option<SceneDepth<'_>> {
        let depth = camera.get::<ViewDepthTexture>()?;
        Some(SceneDepth {
            texture: depth.view(),
            attachment: depth.view(),
            format: depth.texture.format(),
        })
    }

    pub fn prepass_depth(prepass: &ViewPrepassTextures) -> Option<SceneDepth<'_>> {
        let depth = &prepass.depth.as_ref()?.texture;
        Some(SceneDepth {
            texture: &depth.default_view,
            attachment: &depth.default_view,
            format: depth.texture.format(),
        })
    }

    pub fn mapped_bytes(buffer: &Buffer) -> Vec<u8> {
        buffer.slice(..).get_mapped_range().to_vec()
    }

    /// By target and vertex: how the position and the normal move.
    pub fn morph_targets(mesh: &Mesh, _: &Assets<Image>) -> Vec<Vec<[Vec3; 2]>> {
        let Ok(all) = mesh.try_morph_targets() else {
            return Vec::new();
        };
        let moves = |vertex: &MorphAttributes| [vertex.position, vertex.normal];
        let targets = all.chunks_exact(mesh.count_vertices().max(1));
        targets
            .map(|target| target.iter().map(moves).collect())
            .collect()
    }

    #[derive(SystemParam)]
    pub struct MorphWeightsOf<'w, 's>(
        Query<'w, 's, &'static MeshMorphWeights>,
        Query<'w, 's, &'static MorphWeights>,
    );

    impl MorphWeightsOf<'_, '_> {
        pub fn get(&self, entity: Entity) -> &[f32] {
            match self.0.get(entity) {
                Ok(MeshMorphWeights::Value { weights }) => weights,
                Ok(&MeshMorphWeights::Reference(node)) => {
                    self.1.get(node).map_or(&[], MorphWeights::weights)
                }
                Err(_) => &[],
            }
        }
    }
}
