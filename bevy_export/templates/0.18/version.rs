//! What differs from one version of Bevy to the next.

use bevy::prelude::*;

pub use bevy::pbr::UvChannel;
#[cfg(feature = "outlines")]
pub use for_ink::*;

pub type OnRemove<'w, 't, B> = On<'w, 't, Remove, B>;

pub fn plugin(_: &mut App) {}

#[cfg(feature = "outlines")]
mod for_ink {
    use bevy::{
        core_pipeline::{
            core_3d::graph::{Core3d, Node3d},
            oit::resolve::node::OitResolvePass,
            prepass::ViewPrepassTextures,
        },
        ecs::system::SystemParam,
        mesh::morph::MeshMorphWeights,
        prelude::*,
        render::{
            render_graph::{Node, NodeRunError, RenderGraphContext, RenderGraphExt, RenderLabel},
            render_resource::Buffer,
            renderer::RenderContext,
            view::ViewDepthTexture,
        },
    };

    use crate::ink::{SceneDepth, Stage, record};

    #[derive(RenderLabel, Debug, Clone, PartialEq, Eq, Hash)]
    enum InkPass {
        Solid,
        Translucent,
    }

    #[derive(Default)]
    struct InkNode<const TRANSLUCENT: bool>;

    impl<const TRANSLUCENT: bool> Node for InkNode<TRANSLUCENT> {
        fn run(
            &self,
            graph: &mut RenderGraphContext,
            context: &mut RenderContext,
            world: &World,
        ) -> Result<(), NodeRunError> {
            let stage = if TRANSLUCENT {
                Stage::Translucent
            } else {
                Stage::Solid
            };
            record(world, graph.view_entity(), stage, context.command_encoder());
            Ok(())
        }
    }

    pub fn add_ink_passes(render_app: &mut SubApp) {
        render_app
            .add_render_graph_node::<InkNode<false>>(Core3d, InkPass::Solid)
            .add_render_graph_node::<InkNode<true>>(Core3d, InkPass::Translucent)
            .add_render_graph_edges(
                Core3d,
                (
                    Node3d::MainOpaquePass,
                    InkPass::Solid,
                    Node3d::MainTransmissivePass,
                ),
            )
            .add_render_graph_edges(
                Core3d,
                (OitResolvePass, InkPass::Translucent, Node3d::EndMainPass),
            );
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
    pub fn morph_targets(mesh: &Mesh, images: &Assets<Image>) -> Vec<Vec<[Vec3; 2]>> {
        let image = mesh
            .try_morph_targets()
            .ok()
            .and_then(|handle| images.get(handle));
        let Some((image, data)) = image.and_then(|image| Some((image, image.data.as_ref()?)))
        else {
            return Vec::new();
        };
        // A layer holds each vertex's position, normal and tangent, and then some padding.
        let moves = |vertex: &[u8]| {
            bytemuck::pod_read_unaligned::<[[f32; 3]; 2]>(&vertex[..24]).map(Vec3::from)
        };
        let layers = data.chunks_exact(4 * image.size().element_product().max(1) as usize);
        layers
            .map(|layer| layer.chunks_exact(36).map(moves).collect())
            .collect()
    }

    #[derive(SystemParam)]
    pub struct MorphWeightsOf<'w, 's>(Query<'w, 's, &'static MeshMorphWeights>);

    impl MorphWeightsOf<'_, '_> {
        pub fn get(&self, entity: Entity) -> &[f32] {
            self.0.get(entity).map_or(&[], MeshMorphWeights::weights)
        }
    }
}
