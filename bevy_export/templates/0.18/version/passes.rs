//! Where the ink goes among Bevy's passes.

use bevy::{
    core_pipeline::{
        core_3d::graph::{Core3d, Node3d},
        oit::resolve::node::OitResolvePass,
    },
    prelude::*,
    render::{
        render_graph::{Node, NodeRunError, RenderGraphContext, RenderGraphExt, RenderLabel},
        renderer::RenderContext,
    },
};

use crate::ink::{Stage, record};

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
