//! Where the ink goes among Bevy's passes.

use bevy::{
    core_pipeline::{
        Core3d, Core3dSystems,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
        oit::resolve::node::oit_resolve,
    },
    pbr::main_transmissive_pass_3d,
    prelude::*,
    render::renderer::{CurrentView, RenderContext},
};

use crate::ink::{Stage, record};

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
